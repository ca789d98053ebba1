/* How the dialects differ, as data. ISO 7185 is one; the others are Free Pascal's modes of Turbo
 * Pascal. The names that each mode adds are declared by the units in pascal/library. */
#ifndef PASCAL_BASE_DIALECT_H
#define PASCAL_BASE_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

/* What directives turn on and off, from one place in the source to the next. */
typedef enum source_switch {
    SWITCH_RANGES_OFF = 1 << 0,
    SWITCH_RANGES_ON = 1 << 1,
    SWITCH_OVERFLOW_OFF = 1 << 2,
    SWITCH_OVERFLOW_ON = 1 << 3,
    SWITCH_QUIET_FILES = 1 << 4,
    SWITCH_LONG_STRINGS = 1 << 5,
    SWITCH_ASSERTIONS = 1 << 6,
    SWITCH_FULL_BOOLEANS = 1 << 7,   /* `and` and `or` evaluate both operands */
    SWITCH_BIT_PACKING = 1 << 8,     /* `packed` means `bitpacked` */
    SWITCH_FIXED_CONSTANTS = 1 << 9, /* a typed constant cannot be changed */
    SWITCH_TYPED_ADDRESSES = 1 << 10,
    SWITCH_EXACT_STRINGS = 1 << 11, /* a var parameter needs a string of its own length */
    SWITCH_OPEN_STRINGS = 1 << 12,  /* a var parameter of type `string` takes any length */
    SWITCH_SCOPED_ENUMERATIONS = 1 << 13,
    SWITCH_DOUBLE_CONSTANTS = 1 << 14, /* no real constant is a `single` */
    SWITCH_FIRST_IDLE = 1 << 20,       /* from here on, those that change nothing */
} source_switch;

/* How tightly types are laid out, from one place in the source to the next. */
typedef struct packing {
    uint8_t record_alignment;  /* the most that a field gets; 0 for no limit, as in C */
    uint8_t enumeration_bytes; /* the least that an enumeration takes */
    uint8_t set_bytes;         /* the unit of a set's size; 0 for a size of either 4 or 32 */
} packing;

typedef struct dialect {
    const char *mode;
    const char *description;
    const char *extra_unit;           /* used by every file, after `system` */
    const char *const *further_units; /* and after that; ends with a null */
    const char *symbol;               /* defined for {$ifdef} */
    unsigned switches;
    bool is_turbo;
    bool nests_comments;
    bool has_result;      /* `result` hides any outer meaning, and not only fills a gap */
    bool name_is_result;  /* in a function, its bare name is its result and not a call */
    bool implies_arrow;   /* `p.f` and `p[i]` reach through a pointer to a record or an array */
    bool implies_call;    /* a procedural variable's bare name is a call, where it can be */
    bool sign_takes_term; /* `-a mod b` is `-(a mod b)` */
    bool casts_bits;      /* `single(n)` has the bits of `n`, and not its value */
    bool has_free_loops;  /* a `for` loop's body may change its variable */
    bool has_iso_numbers; /* `mod`, `round`, and how numbers and booleans are written */
    packing packing;
} dialect;

extern const dialect *const ISO_DIALECT, *const TURBO_DIALECT;
/* For a program that says {$mode iso} but needs what Free Pascal adds there. */
extern const dialect *const WIDER_ISO_DIALECT;

/* The dialect of {$mode NAME}, or null. */
const dialect *dialect_of_mode(const char *mode);

#endif

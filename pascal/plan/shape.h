/* How each type lies in memory. In Turbo Pascal, a type that holds no pointers lies as it does
 * under Free Pascal on x86-64, so that files of it pass between the two. */
#ifndef PASCAL_PLAN_SHAPE_H
#define PASCAL_PLAN_SHAPE_H

#include "pascal/check/type.h"

#include <strata/layout.h>

typedef struct range {
    int64_t low, high;
} range;

/* The bytes of a set: `bytes` of them, the first starting at the value `first`. */
typedef struct window {
    int64_t first, bytes;
} window;

/* Where a field lies in its record. */
typedef struct field_shape {
    uint64_t offset;     /* from the start of the record */
    int first_bit, bits; /* of a bitpacked field that has no address; otherwise 0 */
    bool is_widened;     /* a subrange that is stored as a whole `integer` */
} field_shape;

/* The area that the variants of a variant part share. */
typedef struct variants_shape {
    uint64_t offset, size;
    const field *selector; /* under --strict: a hidden field for the active variant */
} variants_shape;

typedef struct shape {
    struct shape *next; /* each after the shapes that it holds */
    type *type;
    strata_extent extent;
    /* What a record aligns a field of this type to. That may pass `extent.alignment`, which is the
     * most that a variable or an object is sure to get. */
    uint64_t field_alignment;
    range representable; /* of an ordinal type */
    window window;       /* of a set */
    int element_bits;    /* of a bitpacked array whose elements have no address; otherwise 0 */
    bool is_irregular;   /* it is a record that C would lay out in another way */
    bool has_initialise; /* large, with pointers or files to clear one by one */
    bool is_object;      /* the heap needs its descriptor */
} shape;

#endif

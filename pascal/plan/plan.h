/* The plan: every storage decision, and each routine as simple steps. emit/ only spells it out.
 *
 * Invariants.
 * PURE:     an operand has no effect and cannot fault, so C may evaluate it in any order. Calls
 *           and checks are steps, and run in Pascal's order: left to right, and an assignment's
 *           value before its target.
 * BASED:    a place in the heap is a pointer in a temporary plus a path of fields and indices. No
 *           step keeps its address for later, other than for a var parameter, where the explicit
 *           heaps make that safe: nothing moves, and the object is held against dispose.
 * SOUND:    an operand's range holds whatever is in memory, undefined values included, so a check
 *           that the range removes could never have failed. */
#ifndef PASCAL_PLAN_PLAN_H
#define PASCAL_PLAN_PLAN_H

#include "pascal/check/check.h"

#include <strata/layout.h>

typedef struct range {
    int64_t low, high;
} range;

/* The words of a set: `count` of them, the first starting at the value `first`. */
typedef struct window {
    int64_t first, count;
} window;

/* How a type lies in memory. A record's offsets are in its fields. */
typedef struct shape {
    struct shape *next; /* each after the shapes that it holds */
    type *type;
    strata_extent extent;
    range representable; /* of an ordinal type */
    window window;       /* of a set */
    bool has_initialise; /* large, with pointers or files to clear one by one */
} shape;

typedef enum home {
    HOME_NATIVE, /* a C local or parameter, which the C compiler may keep in a register */
    HOME_RECORD, /* the activation record, where inner routines reach it */
    HOME_STATIC,
} home;

/* The storage of a variable or a temporary. */
typedef struct slot {
    struct slot *next;
    const symbol *symbol; /* null for the plan's own */
    const char *purpose;  /* of one of the plan's own that has a name */
    int number;
    type *type;
    const routine *owner;
    home home;
    bool is_reference; /* holds the address of a value of `type` */
    bool is_parameter;
    bool is_defined_by_step; /* a scalar temporary, declared where it first gets a value */
    uint64_t offset;         /* in the record */
} slot;

typedef enum operand_kind {
    OPERAND_INTEGER, /* integer; also nil */
    OPERAND_REAL,    /* real */
    OPERAND_STRING,  /* the address of `text`, of length `integer` */
    OPERAND_SET,     /* the address of the constant numbered `integer` */
    OPERAND_UNARY,   /* operation left */
    OPERAND_BINARY,  /* left operation right, with C's meaning */
    OPERAND_TO_REAL, /* left */
    OPERAND_HELPER,  /* the run time's pure function `text`, of `arguments` */
    OPERAND_ADDRESS, /* of the place `left` */
    OPERAND_ROUTINE, /* `routine`, with its access link `integer` hops away */
    OPERAND_ACTION,  /* the action `text` of `type` */

    /* Places. */
    OPERAND_SLOT,    /* slot, `integer` hops away */
    OPERAND_FIELD,   /* left.field */
    OPERAND_ELEMENT, /* left[right], counted from 0 */
    OPERAND_TARGET,  /* what the address `left` points to */
    OPERAND_OBJECT,  /* what the Pascal pointer `left` points to */
} operand_kind;

typedef struct operands {
    struct operand **items;
    int count;
} operands;

typedef struct operand {
    operand_kind kind;
    token_kind operation;
    type *type;
    struct operand *left, *right;
    union {
        int64_t integer;
        double real;
    };
    union {
        const char *text;
        slot *slot;
        const field *field;
        const routine *routine;
    };
    operands arguments;
    range range;
    int depth;
    bool is_stable;           /* no step can change it */
    const expression *source; /* of an object's pointer */
    struct operand *file;     /* of a buffer variable: its file's address */
} operand;

typedef enum step_kind {
    STEP_ASSIGN,  /* target := value */
    STEP_DEFINE,  /* result := value */
    STEP_SERVICE, /* result := the run time's `service`, of the site and the arguments */
    STEP_CALL,    /* result := `callee`, or the routine in `value`, of the arguments */
    STEP_IF,      /* if value: body, else otherwise */
    STEP_LOOP,    /* body, until a STEP_EXIT directly in it */
    STEP_EXIT,    /* if value, leave the loop */
    STEP_SWITCH,  /* on value: arms, else otherwise */
    STEP_LABEL,
    STEP_GOTO,
    STEP_LANDING, /* readies the landing `target` for the routine's non-local labels */
} step_kind;

typedef struct arm {
    struct arm *next;
    const expression *constants;
    struct step *body;
} arm;

enum { NO_SITE = -1 };

typedef struct step {
    struct step *next;
    step_kind kind;
    int site;
    uint32_t position; /* in the source */
    bool may_collect;  /* allocates, or calls what may */
    bool checks_stack;
    slot *result;
    operand *target, *value;
    const char *service;
    const routine *callee;
    int hops; /* to the callee's access link */
    operands arguments;
    struct step *body, *otherwise;
    arm *arms;
    const label *label;
} step;

typedef struct site {
    struct site *next;
    span where;
    const routine *routine;
    const type *shown; /* the type of the values in its messages; may be null */
} site;

typedef struct set_constant {
    struct set_constant *next;
    int number;
    int64_t count;
    uint64_t *words;
} set_constant;

typedef struct routine_plan {
    slot *slots; /* the parameters first, in the order of a call's arguments */
    slot **next_slot;
    int temporaries;
    slot *result_is_set, *landing;
    bool has_link, has_record;
    strata_extent record;
    uint64_t frame_bytes; /* an upper estimate for the machine's frame */
    bool is_large;        /* so that each call checks for room, and none is inlined */
    bool is_unrolled;     /* small and recursive, so that it pays to inline it into itself */
    step *steps;

    /* What a call of it may do, through all that it calls. */
    struct effects {
        uint64_t disposes; /* a bit for each type, by its number modulo 64 */
        bool allocates, changes_outside;
    } effects;
    int cycle; /* routines that can call each other have the same number */
} routine_plan;

typedef struct plan {
    shape *shapes, **next_shape;
    site *sites, **next_site;
    int site_count;
    set_constant *sets;
    type *window_types;      /* of sets in the middle of an expression; linked through `index` */
    routine_plan any_passed; /* stands for whatever a routine parameter holds */
    type *cleanup_type, *landing_type, *selector_type;
    bool has_nonlocal_goto;
    uint64_t static_bytes, stack_reserve;
} plan;

/* Whether a field of a variant has storage of its own, outside the variants' shared area. */
static inline bool lies_apart(const field *member) {
    return member->variant == NULL || member->type->holds_pointer || member->type->holds_file;
}

/* Whether a parameter arrives as an address. A structured value parameter is the address of a copy
 * that the caller makes. */
static inline bool is_passed_by_address(const symbol *parameter) {
    return parameter->role == ROLE_VAR ||
           (parameter->role == ROLE_VALUE && !is_simple(parameter->type));
}

/* The third pass. */
bool plan_program(unit *job);

#endif

/* The plan: every storage decision, and each routine as simple steps. emit/ only spells it out.
 *
 * Invariants.
 * PURE:     an operand has no effect and cannot fault, so C may evaluate it in any order. Calls
 *           and checks are steps, and run in Pascal's order: left to right, and an assignment's
 *           value before its target.
 * BASED:    a place in the heap is a pointer plus a path of fields and indices, and a reference
 *           is a base plus an offset. No address into a collected object lives across a step that
 *           may collect. Records on the heap never move, so links are plain addresses.
 * ROOTED:   in a routine that may collect, each pointer that lives across such a step is in a root.
 *           Under counting, every store of a pointer is such a step.
 * SOUND:    an operand's range holds whatever is in memory, undefined values included, so a check
 *           that the range removes could never have failed. */
#ifndef PASCAL_PLAN_PLAN_H
#define PASCAL_PLAN_PLAN_H

#include "pascal/check/check.h"
#include "pascal/plan/shape.h"

#include <strata/frame.h>
#include <strata/layout.h>

typedef enum home {
    HOME_NATIVE, /* a C local or parameter, which the C compiler may keep in a register */
    HOME_ROOT,   /* a pointer on the machine's stack that the collector knows of */
    HOME_RECORD, /* the activation record, where inner routines reach it */
    HOME_STATIC,
} home;

/* The parts of an activation record, in their order. */
typedef enum section {
    SECTION_PARAMETERS,
    SECTION_RESULT,
    SECTION_HEADER,
    SECTION_LOCALS,
    SECTION_BLOCKS, /* the space that sibling blocks share */
    SECTION_DOPE,
    SECTION_TEMPORARIES,
    SECTION_COUNT,
} section;

/* The storage of a variable or a temporary. */
typedef struct slot {
    struct slot *next;
    const symbol *symbol; /* null for the plan's own */
    const char *purpose;  /* the name of one of the plan's own, or what it is to its symbol */
    statement *block;     /* the `declare` or `with` that it belongs to, or null */
    int number;
    type *type;
    const routine *owner;
    home home;
    section section;
    uint64_t offset; /* in the record, or from the base of its unit's data */
    struct slot *next_in_unit;

    bool is_reference;       /* holds the address of a value of `type`, or its offset from `base` */
    bool is_parameter;       /* of the C function */
    bool is_constant;        /* once it is set */
    bool is_defined_by_step; /* a scalar temporary, declared where it first gets a value */
    struct slot *base;       /* of a reference that may lead into a collected heap */
    struct slot *arrival;    /* the C parameter that it is set from */
    struct slot *source;     /* the reference that it is a copy of */

    bool is_addressed, is_partial; /* survey.h defines these */
    struct slot *tag;              /* of its extent, if it is either */
} slot;

typedef enum operand_kind {
    OPERAND_INTEGER,    /* integer; also nil */
    OPERAND_REAL,       /* real */
    OPERAND_STRING,     /* the address of `text`, of length `integer`; or that long string */
    OPERAND_SET,        /* the address of the constant numbered `integer` */
    OPERAND_UNARY,      /* operation left */
    OPERAND_BINARY,     /* left operation right, with C's meaning */
    OPERAND_TO_REAL,    /* left */
    OPERAND_HELPER,     /* the run time's pure function `text`, of `arguments` */
    OPERAND_ADDRESS,    /* of the place `left` */
    OPERAND_ROUTINE,    /* `routine`, with the access link `left`; only its code, with none */
    OPERAND_OF_TYPE,    /* the action or description `text` of `type` */
    OPERAND_OF_ROUTINE, /* the description `text` of `routine` */
    OPERAND_LINK,       /* the access link, followed until it is `integer` hops away */
    OPERAND_RECORD,     /* the address of `routine`'s record: the running one, or that at `left` */
    OPERAND_WORD,       /* the C expression `text` */

    /* Places. */
    OPERAND_SLOT,    /* slot; `left` is its record, if it lies in one */
    OPERAND_FIELD,   /* left.field */
    OPERAND_ELEMENT, /* left[right], counted from 0; `stride` for an array of variable length */
    OPERAND_TARGET,  /* what the address `left` points to */
    OPERAND_OBJECT,  /* what the Pascal pointer `left` points to, or a counted value's elements */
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
        widest_real real;
    };
    const char *text;
    union {
        slot *slot;
        const field *field;
        const routine *routine;
    };
    operands arguments;
    range range;
    int depth;
    bool is_stable;           /* no step can change it */
    const expression *source; /* of an object's pointer, or of a variable that was found */
    struct operand *base;     /* of a target: the object that it lies in, which may be nil */
    struct operand *origin;   /* of a cast's target: the root of the place that was cast */
    struct operand *stride;
    struct operand *count; /* of the elements from here on, for an open array */
    struct operand *file;  /* of a buffer variable: its file's address */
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
    STEP_LANDING, /* a non-local goto comes to `target` here, and runs `body` before its label */
    STEP_RECORD,  /* the routine's record is at `value`, or with none on the machine's stack */
} step_kind;

typedef struct arm {
    struct arm *next;
    const expression *constants;
    struct step *body;
} arm;

enum { NO_SITE = -1, END_LABEL = -1 };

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
    int node;      /* what is called, in the call graph */
    operand *link; /* the callee's access link, if it takes one */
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
    bool is_point;     /* where a narrated program says that a line is about to run */
    struct visible_name *newest_name;
} site;

typedef struct set_constant {
    struct set_constant *next;
    int number;
    int64_t count;
    uint64_t *words;
} set_constant;

/* A variable's name that a debugger is to know. */
typedef struct debug_name {
    struct debug_name *next;
    const char *text;
} debug_name;

/* What a call may do, through all that it calls. */
typedef struct effects {
    uint64_t disposes; /* a bit for each type, by its number modulo 64 */
    bool collects;
    bool stores_pointer, changes_outside;
    size_t cycle; /* routines that can call each other have the same number */
} effects;

typedef enum record_home {
    RECORD_NONE, /* the program's variables are static, and a native routine may need no record */
    RECORD_NATIVE,
    RECORD_STACK,
    RECORD_STATIC,
    RECORD_HEAP,
    RECORD_LASTING, /* on the heap, for a closure or a task to use after the routine returns */
} record_home;

typedef struct routine_plan {
    slot *slots;
    slot **next_slot;
    int slot_count;
    slot *header, *result_is_set, *landing;
    slot *returned; /* the temporary that the function returns */
    effects effects;
    bool has_link, sets_jump;
    bool has_roots;   /* see ROOTED */
    bool takes_bases; /* each reference that it is passed has a base */

    record_home record_home;
    strata_extent record;
    slot **fields; /* of the record, by section, then ended by a null */
    bool record_holds_pointer;
    uint64_t record_offset; /* of a static record, in the area that they all lie in */

    uint64_t frame_bytes; /* an upper estimate for the machine's frame */
    bool is_large;        /* so that each call checks for room, and none is inlined */
    bool is_unrolled;     /* small and recursive, so that it pays to inline it into itself */
    step *steps;
} routine_plan;

typedef struct unit_plan {
    strata_extent data;
    slot *slots, **next_slot; /* by offset, linked through `next_in_unit` */
} unit_plan;

/* Under a collector: a type that an object of another may be used as, through a cast pointer. */
typedef struct view {
    struct view *next;
    const type *object, *seen_as;
} view;

typedef struct plan {
    const char *heap;
    bool is_collected, is_counted, is_generational;
    bool has_tags;    /* a dangling pointer can be told from a live one */
    bool is_watched;  /* objects are counted, or come from an explicit heap other than `pages` */
    bool has_extents; /* it has pointers that `new` did not make, or casts them; runtime/extent.h */
    bool makes_addresses; /* the first of those two */
    bool moves_counted;   /* it copies long strings or dynamic arrays as bytes */
    bool has_chain, has_control_stack, has_nonlocal_goto;
    int display_depth; /* 0 for no display */

    shape *shapes, **next_shape;
    site *sites, **next_site;
    int site_count;
    set_constant *sets;
    debug_name *debug_names;
    struct passing *passings; /* survey.c's */
    view *views;
    effects *effects;   /* by node of the call graph */
    type *window_types; /* of sets in the middle of an expression; linked through `index` */
    type *address_type, *cleanup_type, *array_cleanup_type, *header_type, *landing_type,
        *roots_type, *selector_type, *text_type, *tag_type, *variable_type, *loan_type,
        *jump_point_type, *variant_hold_type;
    uint64_t static_bytes; /* of variables and static records */
    uint64_t static_record_bytes, stack_reserve;
} plan;

static inline bool lies_on_heap(const routine_plan *planned) {
    return planned->record_home >= RECORD_HEAP;
}

/* Whether a slot holds pointers that a collector would have to see. */
static inline bool holds_pointer(const slot *stored) {
    return stored->type->holds_pointer && !stored->is_reference;
}

static inline bool is_users_unit(const module *of) {
    return of != NULL && of->number != 0 && !of->is_library;
}

/* The unit whose data holds a static variable, or null. */
static inline const module *data_unit_of(const slot *placed) {
    bool is_static_variable = placed->home == HOME_STATIC && placed->symbol != NULL;
    return is_static_variable && is_users_unit(placed->symbol->module) ? placed->symbol->module
                                                                       : NULL;
}

/* Whether a field of a variant has storage of its own, outside the variants' shared area. */
static inline bool lies_apart(const field *member) {
    return member->variant == NULL || (member->type->holds_pointer && !member->is_punned) ||
           member->type->holds_file;
}

/* Whether a parameter arrives as a reference. The callee copies a structured value if it must. */
static inline bool is_passed_by_address(const symbol *parameter) {
    return parameter->role == ROLE_VALUE
               ? !is_simple(parameter->type)
               : parameter->role >= ROLE_VAR && parameter->role < ROLE_NAME;
}

strata_extent slot_extent(const unit *job, const slot *placed);

/* The call graph, whose routine n is the node n + 1. Records that are not planned yet are empty. */
strata_call_graph *make_call_graph(unit *job);

/* The third pass. */
bool plan_program(unit *job);

#endif

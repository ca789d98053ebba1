/* The plan: every storage decision, as data. It gives each type a shape, each variable a slot and
 * each routine a record. Lowering asks it for temporaries too, so frames are sized after that. */
#ifndef PASCAL_PLAN_PLAN_H
#define PASCAL_PLAN_PLAN_H

#include "pascal/check/check.h"
#include "pascal/check/target.h"
#include "pascal/compiler.h"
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
    SECTION_BOOK, /* each of these slots lies where --record says */
} section;

/* The storage of a variable or a temporary. */
typedef struct slot {
    struct slot *next;
    const symbol *symbol; /* null for the plan's own */
    const char *purpose;  /* the name of one of the plan's own, or what it is to its symbol */
    statement *block;     /* the `declare` or `with` that it belongs to, or null */
    const pascal_record_field *book_field; /* in SECTION_BOOK */
    int number;
    type *type;
    const routine *owner;
    struct routine_plan *owner_plan;
    home home;
    section section;
    uint64_t offset; /* in the record, or from the base of its unit's data */
    struct slot *next_in_unit;

    /* What may happen to its variable: all that check/ saw, and what --scope=dynamic or a debugger
     * may do unseen. It is captured if another routine than its owner may use it. */
    bool is_captured, is_changed, is_changed_by_inner;

    bool is_reference;       /* holds the address of a value of `type`, or its offset from `base` */
    bool is_parameter;       /* of the C function */
    bool is_constant;        /* once it is set */
    bool is_defined_by_step; /* a scalar temporary, declared where it first gets a value */
    bool serves_copy;        /* it is the source of a parameter that is copied, or part of that */
    struct slot *base;       /* of a reference that may lead into a collected heap */
    struct slot *arrival;    /* the C parameter that it is set from */
    struct slot *object;     /* of a pointer whose object needs no heap: local_objects.c */
    struct slot *source;     /* the reference that it is a copy of */

    bool is_addressed, is_partial; /* survey.h defines these */
    struct slot *tag;              /* of its extent, if it is either */

    bool is_punned; /* lower/aliasing.c defines it, and keeps the list */
    struct relay *relays;
} slot;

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
    slot **book_slots; /* by the place of their fields in --record */
    effects effects;
    int reach; /* these two are as the routine's own, with all that it calls taken in */
    borrowing borrows;
    bool has_link, sets_jump;
    bool has_roots;   /* see ROOTED in lower/step.h */
    bool takes_bases; /* each reference that it is passed has a base */

    record_home record_home;
    strata_extent record;
    slot **fields; /* of the record, by section, then ended by a null */
    bool record_holds_pointer;
    uint64_t record_offset; /* of a static record, in the area that they all lie in */

    uint64_t frame_bytes; /* an upper estimate for the machine's frame */
    bool is_large;        /* so that each call checks the stack, and none is inlined */
    uint64_t local_object_bytes;
    bool is_unrolled; /* small and recursive, so that it pays to inline it into itself */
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
    bool has_extents; /* it has pointers that `new` did not make, or casts them;
                         runtime/heap/extent.h */
    bool makes_addresses; /* the first of those two */
    bool moves_counted;   /* it copies long strings or dynamic arrays as bytes */
    bool has_chain, has_control_stack, has_nonlocal_goto, has_thunks;
    int display_depth; /* 0 for no display */

    bool may_pun;        /* variants may lay pointers over other data */
    bool counts_objects; /* the program asks how many are live */
    unsigned untyped;    /* as the program's, with what the survey found */

    /* The decision for each node of the tree, by the node's number. tables.c keeps them. */
    arena *memory;
    struct plan_tables {
        void **types, **fields, **variant_parts, **symbols, **routines, **units;
    } by_number;

    shape *shapes, **next_shape;
    struct passing *passings; /* survey.c's */
    view *views;
    effects *effects;    /* by node of the call graph */
    type **window_types; /* of sets in the middle of an expression; an stb_ds array */
    type *address_type, *cleanup_type, *array_cleanup_type, *header_type, *landing_type,
        *roots_type, *selector_type, *text_type, *tag_type, *variable_type, *loan_type,
        *jump_point_type, *variant_hold_type;
    uint64_t static_bytes; /* of variables and static records */
    uint64_t static_record_bytes, stack_reserve;
} plan;

/* tables.c. A plan is made before the program is checked, since check/target.h asks it for sizes.
 */
void create_plan(compilation *job);
void release_plan(compilation *job);

/* Each of these gives null until there is one. Only a variable with storage of its own has a slot,
 * and only a user's unit has a plan. */
shape *known_shape(const compilation *job, const type *of);
slot *slot_of(const compilation *job, const symbol *variable);
unit_plan *unit_plan_of(const compilation *job, const module *of);

/* Each of these is all zeros until it is planned. */
routine_plan *plan_of(const compilation *job, const routine *of);
field_shape *field_shape_of(const compilation *job, const field *member);
variants_shape *variants_shape_of(const compilation *job, const variant_part *part);

static inline bool lies_on_heap(const routine_plan *planned) {
    return planned->record_home >= RECORD_HEAP;
}

/* Whether a closure or a task may use a variable after its routine has returned. */
static inline bool outlives_call(const slot *variable) {
    return variable->is_captured && variable->owner_plan->record_home == RECORD_LASTING;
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

/* Whether a field holds pointers, and yet lies in the area that the variants share. */
static inline bool is_punned(const compilation *job, const field *member) {
    return member->may_be_punned && job->plan->may_pun;
}

/* Whether a field has storage of its own, outside the variants' shared area. */
static inline bool lies_apart(const compilation *job, const field *member) {
    return member->variant == NULL || (member->type->holds_pointer && !is_punned(job, member)) ||
           member->type->holds_file;
}

/* Whether a parameter arrives as a reference. The callee copies a structured value if it must. */
static inline bool is_passed_by_address(const symbol *parameter) {
    return parameter->role == ROLE_VALUE
               ? !is_simple(parameter->type)
               : parameter->role >= ROLE_VAR && parameter->role < ROLE_NAME;
}

strata_extent slot_extent(const compilation *job, const slot *placed);

/* The call graph, whose routine n is the node n + 1. Records that are not planned yet are empty. */
strata_call_graph *make_call_graph(compilation *job);

/* The decisions that come before lowering, and those that count its temporaries. */
bool plan_program(compilation *job);
bool finish_plan(compilation *job);

#endif

/* What the files of export/ share. */
#ifndef PASCAL_LOWER_EXPORT_EXPORTER_H
#define PASCAL_LOWER_EXPORT_EXPORTER_H

#include "pascal/ir/build.h"
#include "pascal/lower/step.h"

/* Where a slot of the plan lies: in a slot of the IR, or in a member of one. A member with no slot
 * is in the activation record. */
typedef struct exported_slot {
    ir_slot *slot;
    ir_member *member;
} exported_slot;

/* Generated code and data are named when they are first wanted, and defined in their turn. */
typedef union generated_item {
    ir_routine *code;
    ir_slot *data;
} generated_item;

typedef struct exported_type {
    ir_type *type;
    ir_signature *signature; /* of a routine's type */
    generated_item generated[GENERATED_COUNT];
} exported_type;

typedef struct exported_routine {
    ir_routine *routine;
    ir_type *record;
    exported_slot *slots; /* by number */
    ir_slot *link, *roots, *frame;
    generated_item generated[GENERATED_COUNT];
} exported_routine;

typedef struct exporter {
    compilation *job;
    const plan *plan;
    ir_program *ir;
    exported_type *types;       /* by number */
    exported_routine *routines; /* by number */
    struct {
        const field *key;
        ir_member *value;
    } * members;      /* an stb_ds table */
    ir_slot **sets;   /* the constant ones, by number */
    ir_slot *records; /* the area of the static records */

    struct {
        ir_type *nothing, *integers[2][sizeof(int64_t) + 1], *integer, *boolean, *single, *real,
            *extended, *stored_extended, *real48, *pointer, *fixed_pointer, *address, *link,
            *routine, *byte;
    } basic;
    ir_member *code, *access; /* of a routine's value */
    ir_member *outer_link;    /* of a record's header */

    /* Of the routine whose steps are being made. */
    exported_routine *own;
    ir_step **next_step;
    ir_location location;
    bool observes; /* the model of the cache sees the places that are used */
} exporter;

/* names.c */
const char *slot_name(exporter *x, const slot *named);
const char *field_name(exporter *x, const field *named);
const char *type_name(exporter *x, const type *named);
/* `letter` is R for its code and F for its record. */
const char *routine_name(exporter *x, const routine *named, char letter);

static inline ir_location locate(const exporter *x, uint32_t position) {
    ir_location found;
    found.line = line_in_file(x->job, position, &found.path);
    return found;
}

/* types.c */
void make_basic_types(exporter *x);
ir_type *export_type(exporter *x, const type *of);
/* The same as a part of something, or at the end of an address. */
ir_type *stored_type(exporter *x, const type *of);
ir_type *real_type(exporter *x, const type *real);
ir_member *export_field(exporter *x, const field *member);

/* storage.c */
void export_statics(exporter *x);
/* Its heading, its record and its slots. */
void declare_routine(exporter *x, const routine *declared);
const ir_signature *signature_of(exporter *x, const type *routine_type);

static inline exported_slot *exported(const exporter *x, const slot *placed) {
    return &x->routines[placed->owner->number].slots[placed->number];
}

/* values.c */
ir_value *export_value(exporter *x, const operand *value);
/* For a place that is only located, and not read or written. */
ir_value *export_place(exporter *x, const operand *place);
ir_value *code_address(exporter *x, const ir_routine *routine);

/* steps.c */
ir_step *add_ir_step(exporter *x, ir_step_kind kind);
void add_service(exporter *x, ir_service service, ir_values arguments);
void add_assignment(exporter *x, ir_value *target, ir_value *value);
void define_routine(exporter *x, const routine *defined);

/* actions.c */
ir_routine *action_of(exporter *x, generated wanted, const type *of);
void define_actions(exporter *x, const type *of);
/* Closes the files of a record that a collector finds dead. Null if it has none. */
ir_routine *define_reclaim(exporter *x, const routine *owner);

/* descriptors.c */
ir_slot *type_descriptor(exporter *x, generated wanted, const type *of);
ir_slot *routine_descriptor(exporter *x, generated wanted, const routine *of);
void describe_for_heap(exporter *x, const type *of);
void describe_routine(exporter *x, const routine *owner);

/* description.c */
/* Adds a constant of the run time's type `of` to the description; with `is_table`, a table of it.
 */
ir_slot *add_description(exporter *x, const char *name, const char *of, bool is_table);
void describe_program(exporter *x);

/* trace_tables.c */
ir_slot *describe_for_trace(exporter *x);

#endif

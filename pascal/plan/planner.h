/* What the files of plan/ share, and what lowering may ask of them. */
#ifndef PASCAL_PLAN_PLANNER_H
#define PASCAL_PLAN_PLANNER_H

#include "pascal/plan/plan.h"

/* A value up to this size is cleared whole, where a larger one has an initialise action. */
enum { CLEARED_WHOLE_BYTES = 256 };

/* tables.c. Each makes the decision for a node, all zeros. */
shape *new_shape(compilation *job, const type *of);
unit_plan *new_unit_plan(compilation *job, const module *of);
void set_slot(compilation *job, const symbol *variable, slot *placed);

/* shape.c. A type is laid out when it is first asked for. One past the limit is reported, and
 * counts as one byte. */
const shape *shape_of(compilation *job, type *of);
uint64_t size_of(compilation *job, type *of);
/* The least window of whole units that holds the values. */
window window_over(range values, int64_t unit_bytes);
/* What a value of an ordinal type takes in a bitpacked array or record. */
int packed_bits(compilation *job, type *of);
/* The element that is left when the dimensions of variable length are taken away. */
type *fixed_element(type *of);
/* Marks a type as one whose descriptor the heap needs, with all that its unique pointers own. */
void plan_object(compilation *job, type *of);
void plan_owned_objects(compilation *job);
type *runtime_type(compilation *job, const char *name, uint64_t words);
type *integer_subrange(compilation *job, range values, span where);
type *words_type(compilation *job, uint64_t count);
type *thunk_type(compilation *job, type *result);

/* record_layout.c. Returns false where the record is too large. */
bool shape_record(compilation *job, shape *made);

/* escape.c */
void plan_escapes(compilation *job);

/* effects.c */
void plan_effects(compilation *job);
const effects *effects_of(const compilation *job, const symbol *called);
bool may_dispose(const effects *done, const type *object);
bool statement_may_dispose(compilation *job, const statement *within, const type *object);

/* local_objects.c */
void plan_local_objects(compilation *job);

/* storage.c */
void add_local_object(compilation *job, slot *pointer);
void plan_variables(compilation *job, const routine *owner);
slot *add_slot(compilation *job, const routine *owner, type *of);
/* A slot for a value in the middle of a statement, where a collector can see it if it has to. */
slot *add_temporary(compilation *job, const routine *owner, type *of);

/* blocks.c. Returns false where the record is too large. */
bool place_block_variables(const compilation *job, routine_plan *planned);

/* activation_record.c */
void plan_record(compilation *job, const routine *owner);
void plan_frame(compilation *job, const routine *owner);

/* book_record.c. The second gives null if the routine's record has no such field. */
void add_book_slots(compilation *job, const routine *owner);
slot *book_slot(const compilation *job, const routine *owner, model_role role);
section section_of_field(model_role role);
void order_static_cells(const compilation *job, const routine *owner);

/* units.c */
void plan_units(compilation *job);

/* static_frames.c */
void plan_static_records(compilation *job);

#endif

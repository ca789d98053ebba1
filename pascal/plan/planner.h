/* The decisions that come before lowering. */
#ifndef PASCAL_PLAN_PLANNER_H
#define PASCAL_PLAN_PLANNER_H

#include "pascal/plan/plan.h"

/* A value up to this size is cleared whole, where a larger one has an initialise action. */
enum { CLEARED_WHOLE_BYTES = 256 };

/* shape.c. A type past the limit is reported, and counts as one byte. */
const shape *shape_of(unit *job, type *of);
uint64_t size_of(unit *job, type *of);
window window_over(range values);
type *runtime_type(unit *job, const char *name, uint64_t bytes);

/* effects.c */
void plan_effects(unit *job);
uint64_t disposal_bit(const type *object);
routine_plan *callee_plan(unit *job, const routine *callee);
bool may_dispose(unit *job, const statement *within, const type *object);

/* storage.c */
void plan_variables(unit *job, const routine *owner);
slot *add_slot(unit *job, const routine *owner, type *of);
void plan_frame(unit *job, const routine *owner);

/* lower_routine.c */
void lower_routine(unit *job, const routine *lowered);

#endif

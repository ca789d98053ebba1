/* What the parts of lib/frame share. */
#ifndef LIB_FRAME_STATE_H
#define LIB_FRAME_STATE_H

#include "lib/frame/stack_pool.h"

#include <strata/frame.h>

/* The layout of one type of collected record, which must outlast the heap. */
typedef struct record_parts {
    struct record_parts *next;
    strata_gc_part parts[2];
} record_parts;

/* Numbers of tasks that have stacks, which pace the collections. */
typedef struct {
    uint64_t collections; /* at the last look at the heap's statistics */
    size_t fewest;        /* since that look */
    size_t lasting;       /* through the last collection seen */
} task_census;

typedef struct strata_control_state {
    strata_control_options options; /* with the defaults filled in */
    char *stack;                    /* the thread's own control stack and display */
    strata_frame **display;
    strata_binding **newest; /* by name, for shallow access */

    record_parts *record_parts;
    strata_gc_type closure_type;
    strata_gc_type task_type;

    task_census census;
    stack_pool stacks;
} control_state;

/* Each readies its part of a new control. */
bool strata_closures_start(control_state *state);
bool strata_tasks_start(control_state *state);

/* Changes the table of shallow access from what one scope sees to what another does. */
void strata_scope_rebind(const control_state *state, strata_scope *from, strata_scope *to);

#endif

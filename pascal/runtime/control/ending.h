/* The end of a Turbo Pascal program: its exit procedures, and then the `finalization` of each unit
 * that has started, newest first.
 *
 * Those are the last statements of the program's own body. `halt` and faults reach them as a
 * non-local goto would, so no routine is active twice, and every kind of frame allows it. Each step
 * is struck off before it runs, so a `halt` within one goes on with the next. */
#ifndef PASCAL_RUNTIME_CONTROL_ENDING_H
#define PASCAL_RUNTIME_CONTROL_ENDING_H

#include "pascal/runtime/core.h"

extern int32_t pas_exitcode;
extern uint16_t pas_errorcode;
extern pas_pointer pas_erroraddr;
extern int64_t pas_started_units;

/* A task that ends the program hands the job to the one that resumed it, which must check this. */
extern bool pas_task_is_ending;
__attribute__((noreturn)) void pas_go_to_ending(pas_at at);

/* `landing` is the program's pas_landing, or null once its end has run. */
void pas_set_ending(void *landing, int64_t label);

void pas_halt(pas_at at, int64_t code);
void pas_runerror(pas_at at, int64_t code);

/* The procedure whose address `exitproc` held. Each starts with no failure in `inoutres`. */
pas_pointer pas_exit_procedure(pas_at at, pas_pointer address);

/* Units are numbered from 1, in the order in which they start. */
PAS_INLINE void pas_start_unit(int64_t number) {
    pas_started_units = number;
}

/* Returns whether the unit's `finalization` is still to run. */
PAS_INLINE bool pas_end_unit(int64_t number) {
    bool has_started = pas_started_units >= number;
    pas_started_units = has_started ? number - 1 : pas_started_units;
    return has_started;
}

#endif

/* Non-local goto, setjmp and longjmp. Only a program that has one includes this. */
#ifndef PASCAL_RUNTIME_CONTROL_JUMP_H
#define PASCAL_RUNTIME_CONTROL_JUMP_H

#include "pascal/runtime/core.h"

#include <setjmp.h>

/* Lies in the record of each routine that an inner one goes to. */
typedef struct pas_landing {
    jmp_buf registers;
    strata_mark mark;
    int64_t label;
} pas_landing;

PAS_INLINE void pas_set_landing(pas_landing *landing, void *display) {
    strata_mark_set(&pas_control, &landing->mark, display);
}

__attribute__((noreturn)) void pas_jump(pas_at at, pas_landing *landing, int64_t label);

/* Where one call of setjmp stands in one activation. It is on the clean-up list while that lasts,
 * and a jmp_buf holds only its serial number. So a longjmp that finds the number is safe.
 *
 * A longjmp first goes to the routine's landing, as a goto does, which gives up the temporaries of
 * the statement that it cut short. From there it goes on to the point. */
typedef struct pas_jump_point {
    strata_cleanup entry;
    uint64_t serial; /* 0 until setjmp has run */
    jmp_buf registers;
} pas_jump_point;

void pas_enter_jump_point(pas_jump_point *point, pas_landing *landing);
void pas_fill_jump_buffer(pas_jump_point *point, void *buffer);
__attribute__((noreturn)) void pas_long_jump(pas_at at, const void *buffer, int64_t value);
/* At a landing: goes on to the point, if it was a longjmp that came. */
void pas_finish_long_jump(const pas_landing *landing);

PAS_INLINE void pas_leave_jump_point(pas_jump_point *point) {
    strata_cleanup_pop(&pas_control, &point->entry);
}

/* A macro, since _setjmp must be called by the routine that is to be returned to. */
#define pas_set_jump(point, buffer)                                                                \
    (pas_fill_jump_buffer(point, buffer), _setjmp(((pas_jump_point *)(point))->registers))

#endif

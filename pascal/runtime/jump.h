/* Non-local goto. Only a program that has one includes this. */
#ifndef PASCAL_RUNTIME_JUMP_H
#define PASCAL_RUNTIME_JUMP_H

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

#endif

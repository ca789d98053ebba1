/* Non-local goto. Only a program that has one includes this. */
#ifndef PASCAL_RUNTIME_JUMP_H
#define PASCAL_RUNTIME_JUMP_H

#include "pascal/runtime/core.h"

#include <setjmp.h>

/* Lies in the record of each routine that an inner one goes to. */
typedef struct pas_landing {
    jmp_buf registers;
    pas_cleanup *cleanups;
    int64_t label;
} pas_landing;

__attribute__((noreturn)) void pas_jump(pas_landing *landing, int64_t label);

#endif

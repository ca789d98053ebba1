/* A thread's own stack and registers, for a collector that scans them. */
#ifndef LIB_OS_MACHINE_STACK_H
#define LIB_OS_MACHINE_STACK_H

#include <stdbool.h>
#include <stdint.h>

enum { STRATA_OS_NOTED_WORDS = 128 };

typedef struct {
    const char *lowest;
    const char *base; /* the stack grows down from here */
    const char *top;
    uintptr_t newest[STRATA_OS_NOTED_WORDS]; /* the words at `top`, the registers among them */
} strata_os_machine_stack;

/* Finds the bounds of the calling thread's stack. May call malloc. */
bool strata_os_find_stack(strata_os_machine_stack *stack);

/* Sets `top` and `newest`, which stay good after the caller has returned. Fails if the thread is
 * running on another stack. */
bool strata_os_note_stack(strata_os_machine_stack *stack);

#endif

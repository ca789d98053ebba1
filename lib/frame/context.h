/* Switching between machine stacks. A CONTEXT is the stack pointer of a stack that is not running;
 * its registers lie there. The signal mask and floating-point modes stay the thread's. */
#ifndef LIB_FRAME_CONTEXT_H
#define LIB_FRAME_CONTEXT_H

#include <stdbool.h>

/* A context that will call `start(argument)`, which must not return, on the stack below `top`.
 * `top` is a multiple of 16. */
void *strata_context_make(void *top, void (*start)(void *argument), void *argument);

/* Exchanges the running context with `*other`, and calls `arrive(argument)` on the new stack. The
 * call that stopped that stack then returns true.
 *
 * Call it last, as a tail call, and leave further work to `arrive`: the processor mispredicts each
 * return from a function that was entered before the switch. */
bool strata_context_swap(void *argument, void **other, void (*arrive)(void *argument));

#endif

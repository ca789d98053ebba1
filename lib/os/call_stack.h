/* The calling thread's return addresses, from the tables that C++ exceptions use. It needs no frame
 * pointers, and stops at a signal's frame, and at code that has no such table. */
#ifndef LIB_OS_CALL_STACK_H
#define LIB_OS_CALL_STACK_H

#include <stddef.h>
#include <stdint.h>

/* Stores up to `capacity` of them, innermost first, and returns how many. They start at `first`,
 * one of the thread's return addresses; in a shared library, at the first after it outside the
 * library.
 */
size_t strata_os_call_stack(const void *first, uintptr_t *frames, size_t capacity);

#endif

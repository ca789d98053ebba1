/* A block *escapes* when a pointer to it goes where strata knows of no variable: to a library that
 * keeps it, into the program's own mmap, or into a compound literal. Nothing shows when such a
 * pointer is lost, so the block counts as reachable until it is freed. */
#ifndef C_RUNTIME_ESCAPES_H
#define C_RUNTIME_ESCAPES_H

#include "c/runtime/frames.h"

/* Before a call of a function that keeps its arguments. */
void c_note_kept_arguments(const c_call *call);

/* After the store of a pointer into this word. */
void c_note_stored_pointer(uintptr_t word, c_tagged pointer);

#endif

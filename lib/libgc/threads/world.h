/* Stopping the other threads, and scanning the stacks of all. */
#ifndef LIB_LIBGC_THREADS_WORLD_H
#define LIB_LIBGC_THREADS_WORLD_H

#include <stddef.h>

void boehm_start_signals(void);

/* Between these two, nothing may call malloc or take a lock that a client's thread can hold. */
void boehm_stop_world(void);
void boehm_start_world(void);

/* Scans the stacks, unless that has been done since the world stopped. It is the first value of
 * GC_push_other_roots, so that a client's hook can move a stack's bottom before it calls this. */
void boehm_mark_stacks(void);

/* How much that scanned. */
size_t boehm_stack_bytes(void);

#endif

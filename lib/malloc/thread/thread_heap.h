/* The heap of the calling thread. */
#ifndef LIB_MALLOC_THREAD_THREAD_HEAP_H
#define LIB_MALLOC_THREAD_THREAD_HEAP_H

#include "lib/malloc/thread/heap.h"

/* Never NULL. Before a thread's first allocation, and once it is ending, this is a stand-in whose
 * bins fail every fast path. */
extern __attribute__((visibility("hidden"))) STRATA_THREAD_LOCAL strata_pages *strata_thread_heap;

/* The thread's heap if it has one, or NULL. */
strata_pages *strata_thread_heap_if_any(void);

/* The same, but a thread that keeps releasing blocks is given one. */
strata_pages *strata_thread_heap_for_release(void);

/* A heap to allocate from until strata_thread_heap_leave; NULL on failure. A thread that is ending
 * only borrows it. */
strata_pages *strata_thread_heap_enter(void);
void strata_thread_heap_leave(strata_pages *heap);

#endif

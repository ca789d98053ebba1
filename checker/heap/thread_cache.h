/* What each thread keeps so that most calls take no lock. */
#ifndef CHECKER_HEAP_THREAD_CACHE_H
#define CHECKER_HEAP_THREAD_CACHE_H

#include "checker/heap/guarded.h"
#include "checker/heap/small.h"
#include "lib/internal/system.h"

typedef struct thread_cache {
    allocation_counter counter;
    guard_sampler sampler;
    struct thread_cache *next_idle;
    freed_batch freed;
    magazine magazines[SIZE_CLASSES];
} thread_cache;

/* NULL before the thread's first call, and once it has begun to end. */
extern STRATA_THREAD_LOCAL thread_cache *own_cache;

/* For a thread without a cache. The first call of all starts the heap. */
thread_cache *borrow_cache(void);

/* Follows each borrowing. The thread keeps the cache, unless it is ending. */
void return_cache(thread_cache *cache);

#endif

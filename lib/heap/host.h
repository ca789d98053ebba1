/* What the heaps take from the rest of libstrata. The freestanding build does without it. */
#ifndef LIB_HEAP_HOST_H
#define LIB_HEAP_HOST_H

#include "lib/heap/word.h"
#include <strata/heap.h>

#ifdef STRATA_HEAP_IN_LIBRARY

/* Names the misuse on standard error and aborts. */
_Noreturn void strata_host_stop(strata_heap_misuse misuse, const void *address);

bool strata_host_is_traced(void);

/* Reports a call that took the block `before` and gave the block `after`; either may be NULL. */
void strata_host_trace(const void *before, const void *after, size_t size, size_t alignment);

#else

#define strata_host_is_traced() false
#define strata_host_trace(before, after, size, alignment) ((void)0)

static inline void strata_host_stop(strata_heap_misuse misuse, const void *address) {
    (void)misuse;
    (void)address;
    __builtin_trap();
}

#endif

/* Copies between two blocks; `size` is a whole number of words. */
static inline void host_copy(heap_address to, heap_address from, heap_bytes size) {
#if __STDC_HOSTED__
    __builtin_memcpy(heap_pointer(to), heap_pointer(from), size);
#else
    for (heap_bytes offset = 0; offset < size; offset += HEAP_WORD) {
        heap_store(to + offset, heap_load(from + offset));
    }
#endif
}

#endif

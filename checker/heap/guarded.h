/* Blocks between inaccessible pages, where the processor itself stops a bad access. */
#ifndef CHECKER_HEAP_GUARDED_H
#define CHECKER_HEAP_GUARDED_H

#include "checker/heap/arenas.h"

/* A thread's part in choosing the blocks to guard. */
typedef struct guard_sampler {
    int64_t countdown; /* allocations before the next that is considered */
    uint64_t random;
} guard_sampler;

/* Call it when the countdown has run out, or a stack allocates for the first time. */
bool should_guard(guard_sampler *sampler, size_t size, bool is_new_stack);

/* The block is zeroed. Returns NULL if no more can be guarded. */
void *guarded_allocate(size_t size, size_t alignment, block_record record);

void guarded_release(span *own, block_record record);

/* Makes the page accessible, so that the program can go on after a suppressed error. */
bool lift_guard(uintptr_t address);

#endif

/* Blocks that are too large for a slot, and are not guarded. Each has a run to itself. */
#ifndef CHECKER_HEAP_LARGE_H
#define CHECKER_HEAP_LARGE_H

#include "checker/heap/arenas.h"

/* Returns NULL if there is no memory. */
void *large_allocate(size_t size, size_t alignment, bool is_zeroed, block_record record);

/* Fails if the block would belong in a run of another size. */
bool large_resize(span *own, size_t size, block_record record);

void large_release(span *own, block_record record);

#endif

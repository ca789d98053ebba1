/* A heap's stash: large blocks that it has released lately and can hand out again without a lock.
 * It is PRIVATE, and no part of the heap's footprint. The caller is using the heap. */
#ifndef LIB_MALLOC_STASH_H
#define LIB_MALLOC_STASH_H

#include "lib/malloc/heap.h"

/* A span of `size` bytes or a little more, or NULL. */
span *strata_stash_take(strata_pages *heap, size_t size);

/* Fails when the span is better off in the arena. */
bool strata_stash_offer(strata_pages *heap, span *unused);

/* Gives the arena all of it. */
void strata_stash_flush(strata_pages *heap);

#endif

/* A heap's few unused spans. They serve any size class without the arena's lock.
 * They count toward the heap's footprint. The caller holds the heap's lock. */
#ifndef LIB_MALLOC_THREAD_SPARE_H
#define LIB_MALLOC_THREAD_SPARE_H

#include "lib/malloc/thread/heap.h"

/* The heaps that are open. They share one allowance, so that many idle threads hold little. */
extern _Atomic size_t strata_open_heaps;

/* How many bytes of spares the heap may hold, and how many in its large cache. Needs no lock. */
size_t strata_spare_limit(const strata_pages *heap);

/* A spare of `least` to `most` bytes, or NULL. */
span *strata_spare_take(strata_pages *heap, size_t least, size_t most);

/* Keeps a span that the heap's footprint counts, and gives older ones to the arena. */
void strata_spare_put(strata_pages *heap, span *unused);

/* Gives the arena all but the newest `keep` bytes. */
void strata_spare_trim(strata_pages *heap, size_t keep);

#endif

/* A heap's few unused spans. They serve any size class, or a large block, without the arena's lock.
 * They count toward the heap's footprint. The caller holds the heap's lock. */
#ifndef LIB_MALLOC_SPARE_H
#define LIB_MALLOC_SPARE_H

#include "lib/malloc/heap.h"

/* A spare of `least` to `most` bytes, or NULL. */
span *strata_spare_take(strata_pages *heap, size_t least, size_t most);

/* Keeps a span that the heap's footprint counts, and gives older ones to the arena. */
void strata_spare_put(strata_pages *heap, span *unused);

/* Gives the arena all but the newest `keep` bytes. */
void strata_spare_trim(strata_pages *heap, size_t keep);

#endif

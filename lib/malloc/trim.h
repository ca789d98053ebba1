/* Letting go of memory on demand. The caller holds no lock. */
#ifndef LIB_MALLOC_TRIM_H
#define LIB_MALLOC_TRIM_H

#include "lib/malloc/thread/heap.h"

/* Gives the arena all that a heap holds and does not need. The caller is using the heap. */
void strata_trim_heap(strata_pages *heap);

/* Unmaps what no heap needs, for when the system has refused a mapping. */
void strata_trim_address_space(void);

#endif

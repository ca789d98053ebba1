/* How the arena gets address space and gives it up. The caller holds the arena's lock. */
#ifndef LIB_MALLOC_REGION_H
#define LIB_MALLOC_REGION_H

#include "lib/malloc/span.h"

/* An unlisted free span of at least `size` bytes of new address space; NULL on failure. */
span *strata_region_map(size_t size);

/* Asks for huge pages behind a range, unless STRATA_MALLOC_HUGE_PAGES=0. Needs no lock. */
void strata_region_want_huge(void *start, size_t size);

/* Unmaps every whole frame that is free, unless the arena is pinned. */
void strata_region_unmap_free(void);

#endif

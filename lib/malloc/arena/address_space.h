/* How the arena gets address space and gives it up. The caller holds the arena's lock. */
#ifndef LIB_MALLOC_ARENA_ADDRESS_SPACE_H
#define LIB_MALLOC_ARENA_ADDRESS_SPACE_H

#include "lib/malloc/arena/span.h"

/* An unlisted free span of at least `size` bytes of new address space; NULL on failure. It follows
 * the one before if it can, so that they merge. */
span *strata_address_space_grow(size_t size);

/* Unmaps every whole frame that is free, unless the arena is pinned. */
void strata_address_space_unmap_free(void);

#endif

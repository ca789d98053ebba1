/* Blocks with a mapping of their own, which grow without being copied.
 *
 * A freed one is unmapped, unless the program keeps asking for its size again at once. Then it is
 * PARKED: kept for the next request, while the system may take its pages if it runs short. */
#ifndef LIB_MALLOC_ARENA_MAPPING_H
#define LIB_MALLOC_ARENA_MAPPING_H

#include "lib/malloc/arena/span.h"

/* The size of the mapping that holds `size` bytes. */
size_t strata_mapping_size(size_t size);

/* A block of a size from strata_mapping_size, whose bytes past `resident` are zero. The caller will
 * write the first `filled` bytes. NULL on failure, or if the process has many mappings already. */
span *strata_mapping_create(size_t size, size_t alignment, size_t filled);

/* May move the block. On failure nothing changes. */
bool strata_mapping_resize(span *mapping, size_t size);

void strata_mapping_destroy(span *mapping);

/* These need the arena's lock. They unmap what is parked: now, or if it has waited too long. */
void strata_mapping_drop_parked(void);
void strata_mapping_expire_parked(void);

#endif

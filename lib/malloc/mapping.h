/* Blocks with a mapping of their own, which grow without being copied. */
#ifndef LIB_MALLOC_MAPPING_H
#define LIB_MALLOC_MAPPING_H

#include "lib/malloc/span.h"

/* The size of the mapping that holds `size` bytes. */
size_t strata_mapping_size(size_t size);

/* Sizes come from strata_mapping_size. The block is zeroed; NULL on failure. */
span *strata_mapping_create(size_t size, size_t alignment);

/* May move the block. On failure nothing changes. */
bool strata_mapping_resize(span *mapping, size_t size);

void strata_mapping_destroy(span *mapping);

#endif

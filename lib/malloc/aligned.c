/* The calls that take an alignment, each with its own rules for a bad one. */
#include <strata/malloc.h>

#include "lib/malloc/block.h"
#include "lib/malloc/fast.h"
#include "lib/os/memory.h"

#include <errno.h>

void *strata_aligned_alloc(size_t alignment, size_t size) {
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= BLOCK_ALIGNMENT) {
        return strata_malloc(size);
    }
    if (sample_is_due(size)) {
        return strata_sample_allocate(size, alignment, false);
    }
    void *block = NULL;
    if (is_small(size, alignment) &&
        strata_bin_pop(&strata_thread_heap->bins[aligned_class(size, alignment)], &block)) {
        return block;
    }
    return strata_block_allocate(NULL, &(block_request){.size = size, .alignment = alignment});
}

int strata_posix_memalign(void **block, size_t alignment, size_t size) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) {
        return EINVAL;
    }
    void *allocated = strata_aligned_alloc(alignment, size);
    if (allocated == NULL) {
        return ENOMEM;
    }
    *block = allocated;
    return 0;
}

void *strata_memalign(size_t alignment, size_t size) {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    size_t rounded = alignment <= 1 ? 1 : (size_t)2 << floor_log2(alignment - 1);
    return strata_aligned_alloc(rounded, size);
}

void *strata_valloc(size_t size) {
    return strata_aligned_alloc(strata_os_page_size(), size);
}

void *strata_pvalloc(size_t size) {
    return strata_valloc(size > MAX_REQUEST ? size : round_up(size, strata_os_page_size()));
}

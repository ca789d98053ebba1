/* Small blocks: between a heap's bins and its pages. The caller is using the heap and holds no
 * lock.
 *
 * A bin takes a released block while it has room, whichever thread's page the block is from, so the
 * next allocation gets memory that is still in the cache. Other blocks go to their page. */
#ifndef LIB_MALLOC_THREAD_SMALL_H
#define LIB_MALLOC_THREAD_SMALL_H

#include "lib/malloc/pages/page.h"
#include "lib/malloc/thread/remote.h"
#include "lib/os/resident.h"

/* Gives a heap empty bins. */
void strata_small_reset_bins(strata_pages *heap);

/* NULL on failure. */
void *strata_small_allocate(strata_pages *heap, unsigned size_class);

/* The same, with the first `size` bytes zero. */
void *strata_small_allocate_zeroed(strata_pages *heap, unsigned size_class, size_t size);

static inline void *small_cleared(void *block, size_t size) {
    if (size <= SLICE_BYTES) {
        return memset(block, 0, size);
    }
    strata_os_clear(block, size);
    return block;
}

/* Releases a block into a page of this heap that is guarded, or must then change group. */
void strata_small_release_and_regroup(strata_pages *heap, span *page, strata_free_block *block);

/* Releases a live block to its page, past the bin. */
static inline void small_release_to_page(strata_pages *heap, span *page, strata_free_block *block,
                                         uintptr_t key) {
    if (STRATA_UNLIKELY(span_owner(page) != heap)) {
        strata_remote_post(heap, page, block);
    } else if (STRATA_UNLIKELY(page_needs_lock(page))) {
        strata_small_release_and_regroup(heap, page, block);
    } else {
        page_push(page, block, key);
    }
}

/* Returns all that is in the heap's bins and batches to the pages. */
void strata_small_flush(strata_pages *heap);

#endif

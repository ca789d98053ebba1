/* The common heap, which lends blocks to threads that need only a few of a size.
 *
 * A page of its own for each size would cost a mostly idle thread hundreds of KiB. So once a
 * process has many threads, a further one fills its bins from the common heap, under that heap's
 * lock. It gets its own pages for a class when it holds a page's worth. The common heap is always
 * closed: no thread owns it, and its blocks come back as remote releases. */
#ifndef LIB_MALLOC_THREAD_COMMON_H
#define LIB_MALLOC_THREAD_COMMON_H

#include "lib/malloc/pages/page.h"

/* The registry sets it before it opens the first heap that borrows. */
extern __attribute__((visibility("hidden"))) _Atomic(strata_pages *) strata_common_heap;

/* Whether the heap should fill the bin of this class from the common heap. */
bool strata_common_lends(const strata_pages *heap, unsigned size_class);

/* Takes a block, and may leave more in the empty bin. NULL on failure. The caller holds no lock.
 * `*is_untouched` is as in block_chain. */
void *strata_common_borrow(strata_pages *heap, unsigned size_class, bool *is_untouched);

/* Takes up to `count` blocks from a heap that no thread owns. The caller holds no lock. */
block_chain strata_common_take(strata_pages *common, unsigned size_class, size_t count);

/* Notes that the heap releases a block of `page`, and tells whether that is the common heap's. */
static inline bool common_takes_back(strata_pages *heap, const span *page) {
    const strata_pages *common = atomic_load_explicit(&strata_common_heap, memory_order_relaxed);
    if (common == NULL || span_owner(page) != common) {
        return false;
    }
    uint16_t *held = &heap->loans.held[page->size_class];
    *held -= *held > 0 && heap->loans.trips[page->size_class] < UINT8_MAX;
    return true;
}

#endif

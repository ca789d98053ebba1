/* Pages: spans cut into blocks of one size class, each with its own free lists.
 *
 *     | carved blocks: live, in a bin, on `free`, on `remote` or vacant | never touched | waste |
 *
 * A block in a bin or a batch counts as live here.
 *
 * GROUPED: a page is in the group for its number of live blocks, until that falls to `regroup_at`.
 *          Whoever takes it there regroups the page, or sends its owner a notice.
 * NOTICED: while that flag is set the page is on, or on its way to, one heap's stack of notices,
 *          and is not retired. */
#ifndef LIB_MALLOC_PAGES_PAGE_H
#define LIB_MALLOC_PAGES_PAGE_H

#include "lib/malloc/thread/heap.h"

/* A page's `remote` word:  63  offset of the first block  32 | noticed | recut | 29  count  0 */
#define REMOTE_NOTICED ((uint64_t)1 << 31)
#define REMOTE_RECUT ((uint64_t)1 << 30)

static inline uint32_t remote_count(uint64_t remote) {
    return (uint32_t)(remote & (REMOTE_RECUT - 1));
}

static inline strata_free_block *remote_first(const span *page, uint64_t remote) {
    return remote_count(remote) == 0 ? NULL : (strata_free_block *)(page->start + (remote >> 32));
}

static inline uint32_t page_used(const span *page) {
    return atomic_load_explicit(&page->used, memory_order_acquire);
}

static inline void page_set_used(span *page, uint32_t used) {
    atomic_store_explicit(&page->used, used, memory_order_release);
}

static inline uint32_t page_vacant(const span *page) {
    return atomic_load_explicit(&page->vacant, memory_order_relaxed);
}

static inline uint32_t page_live(const span *page) {
    uint64_t remote = atomic_load_explicit(&page->remote, memory_order_relaxed);
    return page_used(page) - remote_count(remote) - page_vacant(page);
}

static inline uint32_t page_regroup_at(const span *page) {
    return atomic_load_explicit(&page->regroup_at, memory_order_relaxed);
}

/* Whether the owner must take the lock to release a block into the page. */
static inline bool page_needs_lock(const span *page) {
    return page_live(page) - 1 <= page_regroup_at(page) || page->guarded;
}

/* The owner's release. Once `used` is stored the page may be retired by another thread, unless the
 * caller holds the heap's lock. */
static inline void page_push(span *page, strata_free_block *block, uintptr_t key) {
    uint32_t used = page_used(page);
    STRATA_ASSERT(used > 0 && used <= page->carved);
    STRATA_ASSERT((char *)block >= page->start && (char *)block < span_end(page));
    strata_block_seal(block, page->free, key);
    page->free = block;
    page_set_used(page, used - 1);
}

/* A chain of sealed blocks that ends in NULL. */
typedef struct {
    strata_free_block *first;
    size_t count;
    bool is_untouched; /* it is one block, which is zero but for its link and seal */
} block_chain;

/* The caller of each of these holds the heap's lock. */

/* A new or recut page, in a group; NULL on failure. */
span *strata_page_create(strata_pages *heap, unsigned size_class);

/* Makes a span that the heap's footprint counts an empty page of the heap, as yet in no group. */
void strata_page_format(strata_pages *heap, span *page, unsigned size_class);

/* Enters a page in the map, or brings its entries up to date. */
void strata_page_map(const span *page);

/* Counts a page in its size class and puts it in its group, or undoes that. */
void strata_page_enrol(strata_pages *heap, span *page);
void strata_page_withdraw(strata_pages *heap, span *page);

/* The fullest page that has blocks to give, or NULL. */
span *strata_page_fullest(const strata_pages *heap, unsigned size_class);

/* Takes some of the free blocks of a page that has any. Only its owner may. */
block_chain strata_page_take_blocks(strata_pages *heap, span *page);

/* The same, but at most `most` of them. */
block_chain strata_page_take_few(strata_pages *heap, span *page, size_t most);

/* Moves a page to the right group, or retires it to the spares if it has no live block. Tells
 * whether it is now sparse or gone. */
bool strata_page_regroup(strata_pages *heap, span *page);

/* Retires a page, whatever is in it. */
void strata_page_retire(strata_pages *heap, span *page);

/* Moves a page between the heaps of threads. The caller holds both locks. */
void strata_page_transfer(strata_pages *from, strata_pages *to, span *page);

#endif

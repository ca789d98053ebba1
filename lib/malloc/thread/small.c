/* Bins: a thread's cache of free blocks, one list for each size class, as in TCMalloc.
 *
 * A bin is refilled with a page's whole free list at once, so the cost of the heap's lock is
 * spread over many blocks. The rest of this file decides how many blocks a bin may hold: more
 * for a class whose use swings up and down, and none while the thread is freeing its data, since
 * one cached block would keep an otherwise empty page in use. */
#include "lib/malloc/thread/small.h"

#include "lib/malloc/arena/map.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/pages/holes.h"
#include "lib/malloc/pages/recut.h"
#include "lib/malloc/thread/common.h"
#include "lib/malloc/thread/registry.h"
#include "lib/malloc/thread/spare.h"

#define BIN_BYTES (32 * KIB)
enum { MIN_BIN_BLOCKS = 8, MAX_BIN_BLOCKS = 256 };

/* When this many pages of a class have drained with no refill between, the program is letting go of
 * memory. The bin is then emptied, and takes no more blocks, so that its blocks pin no pages. */
enum { DRAINED_PAGES = 4 };

/* The same for every bin, when pages of all classes together reach this size. */
#define DRAINED_BYTES MIB

/* Such a thread may soon be idle, so it lets others punch its pages, unless their blocks are so
 * small that the lock would cost much and the holes be few. */
#define GUARDED_BLOCK_BYTES 256

void strata_small_reset_bins(strata_pages *heap) {
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        heap->bins[size_class] = (strata_bin){
            .key = strata_seal_key(size_class),
            .reserved = heap->observed ? 0 : reciprocal_of(size_of_class(size_class)),
        };
    }
}

static span *page_with_blocks(strata_pages *heap, unsigned size_class) {
    strata_remote_settle(heap);
    span *page = strata_page_fullest(heap, size_class);
    if (page == NULL && !heap->first_class) {
        page = strata_registry_adopt_page(heap, size_class);
    }
    return page != NULL ? page : strata_page_create(heap, size_class);
}

/* A class whose pages drain between refills swings over more blocks than its bin takes. The bin
 * then doubles, while the extra capacity of all bins is within the heap's allowance. */
static size_t bin_capacity(strata_pages *heap, const span *page) {
    class_pages *own = &heap->classes[page->size_class];
    size_t usual = clamp((uint32_t)BIN_BYTES / page->block_size, MIN_BIN_BLOCKS, MAX_BIN_BLOCKS);
    if (own->drained > 0 && !heap->letting_go) {
        size_t limit = strata_spare_limit(heap);
        size_t left = limit - smaller(limit, heap->extra_bin_bytes);
        size_t added = smaller(usual + own->extra_capacity, left / page->block_size);
        own->extra_capacity += added;
        heap->extra_bin_bytes += added * page->block_size;
    }
    return usual + own->extra_capacity;
}

/* Tells whether the block is untouched. The caller holds the heap's lock. */
static bool fill_bin(strata_pages *heap, span *page) {
    strata_bin *bin = &heap->bins[page->size_class];
    block_chain chain =
        heap->observed ? strata_page_take_few(heap, page, 1) : strata_page_take_blocks(heap, page);
    size_t capacity = bin_capacity(heap, page);
    bin->first = chain.first;
    bin->room = larger(capacity, chain.count) - chain.count;
    heap->classes[page->size_class].drained = 0;
    heap->drained_bytes = 0;
    heap->letting_go = false;
    return chain.is_untouched;
}

/* `*is_untouched` is set if all but the block's first word is zero. */
static inline void *allocate(strata_pages *heap, unsigned size_class, bool *is_untouched) {
    strata_bin *bin = &heap->bins[size_class];
    if (bin->first == NULL && strata_common_lends(heap, size_class)) {
        return strata_common_borrow(heap, size_class, is_untouched);
    }
    if (bin->first == NULL) {
        lock(&heap->lock);
        span *page = page_with_blocks(heap, size_class);
        if (page != NULL) {
            *is_untouched = fill_bin(heap, page);
        }
        unlock(&heap->lock);
        if (page == NULL) {
            return NULL;
        }
    }
    void *block = NULL;
    if (!strata_bin_pop(bin, &block)) {
        strata_misuse_damaged(bin->first);
    }
    if (heap->observed) {
        bin->room = 0;
    }
    return block;
}

void *strata_small_allocate(strata_pages *heap, unsigned size_class) {
    bool is_untouched = false;
    return allocate(heap, size_class, &is_untouched);
}

void *strata_small_allocate_zeroed(strata_pages *heap, unsigned size_class, size_t size) {
    bool is_untouched = false;
    void *block = allocate(heap, size_class, &is_untouched);
    return block == NULL ? NULL : small_cleared(block, is_untouched ? sizeof(void *) : size);
}

/* Tells whether the page has drained. */
static bool push_and_regroup(strata_pages *heap, span *page, strata_free_block *block) {
    lock(&heap->lock);
    page_push(page, block, heap->bins[page->size_class].key);
    page->guarded |= heap->letting_go && page->block_size >= GUARDED_BLOCK_BYTES;
    bool drained = strata_page_regroup(heap, page);
    strata_holes_punch_if_due(heap, true);
    unlock(&heap->lock);
    return drained;
}

static void flush_bin(strata_pages *heap, unsigned size_class) {
    strata_bin *bin = &heap->bins[size_class];
    void *block = NULL;
    while (strata_bin_pop(bin, &block)) {
        span *page = home_of(map_get(block), block);
        if (span_owner(page) != heap) {
            strata_remote_post(heap, page, block);
        } else if (page_needs_lock(page)) {
            push_and_regroup(heap, page, block);
        } else {
            page_push(page, block, bin->key);
        }
    }
    if (bin->first != NULL) {
        strata_misuse_damaged(bin->first);
    }
    bin->room = 0;
    strata_remote_flush(heap, size_class);
}

static void let_go(strata_pages *heap) {
    heap->drained_bytes = 0;
    lock(&heap->lock);
    heap->letting_go = true;
    unlock(&heap->lock);
    strata_small_flush(heap);
}

void strata_small_release_and_regroup(strata_pages *heap, span *page, strata_free_block *block) {
    unsigned size_class = page->size_class;
    size_t size = page->size;
    if (!push_and_regroup(heap, page, block)) {
        return;
    }
    heap->drained_bytes += size;
    if (heap->drained_bytes >= DRAINED_BYTES) {
        let_go(heap);
    } else if (++heap->classes[size_class].drained % DRAINED_PAGES == 0) {
        flush_bin(heap, size_class);
    }
}

void strata_small_flush(strata_pages *heap) {
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        flush_bin(heap, size_class);
        if (heap->extra_bin_bytes > 0) {
            heap->classes[size_class].extra_capacity = 0;
        }
    }
    heap->extra_bin_bytes = 0;
}

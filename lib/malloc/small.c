#include "lib/malloc/small.h"

#include "lib/malloc/map.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/registry.h"

#define BIN_BYTES (32 * KIB)
enum { MIN_BIN_BLOCKS = 8, MAX_BIN_BLOCKS = 256 };

/* When this many pages of a class have drained with no refill between, the program is letting go of
 * memory. The bin is then emptied and left without room, so that its blocks pin no pages. */
enum { DRAINED_PAGES = 4 };

/* The same for every bin, when pages of all classes together reach this size. */
#define DRAINED_BYTES MIB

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

/* Leaves the bin with one block, and the page with the rest of what came from it. */
static void keep_one_block(strata_pages *heap, strata_bin *bin, span *page, size_t count) {
    strata_free_block *block = bin->first;
    if (!strata_block_is_sealed(block, bin->key)) {
        strata_misuse_damaged(block);
    }
    page->free = block->next;
    page_set_used(page, page_used(page) - (uint32_t)(count - 1));
    strata_page_refile(heap, page);
    strata_block_seal(block, NULL, bin->key);
}

static bool refill(strata_pages *heap, unsigned size_class) {
    strata_bin *bin = &heap->bins[size_class];
    lock(&heap->lock);
    span *page = page_with_blocks(heap, size_class);
    if (page != NULL) {
        block_chain chain = strata_page_take_blocks(heap, page);
        size_t capacity =
            clamp((uint32_t)BIN_BYTES / page->block_size, MIN_BIN_BLOCKS, MAX_BIN_BLOCKS);
        bin->first = chain.first;
        bin->room = larger(capacity, chain.count) - chain.count;
        heap->classes[size_class].drained = 0;
        heap->drained_bytes = 0;
        heap->letting_go = false;
        if (heap->observed) {
            keep_one_block(heap, bin, page, chain.count);
        }
    }
    unlock(&heap->lock);
    return page != NULL;
}

void *strata_small_allocate(strata_pages *heap, unsigned size_class) {
    strata_bin *bin = &heap->bins[size_class];
    if (bin->first == NULL && !refill(heap, size_class)) {
        return NULL;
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

/* Tells whether the page has drained. */
static bool push_and_refile(strata_pages *heap, span *page, strata_free_block *block) {
    lock(&heap->lock);
    page_push(page, block, heap->bins[page->size_class].key);
    bool drained = strata_page_refile(heap, page);
    unlock(&heap->lock);
    return drained;
}

static void flush_bin(strata_pages *heap, unsigned size_class) {
    strata_bin *bin = &heap->bins[size_class];
    void *block = NULL;
    while (strata_bin_pop(bin, &block)) {
        span *page = entry_span(map_get(block));
        if (span_owner(page) != heap) {
            strata_remote_post(heap, page, block);
        } else if (page_live(page) - 1 <= page_refile_at(page)) {
            push_and_refile(heap, page, block);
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

void strata_small_release_and_refile(strata_pages *heap, span *page, strata_free_block *block) {
    unsigned size_class = page->size_class;
    size_t size = page->size;
    if (!push_and_refile(heap, page, block)) {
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
    }
}

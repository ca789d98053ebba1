#include "lib/malloc/page.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/map.h"
#include "lib/malloc/spare.h"

#define USUAL_PAGE_BYTES (64 * KIB)

/* Fresh blocks are linked a few at a time, so they are still in the cache when they are used. */
#define CARVE_BYTES (4 * KIB)

static class_pages *class_of_page(strata_pages *heap, const span *page) {
    return &heap->classes[page->size_class];
}

/* A page counts as full until a sixteenth of it is free, so a visit to it is worth the trip. */
static void shelve(strata_pages *heap, span *page, uint32_t live) {
    uint32_t capacity = page->capacity;
    uint32_t dense = capacity - (uint32_t)larger(1, capacity / 16);
    uint32_t refile_at = 0;
    if (live > dense && page->carved == capacity) {
        page->shelf = SHELF_FULL;
        refile_at = dense;
    } else if (live > capacity / 2) {
        page->shelf = SHELF_DENSE;
        refile_at = capacity / 2;
    } else if (live > capacity / 4) {
        page->shelf = SHELF_HALF;
        refile_at = capacity / 4;
    } else {
        page->shelf = SHELF_SPARSE;
    }
    atomic_store_explicit(&page->refile_at, refile_at, memory_order_relaxed);
    span_list_push(&class_of_page(heap, page)->shelves[page->shelf], page);
}

static void unshelve(strata_pages *heap, span *page) {
    span_list_remove(&class_of_page(heap, page)->shelves[page->shelf], page);
}

/* A class starts with small pages, so that a little-used one costs little. */
static size_t next_page_size(const strata_pages *heap, unsigned size_class) {
    size_t block_size = size_of_class(size_class);
    size_t most = larger(USUAL_PAGE_BYTES, 8 * block_size);
    size_t share = smaller(heap->classes[size_class].page_bytes / 16, heap->limit / 32);
    size_t size = smaller((size_t)1 << floor_log2(share | 1), most);
    size = round_up(larger(size, block_size), SLICE_BYTES);
    size_t tolerance = size >= most ? 64 : share > 0 ? 32 : 8;
    while (size % block_size > size / tolerance) {
        size += SLICE_BYTES;
    }
    return size;
}

static span *obtain_span(strata_pages *heap, unsigned size_class) {
    size_t size = next_page_size(heap, size_class);
    span *found = strata_spare_take(heap, size, size + size / 2);
    if (found != NULL) {
        return found;
    }
    if (!heap_can_grow(heap, size)) {
        size = round_up(size_of_class(size_class), SLICE_BYTES);
    }
    found = heap_can_grow(heap, size) ? strata_arena_take(size, SLICE_BYTES) : NULL;
    if (found != NULL) {
        heap_count_growth(heap, size);
    }
    return found;
}

span *strata_page_create(strata_pages *heap, unsigned size_class) {
    span *page = obtain_span(heap, size_class);
    if (page == NULL) {
        return NULL;
    }
    page->kind = SPAN_PAGE;
    page->first_class = heap->first_class;
    page->size_class = (uint8_t)size_class;
    page->block_size = (uint32_t)size_of_class(size_class);
    page->capacity = (uint32_t)page->size / page->block_size;
    page->carved = 0;
    page->free = NULL;
    page_set_used(page, 0);
    atomic_store_explicit(&page->remote, 0, memory_order_relaxed);
    span_set_owner(page, heap);
    map_entry entry = entry_for(page) | (heap->first_class ? 0 : size_class << ENTRY_CLASS_SHIFT);
    for (size_t offset = 0; offset < page->size; offset += SLICE_BYTES) {
        map_set(page->start + offset, entry | offset);
    }
    class_of_page(heap, page)->page_bytes += page->size;
    shelve(heap, page, 0);
    return page;
}

span *strata_page_fullest(const strata_pages *heap, unsigned size_class) {
    span *const *shelves = heap->classes[size_class].shelves;
    for (int which = SHELF_DENSE; which <= SHELF_SPARSE; which++) {
        if (shelves[which] != NULL) {
            return shelves[which];
        }
    }
    return NULL;
}

static block_chain carve(span *page, uintptr_t key) {
    size_t size = page->block_size;
    size_t batch =
        page->size >= USUAL_PAGE_BYTES ? larger(4 * CARVE_BYTES, 32 * size) : CARVE_BYTES;
    size_t count = clamp((uint32_t)batch / page->block_size, 1, page->capacity - page->carved);
    char *first = page->start + page->carved * size;
    char *last = first + (count - 1) * size;
    for (char *block = first; block < last; block += size) {
        strata_block_seal((strata_free_block *)block, (strata_free_block *)(block + size), key);
    }
    strata_block_seal((strata_free_block *)last, NULL, key);
    page->carved += (uint32_t)count;
    return (block_chain){(strata_free_block *)first, count};
}

/* Takes one list at a time, because joining two would mean walking one. */
block_chain strata_page_take_blocks(strata_pages *heap, span *page) {
    block_chain chain;
    if (page->free != NULL) {
        chain = (block_chain){page->free, page->carved - page_used(page)};
        page->free = NULL;
    } else if (page_live(page) < page->carved) {
        uint64_t remote = atomic_fetch_and(&page->remote, REMOTE_NOTICED);
        chain = (block_chain){remote_first(page, remote), remote_count(remote)};
    } else {
        chain = carve(page, heap->bins[page->size_class].key);
    }
    page_set_used(page, page->carved);
    unshelve(heap, page);
    shelve(heap, page, page_live(page));
    return chain;
}

void strata_page_retire(strata_pages *heap, span *page) {
    unshelve(heap, page);
    class_of_page(heap, page)->page_bytes -= page->size;
    map_set(page->start, entry_for(page));
    for (size_t offset = SLICE_BYTES; offset < page->size; offset += SLICE_BYTES) {
        map_set(page->start + offset, 0);
    }
    strata_spare_put(heap, page);
}

bool strata_page_refile(strata_pages *heap, span *page) {
    uint64_t remote = atomic_load_explicit(&page->remote, memory_order_acquire);
    uint32_t live = page_used(page) - remote_count(remote);
    if (live == 0 && !(remote & REMOTE_NOTICED)) {
        strata_page_retire(heap, page);
        return true;
    }
    if (live > page_refile_at(page)) {
        return false;
    }
    unshelve(heap, page);
    shelve(heap, page, live);
    return page->shelf == SHELF_SPARSE;
}

void strata_page_transfer(strata_pages *from, strata_pages *to, span *page) {
    unshelve(from, page);
    class_of_page(from, page)->page_bytes -= page->size;
    heap_count_shrinkage(from, page->size);
    span_set_owner(page, to);
    class_of_page(to, page)->page_bytes += page->size;
    heap_count_growth(to, page->size);
    shelve(to, page, page_live(page));
}

/* First-class heaps, <strata/pages.h>: the structure that each thread has, handed to the client.
 * Such a heap lists every page and large block that it owns, so it can have a limit and be
 * destroyed whole. */
#include <strata/pages.h>

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/block.h"
#include "lib/malloc/fast.h"
#include "lib/malloc/thread/large_cache.h"
#include "lib/malloc/thread/registry.h"

#include <errno.h>

strata_pages *strata_pages_create(unsigned flags) {
    if ((flags & ~STRATA_PAGES_STAY_MAPPED) != 0) {
        errno = EINVAL;
        return NULL;
    }
    strata_pages *heap = strata_registry_open(true);
    if (heap == NULL) {
        errno = ENOMEM;
    } else if (flags & STRATA_PAGES_STAY_MAPPED) {
        heap->stay_mapped = true;
        strata_arena_pin(true);
    }
    return heap;
}

static void retire_every_page(strata_pages *heap) {
    lock(&heap->lock);
    strata_remote_settle(heap);
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        span **groups = heap->classes[size_class].groups;
        for (int which = 0; which < GROUP_COUNT; which++) {
            while (groups[which] != NULL) {
                strata_page_retire(heap, groups[which]);
            }
        }
    }
    unlock(&heap->lock);
}

void strata_pages_destroy(strata_pages *heap) {
    if (heap == NULL) {
        return;
    }
    retire_every_page(heap);
    strata_large_cache_flush(heap);
    while (heap->large_blocks != NULL) {
        strata_large_release(NULL, heap->large_blocks);
    }
    if (heap->stay_mapped) {
        strata_arena_pin(false);
    }
    strata_registry_close(heap);
}

void strata_pages_set_limit(strata_pages *heap, size_t bytes) {
    heap->limit = bytes;
}

size_t strata_pages_footprint(const strata_pages *heap) {
    return heap_footprint(heap);
}

size_t strata_pages_peak_footprint(const strata_pages *heap) {
    return atomic_load_explicit(&heap->peak_footprint, memory_order_relaxed);
}

void *strata_pages_allocate_slow(strata_pages *heap, size_t size) {
    void *block = NULL;
    if (size <= MAX_SMALL_SIZE && strata_bin_pop(&heap->bins[class_of_size(size)], &block)) {
        return block;
    }
    return strata_block_allocate(heap,
                                 &(block_request){.size = size, .alignment = BLOCK_ALIGNMENT});
}

void *strata_pages_allocate_aligned(strata_pages *heap, size_t size, size_t alignment) {
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= BLOCK_ALIGNMENT) {
        return strata_pages_allocate(heap, size);
    }
    return strata_block_allocate(heap, &(block_request){.size = size, .alignment = alignment});
}

static span *span_of_own_block(const char *call, const strata_pages *heap, const void *block) {
    span *home = strata_span_of_live_block(call, block);
    if (span_owner(home) != heap) {
        strata_misuse(call, block, "the block is from another heap");
    }
    return home;
}

size_t strata_pages_usable_size(const strata_pages *heap, const void *block) {
    if (block == NULL) {
        return 0;
    }
    return strata_block_reveal(span_of_own_block("strata_pages_usable_size", heap, block), block);
}

static __attribute__((noinline)) void release_slow(strata_pages *heap, void *block) {
    if (block != NULL) {
        strata_block_release(heap, span_of_own_block("strata_pages_release", heap, block), block);
    }
}

void strata_pages_release(strata_pages *heap, void *block) {
    map_entry entry = map_get(block);
    span *page = entry_span(entry);
    if (STRATA_UNLIKELY(page == NULL || span_owner(page) != heap || page->kind != SPAN_PAGE)) {
        release_slow(heap, block);
        return;
    }
    strata_bin *bin = &heap->bins[page->size_class];
    if (STRATA_UNLIKELY(!is_live_in_class(bin, entry, block))) {
        release_slow(heap, block);
        return;
    }
    release_live(heap, bin, entry, block);
}

/* malloc, calloc, realloc and free: a thread-caching allocator with segregated size classes, in
 * the line of Hoard (Berger and others), TCMalloc (Ghemawat) and mimalloc (Leijen and others).
 *
 *     malloc   round the size up to a class, and pop a block from the thread's bin for that class;
 *              refill an empty bin from the fullest page of the class, and get pages from the arena
 *     free     find the block's class from its address, and push it on the thread's bin;
 *              when the bin is full, put the block on its own page's free list
 *
 * Read fast.h for the two common cases, thread/small.c for bins, pages/page.c for pages, and
 * arena/arena.c for the memory behind them and behind large blocks. This file adds the C
 * library's rules, and passes whatever is unusual to block.c. */
#include <strata/malloc.h>

#include "lib/malloc/block.h"
#include "lib/malloc/fast.h"
#include "lib/malloc/memcheck.h"
#include "lib/malloc/thread/large_cache.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static inline bool take_from_bin(size_t size, void **block) {
    return size <= MAX_SMALL_SIZE &&
           strata_bin_pop(&strata_thread_heap->bins[class_of_size(size)], block);
}

static __attribute__((noinline)) void *allocate(size_t size, bool zeroed) {
    strata_pages *heap = strata_thread_heap;
    if (size <= MAX_SMALL_SIZE && heap_is_plain(heap)) {
        void *block = zeroed ? strata_small_allocate_zeroed(heap, class_of_size(size), size)
                             : strata_small_allocate(heap, class_of_size(size));
        if (block != NULL) {
            return block;
        }
    }
    block_request request = {.size = size, .alignment = BLOCK_ALIGNMENT, .zeroed = zeroed};
    return strata_block_allocate(NULL, &request);
}

__attribute__((noinline)) void *strata_malloc_slow(size_t size) {
    if (sample_is_due(size)) {
        return strata_sample_allocate(size, BLOCK_ALIGNMENT, false);
    }
    void *block = NULL;
    if (take_from_bin(size, &block)) {
        return block;
    }
    /* An observed heap must report the call, and so must not find its large cache here. */
    strata_pages *heap = strata_thread_heap;
    bool may_be_cached = size > MAX_SMALL_SIZE && size <= MAX_CACHED_SIZE && heap_is_plain(heap);
    const span *cached = may_be_cached ? large_cache_take(&heap->large_cache, size) : NULL;
    return cached != NULL ? cached->start : allocate(size, false);
}

void *strata_malloc(size_t size) {
    return fast_malloc(size);
}

/* An overflow gives a size that every call refuses. */
static size_t product(size_t count, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

void *strata_calloc(size_t count, size_t size) {
    size_t total = product(count, size);
    if (sample_is_due(total)) {
        return strata_sample_allocate(total, BLOCK_ALIGNMENT, true);
    }
    void *block = NULL;
    return take_from_bin(total, &block) ? small_cleared(block, total) : allocate(total, true);
}

static inline bool cache_if_large(void *block) {
    strata_pages *heap = strata_thread_heap;
    map_entry entry = map_get(block);
    span *home = entry_span(entry);
    return home != NULL && !(entry & ENTRY_FREE) && home->kind == SPAN_LARGE &&
           home->start == block && !home->first_class && !home->sampled && heap_is_plain(heap) &&
           large_cache_put(&heap->large_cache, home);
}

__attribute__((noinline)) void strata_free_slow(void *block) {
    if (block == NULL || cache_if_large(block)) {
        return;
    }
    if (memcheck_owns(block)) {
        free(block);
    } else {
        strata_block_release(NULL, strata_span_of_live_block("free", block), block);
    }
}

void strata_free(void *block) {
    fast_free(block);
}

static size_t usable_size(const char *call, const void *block) {
    map_entry entry = map_get(block);
    if (is_live_in_class(bin_of_entry(strata_thread_heap, entry), entry, block)) {
        return size_of_class(entry_class(entry));
    }
    if (memcheck_owns(block)) {
        return malloc_usable_size((void *)block);
    }
    return strata_block_reveal(strata_span_of_live_block(call, block), block);
}

size_t strata_malloc_usable_size(const void *block) {
    return block == NULL ? 0 : usable_size("malloc_usable_size", block);
}

void strata_free_sized(void *block, size_t size) {
    if (block != NULL && size > usable_size("free_sized", block)) {
        strata_misuse("free_sized", block, "the block is smaller than the size given");
    }
    fast_free(block);
}

static __attribute__((noinline)) void *realloc_slow(void *block, size_t size) {
    if (memcheck_owns(block) && size <= MAX_REQUEST) {
        return realloc(block, size);
    }
    if (memcheck_owns(block)) {
        errno = ENOMEM;
        return NULL;
    }
    span *home = strata_span_of_live_block("realloc", block);
    if (size == 0) {
        strata_block_release(NULL, home, block);
        return NULL;
    }
    if (strata_sampler == NULL || home->first_class) {
        return strata_block_resize(home, block, size);
    }
    /* Growing by small steps would otherwise count the whole block each time. */
    if (!block_suits(block_usable_size(home), size)) {
        return strata_sample_resize(home, block, size, sample_is_due(size));
    }
    if (home->sampled) {
        strata_sampler->resized(block, size);
    }
    return block;
}

void *strata_realloc(void *block, size_t size) {
    if (block == NULL) {
        return fast_malloc(size);
    }
    strata_pages *heap = strata_thread_heap;
    map_entry entry = map_get(block);
    strata_bin *bin = bin_of_entry(heap, entry);
    if (STRATA_UNLIKELY(size == 0 || !is_live_in_class(bin, entry, block))) {
        return realloc_slow(block, size);
    }
    size_t usable = size_of_class(entry_class(entry));
    if (block_suits(usable, size)) {
        return block;
    }
    if (sample_is_due(size)) {
        return strata_sample_resize(entry_span(entry), block, size, true);
    }
    void *moved = NULL;
    if (!take_from_bin(size + block_slack(usable, size), &moved)) {
        return strata_block_resize(entry_span(entry), block, size);
    }
    memcpy(moved, block, smaller(usable, size));
    release_live(heap, bin, entry, block);
    return moved;
}

void *strata_reallocarray(void *block, size_t count, size_t size) {
    return strata_realloc(block, product(count, size));
}

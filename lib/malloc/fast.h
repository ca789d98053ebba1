/* The fast paths of the general allocator. They are inline so that the C library's names cost no
 * more than strata's own. */
#ifndef LIB_MALLOC_FAST_H
#define LIB_MALLOC_FAST_H

#include "lib/malloc/arena/map.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/sampling.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/thread_heap.h"

void *strata_malloc_slow(size_t size);
void strata_free_slow(void *block);

/* Whether the heap is neither a stand-in nor observed. */
static inline bool heap_is_plain(const strata_pages *heap) {
    return heap->bins[1].reserved != 0;
}

/* The fast path of a program that is being profiled: see sampling.h. */
static inline bool counted_take(size_t size, void **block) {
    if (size > STRATA_BIN_MAX_SIZE || size >= strata_bytes_until_sample ||
        !strata_bin_pop(strata_bin_for(strata_thread_heap, size), block)) {
        return false;
    }
    strata_bytes_until_sample -= size;
    return true;
}

static inline bool fast_take(size_t size, void **block) {
    if (STRATA_UNLIKELY(size > strata_uncounted_size)) {
        return counted_take(size, block);
    }
    return strata_bin_pop(strata_bin_for(strata_thread_heap, size), block);
}

static inline void *fast_malloc(size_t size) {
    void *block = NULL;
    return fast_take(size, &block) ? block : strata_malloc_slow(size);
}

static inline strata_bin *bin_of_entry(strata_pages *heap, map_entry entry) {
    size_t shifted_class = entry & (SLICE_BYTES - (1 << ENTRY_CLASS_SHIFT));
    size_t offset = shifted_class * sizeof(strata_bin) >> ENTRY_CLASS_SHIFT;
    return (strata_bin *)((char *)heap->bins + offset);
}

/* Whether `block`, whose map entry is `entry`, is a live block of the bin's size class. Bin 0, and
 * every bin of a stand-in or observed heap, says no before the block is read. */
static inline bool is_live_in_class(const strata_bin *bin, map_entry entry, const void *block) {
    if (!is_multiple(entry_offset(entry, block), bin->reserved)) {
        return false;
    }
    /* NULL has no entry, and so leads to bin 0. */
    if (block == NULL) {
        __builtin_unreachable();
    }
    /* The top bits of a seal are the key's. Looking at those first spares reading the link, which
     * stalls if the program has just written part of it. */
    uintptr_t seal = ((const strata_free_block *)block)->seal;
    return !STRATA_UNLIKELY((seal ^ bin->key) >> ADDRESS_BITS == 0 &&
                            strata_block_is_sealed(block, bin->key));
}

static inline void release_live(strata_pages *heap, strata_bin *bin, map_entry entry, void *block) {
    size_t room = bin->room;
    if (room == 0) {
        small_release_to_page(heap, entry_span(entry), block, bin->key);
        return;
    }
    strata_block_seal(block, bin->first, bin->key);
    bin->first = block;
    bin->room = room - 1;
}

static inline void fast_free(void *block) {
    strata_pages *heap = strata_thread_heap;
    const map_leaf *leaf = map_leaf_of((uintptr_t)block);
    if (STRATA_UNLIKELY(leaf == NULL)) {
        strata_free_slow(block);
        return;
    }
    map_entry entry = leaf_get(leaf, block);
    strata_bin *bin = bin_of_entry(heap, entry);
    if (STRATA_UNLIKELY(!is_live_in_class(bin, entry, block))) {
        strata_free_slow(block);
        return;
    }
    release_live(heap, bin, entry, block);
}

#endif

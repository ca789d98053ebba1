/* Doug Lea's policy. Each small size has a bin of its own, newest hole first. Each large bin covers
 * a power of two of sizes and is sorted. A request takes the smallest hole that fits, found through
 * a bitmap of the bins, and the top chunk only if there is none. */
#include "lib/heap/list.h"
#include "lib/heap/tags.h"
#include "lib/heap/tree.h"

enum { LEA_SMALL_BINS = HEAP_WORD_BITS, LEA_LARGE_BINS = HEAP_SIZE_BITS };
#define LEA_SMALLEST_LARGE (LEA_SMALL_BINS * HEAP_ALIGNMENT)

typedef struct lea_heap {
    strata_heap heap;
    heap_word small_filled; /* bit k: bin k is not empty */
    heap_word large_filled;
    heap_address small[LEA_SMALL_BINS]; /* lists of holes of 8k bytes */
    heap_address large[LEA_LARGE_BINS]; /* trees of holes of 2^k to 2^(k+1) - 1 bytes */
} lea_heap;

HEAP_FAST void lea_insert(strata_heap *heap, heap_address hole, heap_bytes size) {
    lea_heap *lea = (lea_heap *)heap;
    if (size < LEA_SMALLEST_LARGE) {
        unsigned bin = (unsigned)(size / HEAP_ALIGNMENT);
        list_insert(heap_address_of(&lea->small[bin]), hole);
        lea->small_filled |= heap_bit(bin);
    } else {
        unsigned bin = heap_highest_bit(size);
        strata_tree_insert(&lea->large[bin], HOLES_BY_SIZE, hole);
        lea->large_filled |= heap_bit(bin);
    }
}

HEAP_FAST void lea_remove(strata_heap *heap, heap_address hole) {
    lea_heap *lea = (lea_heap *)heap;
    heap_bytes size = block_size(hole);
    if (size < LEA_SMALLEST_LARGE) {
        unsigned bin = (unsigned)(size / HEAP_ALIGNMENT);
        list_remove(hole);
        lea->small_filled ^= (heap_word)(lea->small[bin] == 0) << bin;
    } else {
        unsigned bin = heap_highest_bit(size);
        strata_tree_remove(&lea->large[bin], HOLES_BY_SIZE, hole);
        lea->large_filled ^= (heap_word)(lea->large[bin] == 0) << bin;
    }
}

static heap_address lea_find_large(lea_heap *lea, heap_bytes size) {
    heap_word bins = lea->large_filled & ~(heap_bit(heap_highest_bit(size)) - 1);
    heap_word steps = 0;
    heap_address hole = 0;
    /* The request's own bin may hold only smaller holes; any hole of the next one fits. */
    for (; bins != 0 && hole == 0; bins &= bins - 1) {
        hole = strata_tree_find(lea->large[heap_lowest_bit(bins)], HOLES_BY_SIZE, size, 0, &steps);
    }
    heap_count_search(&lea->heap, hole == 0 ? steps : steps - 1);
    return hole;
}

HEAP_FAST heap_address lea_find(lea_heap *lea, heap_bytes size) {
    if (size < LEA_SMALLEST_LARGE) {
        unsigned bin = (unsigned)(size / HEAP_ALIGNMENT);
        heap_word large_enough = lea->small_filled >> bin;
        if (large_enough != 0) {
            return lea->small[bin + heap_lowest_bit(large_enough)];
        }
    }
    return lea->large_filled == 0 ? 0 : lea_find_large(lea, size);
}

static heap_address lea_allocate(strata_heap *heap, heap_bytes size) {
    heap_address hole = lea_find((lea_heap *)heap, size);
    if (hole == 0) {
        return strata_top_allocate(heap, size);
    }
    lea_remove(heap, hole);
    return tags_split(heap, hole, size, lea_insert);
}

static void lea_release(strata_heap *heap, heap_address block, heap_region *region) {
    tags_merge(heap, block, region, lea_insert, lea_remove);
}

bool strata_lea_check(const strata_heap *heap, heap_word free_blocks) {
    const lea_heap *lea = (const lea_heap *)heap;
    heap_word count = 0;
    heap_word small_filled = 0;
    heap_word large_filled = 0;
    for (unsigned bin = 0; bin < LEA_SMALL_BINS; bin++) {
        heap_bytes size = bin * HEAP_ALIGNMENT;
        if (!list_check(heap, &lea->small[bin], size, size, &count)) {
            return false;
        }
        small_filled |= (heap_word)(lea->small[bin] != 0) << bin;
    }
    for (unsigned bin = 0; bin < LEA_LARGE_BINS; bin++) {
        heap_bytes least = heap_bit(bin);
        if (!strata_tree_check(heap, &lea->large[bin], HOLES_BY_SIZE, least, 2 * least - 1,
                               &count)) {
            return false;
        }
        large_filled |= (heap_word)(lea->large[bin] != 0) << bin;
    }
    return count == free_blocks && small_filled == lea->small_filled &&
           large_filled == lea->large_filled;
}

const strata_heap_policy *strata_heap_lea(void) {
    static const strata_heap_policy policy = {
        .allocate = lea_allocate,
        .release = lea_release,
        .resize = strata_tags_resize,
        .remove = lea_remove,
        .name = "lea",
        .control_size = sizeof(lea_heap),
        .kind = HEAP_LEA,
    };
    return &policy;
}

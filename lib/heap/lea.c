/* Segregated best fit, as in Doug Lea's dlmalloc. Each small size has a bin of its own, newest hole
 * first. Each large bin covers a power of two of sizes and is sorted. A request takes the smallest
 * hole that fits, found through a bitmap of the bins, and the top chunk only if there is none. */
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

HEAP_FAST void lea_insert_small(strata_heap *heap, heap_address hole, heap_bytes size) {
    lea_heap *lea = (lea_heap *)heap;
    heap_word bin = size / HEAP_ALIGNMENT;
    if (!list_insert(heap_address_of(&lea->small[bin]), hole)) {
        lea->small_filled |= heap_bit((unsigned)bin);
    }
}

HEAP_FAST void lea_remove_small(strata_heap *heap, heap_address hole) {
    lea_heap *lea = (lea_heap *)heap;
    /* A list that ends at its own head is empty, and the head's place gives the bin. */
    heap_word bin = (list_remove(hole) - heap_address_of(lea->small)) / HEAP_WORD;
    if (bin < LEA_SMALL_BINS) {
        lea->small_filled ^= heap_bit((unsigned)bin);
    }
}

/* Takes the newest hole of a small bin that has one. */
HEAP_FAST heap_address lea_pop_small(lea_heap *lea, heap_word bin) {
    heap_address hole = lea->small[bin];
    heap_address next = list_next(hole);
    lea->small[bin] = next;
    if (next == 0) {
        lea->small_filled ^= heap_bit((unsigned)bin);
    } else {
        list_set_holder(next, heap_address_of(&lea->small[bin]));
    }
    return hole;
}

HEAP_FAST void lea_insert(strata_heap *heap, heap_address hole, heap_bytes size) {
    lea_heap *lea = (lea_heap *)heap;
    if (size < LEA_SMALLEST_LARGE) {
        lea_insert_small(heap, hole, size);
        return;
    }
    unsigned bin = heap_highest_bit(size);
    if (HEAP_TAKES_SHORTCUTS && lea->large[bin] == 0) {
        tree_plant(&lea->large[bin], hole);
    } else {
        strata_tree_insert(&lea->large[bin], HOLES_BY_SIZE, hole);
    }
    lea->large_filled |= heap_bit(bin);
}

HEAP_FAST void lea_remove(strata_heap *heap, heap_address hole) {
    lea_heap *lea = (lea_heap *)heap;
    heap_bytes size = block_size(hole);
    if (size < LEA_SMALLEST_LARGE) {
        lea_remove_small(heap, hole);
        return;
    }
    unsigned bin = heap_highest_bit(size);
    if (tree_is_leaf(lea->large[bin])) {
        lea->large[bin] = 0;
        lea->large_filled ^= heap_bit(bin);
    } else {
        strata_tree_remove(&lea->large[bin], HOLES_BY_SIZE, hole);
    }
}

HEAP_SLOW heap_address lea_allocate_from_large(strata_heap *heap, heap_bytes size) {
    lea_heap *lea = (lea_heap *)heap;
    heap_word bins = lea->large_filled & ~(heap_bit(heap_highest_bit(size)) - 1);
    heap_word steps = 0;
    heap_address hole = 0;
    /* The request's own bin may hold only smaller holes; any hole of the next one fits. */
    for (; bins != 0 && hole == 0; bins &= bins - 1) {
        hole = strata_tree_find(lea->large[heap_lowest_bit(bins)], HOLES_BY_SIZE, size, 0, &steps);
    }
    heap_count_search(heap, hole == 0 ? steps : steps - 1);
    if (hole == 0) {
        return strata_top_allocate(heap, size);
    }
    lea_remove(heap, hole);
    return tags_split(heap, hole, size, lea_insert);
}

/* Serves a small request from the lowest large bin, if that has one hole whose rest stays in it. */
HEAP_FAST heap_address lea_shave_lone_hole(lea_heap *lea, heap_bytes size) {
    unsigned bin = heap_lowest_bit(lea->large_filled);
    heap_address hole = lea->large[bin];
    heap_bytes rest = block_size(hole) - size;
    if (!tree_is_leaf(hole) || rest < heap_bit(bin)) {
        return 0;
    }
    block_set_header(hole, size);
    block_tag_hole(hole + size, rest);
    tree_plant(&lea->large[bin], hole + size);
    return hole;
}

static heap_address lea_allocate(strata_heap *heap, heap_bytes size) {
    lea_heap *lea = (lea_heap *)heap;
    if (size >= LEA_SMALLEST_LARGE) {
        return lea_allocate_from_large(heap, size);
    }
    heap_word bin = size / HEAP_ALIGNMENT;
    if (HEAP_TAKES_SHORTCUTS && lea->small[bin] != 0) {
        return tags_take_whole(lea_pop_small(lea, bin), size);
    }
    heap_word large_enough = lea->small_filled >> bin;
    if (large_enough != 0) {
        heap_address hole = lea_pop_small(lea, bin + heap_lowest_bit(large_enough));
        return tags_split(heap, hole, size, lea_insert_small);
    }
    if (lea->large_filled == 0) {
        return strata_top_allocate(heap, size);
    }
    heap_address block = HEAP_TAKES_SHORTCUTS ? lea_shave_lone_hole(lea, size) : 0;
    return block != 0 ? block : lea_allocate_from_large(heap, size);
}

HEAP_SLOW void lea_release_any(strata_heap *heap, heap_address block, heap_region *region) {
    tags_merge(heap, block, region, lea_insert, lea_remove);
}

static void lea_release(strata_heap *heap, heap_address block, heap_region *region) {
    if (HEAP_TAKES_SHORTCUTS && tags_merged_size(block) < LEA_SMALLEST_LARGE) {
        tags_merge(heap, block, region, lea_insert_small, lea_remove_small);
    } else {
        lea_release_any(heap, block, region);
    }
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

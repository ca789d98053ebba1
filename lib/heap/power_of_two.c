/* Power-of-two free lists, as in Kingsley's allocator but with splitting: bin k is a singly linked
 * list of free blocks of 2^k bytes. A request is rounded up to such a size. If its bin is empty,
 * the next larger free block is halved until it fits, and each spare half goes to its own bin.
 * Blocks never merge. */
#include "lib/heap/list.h"

enum { POWER_BINS = HEAP_SIZE_BITS + 1 };

typedef struct power_heap {
    strata_heap heap;
    heap_word filled; /* bit k: bin k is not empty */
    heap_address bins[POWER_BINS];
} power_heap;

HEAP_FAST void power_push(power_heap *power, unsigned bin, heap_address block) {
    block_set_header(block, heap_bit(bin) | BLOCK_FREE);
    heap_store(list_slot_after(block), power->bins[bin]);
    power->bins[bin] = block;
    power->filled |= heap_bit(bin);
}

HEAP_FAST heap_address power_pop(power_heap *power, unsigned bin) {
    heap_address block = power->bins[bin];
    STRATA_ASSERT(block_header(block) == (heap_bit(bin) | BLOCK_FREE));
    power->bins[bin] = list_next(block);
    if (power->bins[bin] == 0) {
        power->filled &= ~heap_bit(bin);
    }
    return block;
}

static heap_address power_allocate(strata_heap *heap, heap_bytes size) {
    power_heap *power = (power_heap *)heap;
    unsigned wanted = heap_highest_bit(size - 1) + 1;
    heap_word large_enough = power->filled >> wanted;
    if (large_enough == 0) {
        return strata_top_allocate(heap, heap_bit(wanted));
    }
    unsigned bin = wanted + heap_lowest_bit(large_enough);
    heap_address block = power_pop(power, bin);
    while (bin > wanted) {
        bin--;
        power_push(power, bin, block + heap_bit(bin));
    }
    block_set_header(block, heap_bit(wanted));
    return block;
}

static void power_release(strata_heap *heap, heap_address block, heap_region *region) {
    heap_address end = block + block_size(block);
    (void)region;
    if (HEAP_RARELY(block_has(block, BLOCK_FOLLOWS_HOLE))) {
        /* An aligned block takes back its padding, and is a power of two again. */
        block_set_flag(block, BLOCK_FREE);
        block -= block_size_before(block);
    }
    power_push((power_heap *)heap, heap_lowest_bit(end - block), block);
}

/* A block that shrinks keeps its size: halving it would use up large blocks without bound. */
static bool power_resize(strata_heap *heap, heap_address block, heap_region *region,
                         heap_bytes size) {
    (void)heap;
    (void)region;
    return size <= block_size(block);
}

bool strata_power_of_two_check(const strata_heap *heap, heap_word free_blocks) {
    const power_heap *power = (const power_heap *)heap;
    heap_word count = 0;
    heap_word filled = 0;
    for (unsigned bin = 0; bin < POWER_BINS; bin++) {
        for (heap_address block = power->bins[bin]; block != 0; block = list_next(block)) {
            if (++count > free_blocks || !strata_is_free_block(heap, block) ||
                block_size(block) != heap_bit(bin)) {
                return false;
            }
            filled |= heap_bit(bin);
        }
    }
    return count == free_blocks && filled == power->filled;
}

const strata_heap_policy *strata_heap_power_of_two(void) {
    static const strata_heap_policy policy = {
        .allocate = power_allocate,
        .release = power_release,
        .resize = power_resize,
        .name = "power-of-two",
        .control_size = sizeof(power_heap),
        .kind = HEAP_POWER_OF_TWO,
    };
    return &policy;
}

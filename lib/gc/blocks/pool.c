#include "lib/gc/blocks/pool.h"

#include "lib/os/memory.h"

static size_t *search_start(gc_blocks *blocks, size_t count) {
    if (blocks->lowest_freed != NO_BLOCK) {
        for (size_t i = 0; i < sizeof blocks->search_from / sizeof(size_t); i++) {
            blocks->search_from[i] = size_min(blocks->search_from[i], blocks->lowest_freed);
        }
        blocks->lowest_freed = NO_BLOCK;
    }
    return &blocks->search_from[count == 1 ? 0 : 64 - __builtin_clzll(count - 1)];
}

static size_t find_free_run(const gc_blocks *blocks, size_t first, size_t count) {
    size_t capacity = blocks->bytes >> BLOCK_SHIFT;
    for (;;) {
        first = bits_find(blocks->used, first, capacity, false);
        if (count > capacity - first) {
            return NO_BLOCK;
        }
        size_t end = bits_find(blocks->used, first, first + count, true);
        if (end == first + count) {
            return first;
        }
        first = end;
    }
}

static void raise_top(gc_blocks *blocks, size_t end) {
    if (end > blocks->top) {
        blocks->top = end;
        strata_gc_pager_reach(&blocks->pager, block_start(blocks, end));
    }
}

size_t strata_gc_pool_take(gc_blocks *blocks, size_t count, size_t *dirty_count) {
    size_t *start = search_start(blocks, count);
    size_t first = find_free_run(blocks, *start, count);
    if (first == NO_BLOCK) {
        first = find_free_run(blocks, 0, count);
    }
    if (first == NO_BLOCK) {
        return NO_BLOCK;
    }
    size_t end = first + count;
    *start = end;
    *dirty_count = 0;
    for (size_t i = bits_find(blocks->dirty, first, end, true); i < end;
         i = bits_find(blocks->dirty, i, end, true)) {
        bits_clear(blocks->dirty, i);
        blocks->dirty_count--;
        *dirty_count = i + 1 - first;
    }
    bits_fill(blocks->used, first, end, true);
    blocks->used_count += count;
    raise_top(blocks, end);
    return first;
}

void strata_gc_pool_give(gc_blocks *blocks, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        blocks->table[i] = (gc_block){.state = BLOCK_FREE};
    }
    bits_fill(blocks->used, first, first + count, false);
    bits_fill(blocks->dirty, first, first + count, true);
    blocks->used_count -= count;
    blocks->dirty_count += count;
    /* A longer run may now start among the free blocks just before these. */
    blocks->lowest_freed = size_min(blocks->lowest_freed, size_less(first, count));
}

/* The block that strata_gc_pool_take comes to first, of those that are not resident. */
static size_t first_cold_block(gc_blocks *blocks) {
    size_t capacity = blocks->bytes >> BLOCK_SHIFT;
    for (size_t i = *search_start(blocks, 1) / 64; i < capacity / 64; i++) {
        uint64_t cold = ~(blocks->used[i] | blocks->dirty[i]);
        if (cold != 0) {
            return i * 64 + lowest_bit(cold);
        }
    }
    return NO_BLOCK;
}

void strata_gc_blocks_warm(gc_blocks *blocks) {
    size_t number = first_cold_block(blocks);
    if (number == NO_BLOCK) {
        return;
    }
    raise_top(blocks, number + 1);
    volatile char *start = block_start(blocks, number);
    for (size_t offset = 0; offset < BLOCK_BYTES; offset += strata_os_page_size()) {
        start[offset] = 0;
    }
    bits_set(blocks->dirty, number);
    blocks->dirty_count++;
}

/* Discards those of the dirty blocks from `first` to `end` that fill whole pages. */
static void discard_run(gc_blocks *blocks, size_t first, size_t end) {
    size_t per_page = size_max(1, strata_os_page_size() >> BLOCK_SHIFT);
    first = size_round_up(first, per_page);
    end -= end % per_page;
    if (first < end && strata_gc_discard(block_start(blocks, first), block_start(blocks, end))) {
        bits_fill(blocks->dirty, first, end, false);
        blocks->dirty_count -= end - first;
    }
}

void strata_gc_blocks_trim(gc_blocks *blocks, size_t keep) {
    size_t kept = keep >> BLOCK_SHIFT;
    size_t end = blocks->top;
    while (blocks->dirty_count > kept && end > 0) {
        size_t first = end;
        while (first > 0 && end - first < blocks->dirty_count - kept &&
               bits_get(blocks->dirty, first - 1)) {
            first--;
        }
        if (first == end) {
            end -= blocks->dirty[(end - 1) / 64] == 0 ? (end - 1) % 64 + 1 : 1;
        } else {
            discard_run(blocks, first, end);
            end = first;
        }
    }
}

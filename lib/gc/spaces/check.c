/* The spaces' check functions, which stress builds run after every collection. */
#include "lib/gc/spaces/bump.h"
#include "lib/gc/spaces/pool.h"

static void check_block(const gc_blocks *blocks, size_t number) {
    const gc_block *block = &blocks->table[number];
    const uint64_t *live = blocks->rows[number].live;
    size_t bit_count = (size_t)CELL_WORDS * 64;
    size_t cells = block->state == BLOCK_SMALL ? cell_count(block) : block->state == BLOCK_LARGE;
    STRATA_REQUIRE(bits_find(live, cells, bit_count, true) == bit_count); /* LIVE */
    STRATA_REQUIRE(!(bits_get(blocks->used, number) && bits_get(blocks->dirty, number)));
    STRATA_REQUIRE(block->state == BLOCK_FREE || bits_get(blocks->used, number));
    if (block->state == BLOCK_SMALL) {
        STRATA_REQUIRE(block->cell_bytes == strata_gc_class_bytes(block->size_class));
    } else if (block->state == BLOCK_REST) {
        const gc_block *first = block - block->cell_bytes;
        STRATA_REQUIRE(first->state == BLOCK_LARGE);
        STRATA_REQUIRE(block->cell_bytes < first->cell_bytes >> BLOCK_SHIFT);
    }
}

static void check_partial_list(const gc_blocks *blocks, unsigned kind, unsigned size_class) {
    size_t length = 0;
    for (size_t link = blocks->partial[kind][size_class]; link != 0;
         link = blocks->rows[link - 1].next_partial) {
        const gc_block *block = &blocks->table[link - 1];
        length++;
        STRATA_REQUIRE(length <= blocks->used_count); /* no block is listed twice */
        STRATA_REQUIRE(block->state == BLOCK_SMALL && block->parity == blocks->parity);
        STRATA_REQUIRE(block->kind == kind && block->size_class == size_class);
        STRATA_REQUIRE(blocks_free_bytes_in(blocks, link - 1) > 0);
    }
}

void strata_gc_blocks_check(const gc_blocks *blocks) {
    size_t used_count = 0;
    size_t dirty_count = 0;
    STRATA_REQUIRE(blocks->top <= blocks->committed);
    for (size_t number = 0; number < blocks->top; number++) {
        check_block(blocks, number);
        used_count += bits_get(blocks->used, number);
        dirty_count += bits_get(blocks->dirty, number);
    }
    STRATA_REQUIRE(used_count == blocks->used_count && dirty_count == blocks->dirty_count);
    STRATA_REQUIRE(blocks->sweep_next <= blocks->sweep_end && blocks->sweep_end <= blocks->top);
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
            check_partial_list(blocks, kind, size_class);
        }
    }
}

void strata_gc_bump_check(const gc_bump_space *space) {
    const char *end = space->start;
    size_t used_bytes = 0;
    for (size_t i = 0; i < bump_extent_count(space); i++) {
        gc_extent extent = bump_extent(space, i);
        STRATA_REQUIRE(end <= extent.start && extent.start <= extent.end);
        used_bytes += (size_t)(extent.end - extent.start);
        end = extent.end;
    }
    STRATA_REQUIRE(end <= space->highest && end <= space->end);
    STRATA_REQUIRE(used_bytes == space->used_bytes);
}

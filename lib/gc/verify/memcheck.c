#include "lib/gc/verify/memcheck.h"

static void forbid(const char *start, const char *end) {
    if (start < end) {
        strata_checker_forbid(start, (size_t)(end - start));
    }
}

static void note_extent(gc_bump_space *space) {
    space->checked_bytes = size_max(space->checked_bytes, (size_t)(space->highest - space->start));
}

/* A collector without a nursery may copy to any place in its bump spaces. */
void strata_gc_memcheck_before_pause(strata_gc *heap) {
    for (gc_bump_space *space = heap->bump_spaces; space < heap->bump_spaces + 2; space++) {
        note_extent(space);
        if (!heap->collector->has_nursery && space->checked_bytes > 0) {
            strata_checker_reveal(space->start, space->checked_bytes);
        }
    }
}

static void forbid_gaps(gc_bump_space *space) {
    note_extent(space);
    const char *gap = space->start;
    for (size_t i = 0; i < bump_extent_count(space); i++) {
        forbid(gap, bump_extent(space, i).start);
        gap = bump_extent(space, i).end;
    }
    if (space->checked_bytes > 0) {
        forbid(gap, space->start + space->checked_bytes);
    }
}

static void forbid_free_cells(const gc_blocks *blocks, size_t number) {
    const gc_block *block = &blocks->table[number];
    char *start = block_start(blocks, number);
    if (block->state == BLOCK_FREE) {
        forbid(start, start + BLOCK_BYTES);
    }
    size_t count = block->state == BLOCK_SMALL ? cell_count(block) : 0;
    for (size_t end = 0; end < count;) {
        size_t first = bits_find(blocks->rows[number].live, end, count, false);
        end = bits_find(blocks->rows[number].live, first, count, true);
        forbid(start + first * block->cell_bytes, start + end * block->cell_bytes);
    }
}

void strata_gc_memcheck_after_pause(strata_gc *heap, bool has_marked) {
    forbid_gaps(&heap->bump_spaces[0]);
    forbid_gaps(&heap->bump_spaces[1]);
    if (has_marked) {
        blocks_finish_sweep(&heap->blocks);
        for (size_t number = 0; number < heap->blocks.top; number++) {
            forbid_free_cells(&heap->blocks, number);
        }
    }
}

void strata_gc_memcheck_finish(strata_gc *heap) {
    checker_clear(heap->blocks.start, heap->blocks.top * BLOCK_BYTES);
    for (const gc_bump_space *space = heap->bump_spaces; space < heap->bump_spaces + 2; space++) {
        checker_clear(space->start, space->checked_bytes);
    }
}

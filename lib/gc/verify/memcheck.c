#include "lib/gc/verify/memcheck.h"

static void forbid(const char *start, const char *end) {
    if (start < end) {
        strata_checker_forbid(start, (size_t)(end - start));
    }
}

static void note_extent(gc_region *region) {
    region->checked_bytes =
        size_max(region->checked_bytes, (size_t)(region->highest - region->start));
}

/* A collector without a nursery may copy to any place in its regions. */
void strata_gc_checking_before_pause(strata_gc *heap) {
    for (gc_region *region = heap->regions; region < heap->regions + 2; region++) {
        note_extent(region);
        if (!heap->collector->has_nursery && region->checked_bytes > 0) {
            strata_checker_reveal(region->start, region->checked_bytes);
        }
    }
}

static void forbid_gaps(gc_region *region) {
    note_extent(region);
    const char *gap = region->start;
    for (size_t i = 0; i < region_extent_count(region); i++) {
        forbid(gap, region_extent(region, i).start);
        gap = region_extent(region, i).end;
    }
    if (region->checked_bytes > 0) {
        forbid(gap, region->start + region->checked_bytes);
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

void strata_gc_checking_after_pause(strata_gc *heap, bool has_marked) {
    forbid_gaps(&heap->regions[0]);
    forbid_gaps(&heap->regions[1]);
    if (has_marked) {
        blocks_finish_sweep(&heap->blocks);
        for (size_t number = 0; number < heap->blocks.top; number++) {
            forbid_free_cells(&heap->blocks, number);
        }
    }
}

void strata_gc_checking_finish(strata_gc *heap) {
    checker_clear(heap->blocks.start, heap->blocks.top * BLOCK_BYTES);
    for (const gc_region *region = heap->regions; region < heap->regions + 2; region++) {
        checker_clear(region->start, region->checked_bytes);
    }
}

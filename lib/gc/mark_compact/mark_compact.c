#include "lib/gc/mark_compact/compactor.h"
#include "lib/os/memory.h"
#include "lib/os/reserve.h"

#define LARGEST_SLID (64 * GC_KIB)

/* The bits, and the places, each take a word for every 64. */
static size_t side_bytes(size_t region_bytes) {
    return region_bytes / 64;
}

static size_t used_words(const gc_region *region) {
    size_t count = region_extent_count(region);
    return count > 0 ? word_number(region->start, region_extent(region, count - 1).end) : 0;
}

static void trim_sides(compacting_heap *self, size_t keep, size_t used) {
    if (side_bytes(used) > 2 * side_bytes(keep)) {
        char *sides[] = {(char *)self->live_words, (char *)self->places};
        strata_gc_discard(sides[0] + side_bytes(keep), sides[0] + side_bytes(used));
        strata_gc_discard(sides[1] + side_bytes(keep), sides[1] + side_bytes(used));
    }
}

static void collect(strata_gc *heap, gc_demand demand) {
    compacting_heap *self = (compacting_heap *)heap;
    size_t words = used_words(heap->region);
    strata_gc_sweep_before_marking(heap);
    strata_gc_mark_to_compact(self);
    strata_gc_slide(self, words);

    const gc_marker *marker = &self->marking.marker;
    size_t slid = heap->region->used_bytes;
    heap->room = strata_gc_note_live(heap, slid + marker->scanned_bytes, marker->plain_bytes);
    strata_gc_sweep_after_marking(heap, demand);
    strata_gc_region_trim(heap->region, slid + heap->room);
    trim_sides(self, slid + heap->room, words * sizeof(strata_gc_word));
}

static bool start(strata_gc *heap) {
    compacting_heap *self = (compacting_heap *)heap;
    if (!strata_gc_start_regions(heap, 1, LARGEST_SLID, 1)) {
        return false;
    }
    report_space(heap, "region", heap->moving_start, heap->moving_bytes);
    self->live_words = strata_os_reserve(2 * side_bytes(heap->moving_bytes), 0);
    if (self->live_words == NULL) {
        return false;
    }
    self->places = (uintptr_t *)((char *)self->live_words + side_bytes(heap->moving_bytes));
    return true;
}

static void finish(strata_gc *heap) {
    compacting_heap *self = (compacting_heap *)heap;
    strata_gc_marking_finish(&self->marking);
    if (self->live_words != NULL) {
        strata_os_unmap(self->live_words, 2 * side_bytes(heap->moving_bytes));
    }
}

const gc_collector strata_gc_mark_compact = {
    .name = "mark-compact",
    .heap_bytes = sizeof(compacting_heap),
    .start = start,
    .finish = finish,
    .collect = collect,
};

#include "lib/gc/collectors/mark_compact/compactor.h"

#define LARGEST_SLID (64 * GC_KIB)

static size_t used_words(const gc_bump_space *space) {
    size_t count = bump_extent_count(space);
    return count > 0 ? word_number(space->start, bump_extent(space, count - 1).end) : 0;
}

/* The bits, and the places, each take a word for every chunk. They are one array, which holds
 * nothing between collections. */
static void free_sides(compacting_heap *self) {
    strata_gc_array_free(self->live_words, 2 * self->chunk_capacity, sizeof(uint64_t));
    self->chunk_capacity = 0;
}

static void fit_sides(compacting_heap *self, size_t words) {
    size_t chunks = words / 64 + 1;
    if (chunks > self->chunk_capacity) {
        free_sides(self);
        self->chunk_capacity = size_round_up(chunks + chunks / 2, 512);
        self->live_words = strata_gc_array_new(2 * self->chunk_capacity, sizeof(uint64_t));
        self->places = (uintptr_t *)self->live_words + self->chunk_capacity;
    }
}

static void collect(strata_gc *heap, gc_demand demand) {
    compacting_heap *self = (compacting_heap *)heap;
    size_t words = used_words(heap->birth_space);
    fit_sides(self, words);
    strata_gc_sweep_before_marking(heap);
    strata_gc_mark_to_compact(self);
    strata_gc_slide(self, words);

    const gc_marker *marker = &self->marking.marker;
    size_t slid = heap->birth_space->used_bytes;
    heap->headroom = strata_gc_note_live(heap, slid + marker->scanned_bytes, marker->plain_bytes);
    strata_gc_sweep_after_marking(heap, demand);
    strata_gc_bump_trim(heap->birth_space, slid + heap->headroom);
    if (words * sizeof(strata_gc_word) > 2 * (slid + heap->headroom)) {
        free_sides(self);
    }
}

static bool start(strata_gc *heap) {
    if (!strata_gc_start_bump_spaces(heap, 1, LARGEST_SLID, 1)) {
        return false;
    }
    report_space(heap, "region", heap->moving_start, heap->moving_bytes);
    return true;
}

static void finish(strata_gc *heap) {
    compacting_heap *self = (compacting_heap *)heap;
    strata_gc_marking_finish(&self->marking);
    free_sides(self);
}

const gc_collector strata_gc_mark_compact = {
    .name = "mark-compact",
    .heap_bytes = sizeof(compacting_heap),
    .traces = true,
    .start = start,
    .finish = finish,
    .collect = collect,
};

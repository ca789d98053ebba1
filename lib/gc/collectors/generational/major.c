/* Incremental marking of the old space, from a snapshot at the beginning (Yuasa, 1990).
 *
 *     begin:  just after a minor collection, make grey what the roots refer to
 *     slice:  scan grey objects until the pause's time is up
 *     end:    when nothing is grey, process weak references and start the lazy sweep
 *
 * The program runs between slices, and might move the only reference to a white object into a black
 * one. But to do so it must overwrite that reference, and the barrier marks what is overwritten.
 * New objects are born black. So all that was alive at the beginning is marked, and the roots need
 * no second visit. What dies meanwhile is left for the next marking.
 *
 * The end of the file paces the slices, so that marking ends as the headroom does. */
#include "lib/gc/collectors/generational/generational.h"
#include "lib/gc/roots.h"
#include "lib/gc/weak_tables.h"
#include "lib/os/process.h"

enum {
    /* Some tens of microseconds each, beside which reading the clock is free. */
    WORK_BETWEEN_CLOCKS = 2048,
    BLOCKS_BETWEEN_CLOCKS = 1024,
    WORK_UNDER_STRESS = 3, /* so that the program runs between nearly any two steps of a marking */
    MARKING_DIVISOR =
        6, /* one part in this many of the headroom is kept for growth during marking */
    HELPED_DIVISOR = 3,        /* or in this many, if it has helpers */
    LATE_DIVISOR = 64,         /* and if that is used up, one in this many more */
    WATCHED_OBJECT_BYTES = 64, /* to examine one takes as long as to mark these */
    /* A program may drop its old data and go on to make only young garbage. So a marking is also
     * due after allocation of this many times the live data. If that finds little, the program is
     * probably just keeping its data, and the longer interval makes the cost about 1%. */
    SHORT_IDLE_FACTOR = 3,
    LONG_IDLE_FACTOR = 24,
};

#define LEAST_OLD_SPACE                                                                            \
    (6 * GC_MIB) /* that is worth a marking to see whether it has been dropped */
#define SMALL_OLD_SPACE (32 * GC_MIB)
#define GROWING_FRACTION 0.875 /* if this much of its growth lasts, the live data is growing */
#define TRIMMED_AT_ONCE (4 * GC_MIB) /* between looks at the clock */
#define SMALL_PAGES_TRIMMED                                                                        \
    (256 * GC_KIB) /* the same under a short goal, which has no huge pages */

/* With a barrier on roots, only those that the library writes without it. */
static void mark_first_roots(strata_gc *heap, strata_gc_visitor *visitor) {
    if (!heap->watches_roots) {
        strata_gc_visit_roots(visitor);
        return;
    }
    strata_gc_begin_root_scan(heap);
    strata_gc_visit_queue(visitor);
    for (gc_mutator *mutator = heap->mutators; mutator != NULL; mutator = mutator->next) {
        strata_gc_visit(visitor, &mutator->owner, NULL, 1);
    }
}

static void begin_marking(generational_heap *self) {
    strata_gc *heap = &self->heap;
    strata_gc_visitor *visitor = &self->marking.tracer.visitor;
    strata_gc_finish_sweep(heap);
    STRATA_ASSERT(!defrag_is_under_way(&self->defrag));
    strata_gc_forget_set_aside(heap);
    strata_gc_marking_begin(&self->marking, heap);
    strata_gc_trace_pinned(&self->marking.tracer);
    mark_first_roots(heap, visitor);
    self->next_pin_map = 0;
    self->has_pins_left = heap->pins.map_count > 0;

    /* The minor collection has left only pinned objects young. They count as roots. */
    gc_list *deferred = visitor->deferred;
    visitor->deferred = NULL; /* a young object may have moved by the next slice */
    for (size_t i = 0; i < heap->pinned.count; i++) {
        if (heap_may_move(heap, heap->pinned.items[i])) {
            strata_gc_visit_object(visitor, heap->pinned.items[i]);
        }
    }
    visitor->deferred = deferred;

    self->cycle++;
    self->growth_before_marking = self->old_growth;
    self->bytes_to_mark = blocks_used_bytes(&heap->blocks);
    heap->blocks.born_marked = true;
}

/* To unpin is to overwrite a reference, so the pins need not be visited at the beginning. */
static void mark_pins(generational_heap *self, size_t budget) {
    self->has_pins_left =
        self->has_pins_left &&
        !strata_gc_visit_block_pins(&self->marking.tracer.visitor, &self->next_pin_map, budget);
}

static size_t marked_bytes(const generational_heap *self) {
    return self->marking.marker.scanned_bytes + self->marking.marker.plain_bytes;
}

static size_t traced_bytes(const generational_heap *self) {
    const gc_marker *marker = &self->marking.marker;
    return strata_gc_traced_bytes(&self->heap, marker->scanned_bytes, marker->plain_bytes);
}

/* A small old space gets a quarter more headroom than mark-sweep would, since it is cheap and the
 * marking begins early. A large one gets less, unless its last marking found little garbage. */
static size_t old_headroom_for(const generational_heap *self) {
    const strata_gc *heap = &self->heap;
    const gc_marker *marker = &self->marking.marker;
    size_t traced = traced_bytes(self);
    size_t small = size_min(traced, SMALL_OLD_SPACE);
    size_t base = small / 4 * 5 + (traced - small) / 5 * 3;
    if (self->lasting_fraction > GROWING_FRACTION) {
        base = size_max(base, marker->scanned_bytes);
    }
    size_t spare = saturating_sub(heap->limit, heap->statistics.live_bytes);
    return size_min(strata_gc_headroom_for(heap, base), spare / 4 * 3);
}

static bool has_idled(const generational_heap *self) {
    size_t live_bytes = self->heap.statistics.live_bytes;
    return live_bytes >= LEAST_OLD_SPACE && self->idle_bytes / live_bytes >= self->idle_factor;
}

/* The next idle interval is long only while the live data stays within an eighth of its size. */
static void restart_idling(generational_heap *self, size_t live_before, bool had_idled) {
    size_t live_bytes = self->heap.statistics.live_bytes;
    if (size_max(live_bytes, live_before) - size_min(live_bytes, live_before) > live_before / 8) {
        self->idle_factor = SHORT_IDLE_FACTOR;
    } else if (had_idled) {
        self->idle_factor = LONG_IDLE_FACTOR;
    }
    self->idle_bytes = 0;
}

static void end_marking(generational_heap *self, gc_demand demand) {
    strata_gc *heap = &self->heap;
    const gc_marker *marker = &self->marking.marker;
    STRATA_ASSERT(is_marking(heap));
    strata_gc_scan_roots(&self->marking.tracer.visitor, SIZE_MAX);
    mark_pins(self, SIZE_MAX);
    strata_gc_trace_to_end(&self->marking.tracer);
    /* Entries for pinned young objects outlast minor collections, but not their holders. */
    strata_gc_forget_dead_holders(&self->remembered, &heap->blocks);
    strata_gc_prune_parking(&self->parking, &heap->blocks);
    heap->blocks.born_marked = false;
    self->is_watching_sizes = self->has_put_off_marking = false;
    strata_gc_forget_set_aside(heap);
    size_t live_before = heap->statistics.live_bytes;
    bool had_idled = has_idled(self);
    size_t headroom = strata_gc_note_live(heap, marker->scanned_bytes, marker->plain_bytes);
    restart_idling(self, live_before, had_idled);
    size_t gained = saturating_sub(heap->statistics.live_bytes, live_before);
    self->lasting_fraction = (double)gained / (double)(self->growth_before_marking + 1);
    self->old_headroom = old_headroom_for(self);
    self->marked_per_byte = (double)traced_bytes(self) / (double)(self->old_headroom + 1);
    self->old_growth -= self->growth_before_marking;
    heap->headroom = size_min(headroom, self->old_headroom); /* the free blocks to keep */
    strata_gc_sweep_after_marking(heap, demand);
}

/* Helpers begin earlier, and are on their own until the time at which a marking usually begins. */
static bool leaves_it_to_helpers(const generational_heap *self) {
    return self->marking.helpers != NULL &&
           (self->heap.options.stress ||
            self->old_growth < self->old_headroom - self->old_headroom / MARKING_DIVISOR);
}

static void mark_grey(generational_heap *self, size_t budget, uint64_t deadline) {
    if (self->marking.helpers == NULL) {
        strata_gc_marking_step(&self->marking, budget);
    } else if (leaves_it_to_helpers(self)) {
        strata_gc_leave_to_helpers(&self->marking, budget, deadline);
    } else {
        strata_gc_mark_with_helpers(&self->marking, deadline);
    }
}

/* Returns whether only the end is left. An observer sees all weak objects processed at the end. */
static bool take_step(generational_heap *self, size_t budget, uint64_t deadline) {
    if (marking_has_grey(&self->marking)) {
        mark_grey(self, budget, deadline);
    } else if (self->roots.is_scanning) {
        strata_gc_scan_roots(&self->marking.tracer.visitor, budget);
    } else if (self->has_pins_left) {
        mark_pins(self, budget);
    } else if (!self->heap.is_observed) {
        strata_gc_set_aside_reached(&self->marking.tracer, budget);
    }
    return self->heap.is_observed ? !marking_has_grey(&self->marking) : !has_marking_left(self);
}

bool strata_gc_mark_old(generational_heap *self, uint64_t deadline) {
    report_phase(&self->heap, STRATA_GC_PHASE_TRACE);
    uint64_t start = strata_os_nanoseconds();
    uint64_t now = 0;
    size_t marked_before = marked_bytes(self);
    size_t unexamined_before = strata_gc_unexamined_count(&self->heap);
    do {
        if (take_step(self, WORK_BETWEEN_CLOCKS, deadline)) {
            return true;
        }
        if (self->marking.is_with_helpers) { /* so this says nothing of a slice's speed */
            return false;
        }
        now = strata_os_nanoseconds();
    } while (now < deadline);
    size_t examined = unexamined_before - strata_gc_unexamined_count(&self->heap);
    size_t done = marked_bytes(self) - marked_before + examined * WATCHED_OBJECT_BYTES;
    double speed = (double)done / (double)(now - start + 1);
    self->marked_bytes_per_nanosecond = (3 * self->marked_bytes_per_nanosecond + speed) / 4;
    return false;
}

static bool sweep_until(strata_gc *heap, uint64_t deadline) {
    if (!strata_gc_clear_weak_tables(heap, deadline)) {
        return false;
    }
    while (!strata_gc_blocks_sweep(&heap->blocks, BLOCKS_BETWEEN_CLOCKS)) {
        if (strata_os_nanoseconds() >= deadline) {
            return false;
        }
    }
    return true;
}

/* Free blocks that the growth still to come cannot use go back to the system. */
static void trim_until(generational_heap *self, uint64_t deadline) {
    gc_blocks *blocks = &self->heap.blocks;
    size_t free_bytes = blocks->dirty_count * BLOCK_BYTES;
    size_t piece = blocks->pager.shuns_huge_pages ? SMALL_PAGES_TRIMMED : TRIMMED_AT_ONCE;
    while (free_bytes > self->old_headroom + TRIMMED_AT_ONCE) {
        free_bytes -= piece;
        strata_gc_blocks_trim(blocks, free_bytes);
        if (strata_os_nanoseconds() >= deadline) {
            return;
        }
    }
}

/* Only large objects, or memory outside the heap, can outrun the slices like this. */
static bool is_outrun(const generational_heap *self) {
    size_t excess = saturating_sub(self->old_growth, self->old_headroom);
    return excess > self->old_headroom + self->bytes_to_mark;
}

size_t strata_gc_growth_until_marking(const generational_heap *self) {
    if (has_idled(self)) {
        return 0;
    }
    size_t divisor = self->marking.helpers != NULL ? HELPED_DIVISOR : MARKING_DIVISOR;
    return saturating_sub(self->old_headroom - self->old_headroom / divisor, self->old_growth);
}

void strata_gc_advance_old(generational_heap *self, uint64_t deadline) {
    strata_gc *heap = &self->heap;
    if (!is_marking(heap)) {
        if (!sweep_until(heap, is_outrun(self) ? UINT64_MAX : deadline)) {
            return;
        }
        trim_until(self, deadline);
        if (strata_gc_advance_defrag(self, is_outrun(self) ? UINT64_MAX : deadline) ||
            strata_gc_growth_until_marking(self) > 0) {
            return;
        }
        begin_marking(self);
    }
    if (strata_gc_mark_old(self, is_outrun(self) ? UINT64_MAX : deadline)) {
        end_marking(self, DEMAND_DUE);
    }
}

void strata_gc_nudge_old(generational_heap *self) {
    if (defrag_is_under_way(&self->defrag)) {
        strata_gc_nudge_defrag(self);
    } else if (!is_marking(&self->heap)) {
        begin_marking(self);
    } else if (take_step(self, WORK_UNDER_STRESS, 0)) {
        end_marking(self, DEMAND_STRESS);
        strata_gc_nudge_defrag(self);
    }
}

void strata_gc_collect_old(generational_heap *self) {
    strata_gc *heap = &self->heap;
    if (self->marking.is_with_helpers) {
        strata_gc_halt_helpers(&self->marking);
    }
    if (is_marking(heap)) { /* its snapshot holds what has died since */
        strata_gc_blocks_clear_marks(&heap->blocks);
    }
    strata_gc_defrag_abandon(&self->defrag);
    begin_marking(self);
    end_marking(self, DEMAND_ALL);
    strata_gc_defragment_at_once(self);
}

/* A guess from the last marking. If that is wrong, it takes a fraction of the most there may be. */
static size_t bytes_left_to_mark(const generational_heap *self) {
    double gained = self->lasting_fraction * (double)self->growth_before_marking;
    size_t expected = self->heap.statistics.live_bytes +
                      (gained < (double)self->bytes_to_mark ? (size_t)gained : self->bytes_to_mark);
    size_t most_left = saturating_sub(self->bytes_to_mark, marked_bytes(self));
    return size_min(most_left, saturating_sub(expected, marked_bytes(self)) + most_left / 8) +
           strata_gc_unexamined_count(&self->heap) * WATCHED_OBJECT_BYTES;
}

size_t strata_gc_growth_per_slice(const generational_heap *self, uint64_t nanoseconds) {
    double per_slice = self->marked_bytes_per_nanosecond * (double)nanoseconds;
    double slices = 1 + (double)bytes_left_to_mark(self) / (per_slice + 1);
    double promised = (double)self->taken_since_minor * self->plan.survival;
    size_t allowed = saturating_sub(self->old_headroom, self->old_growth + (size_t)promised);
    return (size_t)((double)size_max(allowed, self->old_headroom / LATE_DIVISOR) / slices);
}

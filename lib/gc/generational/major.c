/* The old space's cycle: idle, then marking in slices, then sweeping. */
#include "lib/gc/generational/generational.h"
#include "lib/gc/roots.h"
#include "lib/os/process.h"

#include <string.h>

enum {
    WORK_BETWEEN_CLOCKS = 4096,
    BLOCKS_BETWEEN_CLOCKS = 1024,
    WORK_UNDER_STRESS = 3,
    MARKING_SHARE = 5, /* one part in this many of the room is kept for growth during marking */
};

#define FULL_ROOM_UP_TO (64 * GC_MIB)
#define MOST_TRIMMED_AT_ONCE (8 * GC_MIB)

static void set_marking(strata_gc *heap, bool is_on) {
    heap->blocks.born_marked = is_on;
    for (gc_mutator *mutator = heap->mutators; mutator != NULL; mutator = mutator->next) {
        strata_gc_generational_barrier.attach(mutator);
    }
}

static void begin_marking(generational_heap *self) {
    strata_gc *heap = &self->heap;
    strata_gc_visitor *visitor = &self->marking.tracer.visitor;
    blocks_finish_sweep(&heap->blocks);
    strata_gc_marking_begin(&self->marking, heap);
    strata_gc_trace_roots(&self->marking.tracer);

    gc_list *put_off = visitor->put_off;
    visitor->put_off = NULL; /* a young object may have moved by the next slice */
    for (size_t i = 0; i < heap->pinned.count; i++) {
        if (heap_may_move(heap, heap->pinned.items[i])) {
            strata_gc_visit_object(visitor, heap->pinned.items[i]);
        }
    }
    visitor->put_off = put_off;

    self->cycle++;
    self->growth_before_marking = self->old_growth;
    self->bytes_to_mark = blocks_used_bytes(&heap->blocks);
    set_marking(heap, true);
}

static size_t marked_bytes(const generational_heap *self) {
    return self->marking.marker.scanned_bytes + self->marking.marker.plain_bytes;
}

/* Entries for pinned young objects outlast minor collections, but must not outlast their holders.
 */
static void forget_dead_holders(generational_heap *self) {
    const gc_blocks *blocks = &self->heap.blocks;
    gc_list *remembered = &self->remembered;
    size_t kept = 0;
    for (size_t i = 0; i < remembered->count; i++) {
        if (blocks_is_marked(blocks, blocks_find_cell(blocks, (uintptr_t)remembered->items[i]))) {
            remembered->items[kept++] = remembered->items[i];
        }
    }
    remembered->count = kept;
}

/* Young garbage never gets here, so a large old space does well with less room than mark-sweep. */
static size_t old_room_for(const strata_gc *heap, size_t room) {
    if (room > FULL_ROOM_UP_TO) {
        room = FULL_ROOM_UP_TO + (room - FULL_ROOM_UP_TO) / 2;
    }
    return size_min(room, size_less(heap->limit, heap->statistics.live_bytes) / 4 * 3);
}

static void end_marking(generational_heap *self, gc_demand demand) {
    strata_gc *heap = &self->heap;
    const gc_marker *marker = &self->marking.marker;
    strata_gc_trace_to_end(&self->marking.tracer);
    forget_dead_holders(self);
    set_marking(heap, false);
    self->old_room =
        old_room_for(heap, strata_gc_note_live(heap, marker->scanned_bytes, marker->plain_bytes));
    self->old_growth -= self->growth_before_marking;
    heap->room = self->old_room;
    strata_gc_sweep_after_marking(heap, demand);
}

/* Returns whether it finished. It always does some work, however late it is. */
static bool mark_until(generational_heap *self, uint64_t deadline) {
    report_phase(&self->heap, STRATA_GC_PHASE_TRACE);
    uint64_t start = strata_os_nanoseconds();
    uint64_t now = 0;
    size_t marked_before = marked_bytes(self);
    do {
        if (strata_gc_marking_step(&self->marking, WORK_BETWEEN_CLOCKS)) {
            return true;
        }
        now = strata_os_nanoseconds();
    } while (now < deadline);
    double speed = (double)(marked_bytes(self) - marked_before) / (double)(now - start + 1);
    self->marked_bytes_per_nanosecond = (3 * self->marked_bytes_per_nanosecond + speed) / 4;
    return false;
}

static bool sweep_until(strata_gc *heap, uint64_t deadline) {
    while (!strata_gc_blocks_sweep(&heap->blocks, BLOCKS_BETWEEN_CLOCKS)) {
        if (strata_os_nanoseconds() >= deadline) {
            return false;
        }
    }
    return true;
}

/* Free blocks that the growth still to come cannot use go back to the system, a few at a time. */
static void trim_a_little(generational_heap *self) {
    gc_blocks *blocks = &self->heap.blocks;
    size_t free_bytes = blocks->dirty_count * BLOCK_BYTES;
    size_t wanted = self->old_room + self->nursery_bytes;
    if (free_bytes > wanted + MOST_TRIMMED_AT_ONCE) {
        strata_gc_blocks_trim(blocks, free_bytes - MOST_TRIMMED_AT_ONCE);
    }
}

/* Only large objects, or memory outside the heap, can outrun the slices like this. */
static bool is_outrun(const generational_heap *self) {
    size_t excess = size_less(self->old_growth, self->old_room);
    return excess > self->old_room + self->bytes_to_mark;
}

void strata_gc_advance_old(generational_heap *self, uint64_t deadline) {
    strata_gc *heap = &self->heap;
    if (!is_marking(heap)) {
        if (!sweep_until(heap, is_outrun(self) ? UINT64_MAX : deadline)) {
            return;
        }
        trim_a_little(self);
        if (self->old_growth < self->old_room - self->old_room / MARKING_SHARE) {
            return;
        }
        begin_marking(self);
    }
    if (mark_until(self, is_outrun(self) ? UINT64_MAX : deadline)) {
        end_marking(self, DEMAND_ROOM);
    }
}

void strata_gc_nudge_old(generational_heap *self) {
    if (!is_marking(&self->heap)) {
        begin_marking(self);
    } else if (strata_gc_marking_step(&self->marking, WORK_UNDER_STRESS)) {
        end_marking(self, DEMAND_STRESS);
    }
}

void strata_gc_collect_old(generational_heap *self) {
    strata_gc *heap = &self->heap;
    if (is_marking(heap)) { /* its snapshot holds what has died since */
        memset(heap->blocks.marks, 0, heap->blocks.top * sizeof *heap->blocks.marks);
    }
    begin_marking(self);
    end_marking(self, DEMAND_ALL);
}

size_t strata_gc_growth_per_slice(const generational_heap *self, uint64_t nanoseconds) {
    double per_slice = self->marked_bytes_per_nanosecond * (double)nanoseconds;
    double slices = 1 + (double)self->bytes_to_mark / (per_slice + 1);
    return (size_t)((double)self->old_room / MARKING_SHARE / slices);
}

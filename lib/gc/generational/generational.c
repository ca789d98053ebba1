/* What a pause does, and how large the nursery is until the next. */
#include "lib/gc/generational/generational.h"

#include "lib/os/process.h"

#define LEAST_NURSERY (256 * GC_KIB)
#define CACHED_NURSERY GC_MIB /* about what a core's own cache holds */

enum {
    /* Of the pause goal, what a minor collection aims at, and what it and a slice together do. The
     * rest is for surprises: a sudden rise in survival, page faults, a thread slow to stop. */
    MINOR_PERCENT = 20,
    PAUSE_PERCENT = 40,
    /* Should all survive, a nursery of this size for each microsecond of the goal still meets it.
     */
    NURSERY_BYTES_PER_MICROSECOND = 1200,
    NURSERY_BYTES_PER_ROOT_BYTE = 8,
    SWEEP_PATIENCE = 256,
};

static uint64_t share_of_goal(const strata_gc *heap, unsigned percent) {
    return (uint64_t)heap->options.pause_microseconds * 10 * percent;
}

/* A larger nursery gives objects time to die; a smaller one stays in the cache. */
static size_t next_nursery_bytes(const generational_heap *self, size_t filled, size_t promoted,
                                 uint64_t nanoseconds) {
    const strata_gc *heap = &self->heap;
    size_t bytes = self->nursery_bytes;
    size_t cached = CACHED_NURSERY * size_max(1, heap->mutator_count);
    if (promoted > filled / 64) {
        bytes *= 2;
    } else if (promoted < filled / 512) {
        bytes = size_max(bytes / 8 * 7, size_min(bytes, cached));
    }
    double speed = (double)size_max(filled, LEAST_NURSERY) / (double)(nanoseconds + 1);
    bytes = size_min(bytes, (size_t)(speed * (double)share_of_goal(heap, MINOR_PERCENT)));
    bytes =
        size_min(bytes, (size_t)heap->options.pause_microseconds * NURSERY_BYTES_PER_MICROSECOND);
    return size_max(bytes, LEAST_NURSERY);
}

/* Marking must keep ahead of promotion. And every minor collection visits all the roots, so under a
 * deep stack they must be rare, or the time would grow with the square of the depth. */
static size_t room_until_next_pause(const generational_heap *self) {
    const strata_gc *heap = &self->heap;
    size_t room = self->nursery_bytes;
    if (is_marking(heap)) {
        uint64_t slice = share_of_goal(heap, PAUSE_PERCENT - MINOR_PERCENT);
        room = size_max(LEAST_NURSERY, size_min(room, strata_gc_growth_per_slice(self, slice)));
    }
    return size_max(room, NURSERY_BYTES_PER_ROOT_BYTE * heap->root_bytes);
}

static void collect(strata_gc *heap, gc_demand demand) {
    generational_heap *self = (generational_heap *)heap;
    uint64_t start = strata_os_nanoseconds();
    size_t filled = heap->region->used_bytes;
    size_t born_old = size_less(heap->taken, filled);
    size_t promoted = strata_gc_collect_nursery(self);
    uint64_t now = strata_os_nanoseconds();
    self->old_growth = size_min(self->old_growth + promoted + born_old, SIZE_MAX / 2);
    if (demand == DEMAND_ROOM) {
        self->nursery_bytes = next_nursery_bytes(self, filled, promoted, now - start);
        uint64_t deadline = start + share_of_goal(heap, PAUSE_PERCENT);
        uint64_t soonest = now + (now - start) / 2; /* a long minor must not starve the marking */
        strata_gc_advance_old(self, deadline > soonest ? deadline : soonest);
    } else if (demand == DEMAND_STRESS) {
        strata_gc_nudge_old(self);
    } else {
        strata_gc_collect_old(self);
    }
    heap->room = room_until_next_pause(self);
    size_t usual = (size_t)heap->options.pause_microseconds * NURSERY_BYTES_PER_MICROSECOND;
    strata_gc_region_trim(heap->region,
                          size_max(heap->room, demand == DEMAND_ALL ? 0 : usual) + GC_HUGE_PAGE);
}

typedef struct remembered_check {
    strata_gc *heap;
    gc_table entries;
    char *holder;
} remembered_check;

static void check_slot(void *slot, void *target, void *context) {
    remembered_check *check = context;
    if (heap_may_move(check->heap, target) && strata_gc_table_find(&check->entries, slot) == NULL &&
        strata_gc_table_find(&check->entries, check->holder + WHOLE_OBJECT) == NULL) {
        strata_gc_complain(check->heap,
                           "the slot at %p of the old object at %p was written without a barrier",
                           slot, check->holder);
    }
}

static void check_holder(void *object, size_t bytes, void *context) {
    (void)bytes;
    remembered_check *check = context;
    check->holder = object;
    strata_gc_each_slot(check->heap, object, check_slot, check);
}

/* REMEMBERED. A breach of SNAPSHOT shows later, as a reference to no object. */
static void verify(strata_gc *heap, const gc_table *objects) {
    (void)objects;
    const gc_list *remembered = &((generational_heap *)heap)->remembered;
    remembered_check check = {.heap = heap};
    for (size_t i = 0; i < remembered->count; i++) {
        strata_gc_table_enter(&check.entries, remembered->items[i]);
    }
    strata_gc_walk_blocks(heap, check_holder, &check);
    strata_gc_table_free(&check.entries);
}

static bool start(strata_gc *heap) {
    generational_heap *self = (generational_heap *)heap;
    if (!strata_gc_start_regions(heap, 1, LARGEST_CELL, 2)) {
        return false;
    }
    report_space(heap, "nursery", heap->moving_start, heap->moving_bytes);
    heap->blocks.patience = SWEEP_PATIENCE;
    self->old_room = size_min(heap->room, heap->limit / 2);
    self->nursery_bytes = CACHED_NURSERY;
    self->marked_bytes_per_nanosecond = 2;
    heap->room = self->nursery_bytes;
    return true;
}

static void finish(strata_gc *heap) {
    generational_heap *self = (generational_heap *)heap;
    strata_gc_marking_finish(&self->marking);
    strata_gc_list_free(&self->promoter.unscanned);
    strata_gc_list_free(&self->remembered);
    strata_gc_list_free(&self->rereading);
}

const gc_collector strata_gc_generational = {
    .name = "generational",
    .heap_bytes = sizeof(generational_heap),
    .has_nursery = true,
    .barrier = &strata_gc_generational_barrier,
    .start = start,
    .finish = finish,
    .collect = collect,
    .gather = strata_gc_gather_logs,
    .switch_stack = strata_gc_switch_with_barrier,
    .verify = verify,
};

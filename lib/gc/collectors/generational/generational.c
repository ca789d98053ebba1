/* Generational collection (Lieberman and Hewitt, 1983; Ungar, 1984). Most objects die young, so the
 * young are collected apart, often and cheaply.
 *
 *     objects are born in the nursery
 *     when it is full, a minor collection moves its survivors to the old space (minor.c)
 *     a write barrier remembers the old slots that refer to young objects (barrier.c)
 *     when the old space has grown enough, it is marked in slices, and swept (major.c)
 *     if that leaves much of it in sparse blocks, their objects are moved together (defrag.c)
 *
 * This file decides what each pause does, and when the next is due. nursery_size.c decides how
 * large the nursery is. generational.h has the invariants. */
#include "lib/gc/collectors/generational/generational.h"

#include "lib/os/checker.h"
#include "lib/os/process.h"

/* One run of the nursery, so that the program gets something done between any two pauses. */
#define LEAST_BETWEEN_PAUSES (32 * GC_KIB)

#define STRESSED_NURSERY GC_MIB

enum {
    /* Percentages of the pause goal. The rest is for surprises: page faults, a thread slow to stop.
     */
    SLICE_PERCENT = 20,
    MINOR_PERCENT = 35,                   /* if survival stays as it is */
    WORST_MINOR_PERCENT = 80,             /* should all survive */
    NURSERY_BYTES_PER_MICROSECOND = 1200, /* of the goal, however fast the machine */
    NURSERY_BYTES_PER_ROOT_BYTE = 8,      /* see least_between_minors */
    NURSERY_BYTES_PER_PIN = 1024,         /* a young pin is sorted twice, and splits the nursery */
    MICROSECONDS_PER_PIN = 2,             /* of the goal, of which a young pin takes a tenth */
    LEAST_PIN_ALLOWANCE = 64,
    INTERRUPT_NANOSECONDS = 300000, /* a surprise that is no shorter under a short goal */
    HUGE_PAGE_MICROSECONDS = 5000,  /* that the first touch of one can take, in a virtual machine */
    SWEEP_PATIENCE = 256,           /* blocks that one request may sweep: some microseconds */
    WARMED_AT_ONCE = 4,             /* blocks: more than a mutator takes of the nursery at a time */
    WARM_DIVISOR = 4, /* one part in this many of the old space may be kept warm just in case */
    LONG_BYPASS = 8,  /* in nurseries: before one this long, its memory is given back */
    /* One part in this many of a nursery counts as growth, so that old garbage is found in the end
     * even if nothing more is promoted. */
    AGEING_DIVISOR = 128,
};

static size_t largest_nursery(const strata_gc *heap) {
    return (size_t)heap->options.pause_microseconds * NURSERY_BYTES_PER_MICROSECOND;
}

/* Every minor collection visits all the roots and the young pins. So under a deep stack they must
 * be rare, or the time would grow with the square of the depth. */
static size_t least_between_minors(const strata_gc *heap) {
    return NURSERY_BYTES_PER_ROOT_BYTE * heap->root_bytes +
           NURSERY_BYTES_PER_PIN * heap->pins.moving.count;
}

static size_t bytes_between_minors(const generational_heap *self) {
    return size_max(self->plan.bytes, least_between_minors(&self->heap));
}

static bool has_slices_left(const generational_heap *self) {
    return has_marking_left(self) || has_search_left(self);
}

/* A round, or the marking that one has put off, wants the next pause soon. */
static bool is_defragmenting(const generational_heap *self) {
    return defrag_is_under_way(&self->defrag) || self->has_put_off_marking;
}

/* During marking, slices come between minor collections, often enough to keep ahead of promotion.
 */
static size_t headroom_until_next_pause(const generational_heap *self) {
    const strata_gc *heap = &self->heap;
    size_t headroom = saturating_sub(bytes_between_minors(self), self->taken_since_minor);
    if (is_marking(heap) ? has_marking_left(self) : is_defragmenting(self)) {
        uint64_t slice = percent_of_goal(heap, SLICE_PERCENT);
        size_t growth = is_marking(heap) ? strata_gc_growth_per_slice(self, slice)
                                         : strata_gc_growth_per_search(self, slice);
        double paced = (double)growth / self->plan.survival;
        headroom = paced < (double)headroom ? (size_t)paced : headroom;
    } else if (heap->blocks.is_sweep_held) {
        headroom = size_min(headroom, size_max(LEAST_NURSERY, least_between_minors(heap)));
    } else if (heap->largest_moving == 0) {
        size_t least = size_max(LEAST_NURSERY, least_between_minors(heap));
        headroom = size_min(headroom, size_max(least, strata_gc_growth_until_marking(self)));
    }
    return size_max(headroom, LEAST_BETWEEN_PAUSES);
}

static uint64_t worst_minor_nanoseconds(const strata_gc *heap) {
    return saturating_sub(percent_of_goal(heap, WORST_MINOR_PERCENT), INTERRUPT_NANOSECONDS);
}

static void replan(generational_heap *self, gc_minor_outcome outcome) {
    const strata_gc *heap = &self->heap;
    gc_nursery_bounds bounds = {
        .bytes = size_min(largest_nursery(heap), strata_gc_bytes_to_limit(heap) / 2),
        .unpromising_bytes = self->old_headroom / 2,
        .usual_nanoseconds = percent_of_goal(heap, MINOR_PERCENT),
        .worst_nanoseconds = worst_minor_nanoseconds(heap),
        .mutator_count = busy_mutator_count(heap)};
    strata_gc_plan_after_minor(&self->plan, outcome, bounds);
}

/* So near the limit, the only free memory may be cells in the blocks. */
static bool is_crowded(const strata_gc *heap) {
    return strata_gc_bytes_to_limit(heap) < size_min(LEAST_NURSERY, heap->limit / 8);
}

static size_t pin_allowance(const strata_gc *heap) {
    return size_max(LEAST_PIN_ALLOWANCE, heap->options.pause_microseconds / MICROSECONDS_PER_PIN);
}

/* A pinned object cannot be promoted, and costs every minor collection time. So once there are
 * many, a program that goes on pinning has its objects born old. */
static bool is_pinning_much(const generational_heap *self) {
    const gc_pins *pins = &self->heap.pins;
    size_t allowance = pin_allowance(&self->heap);
    bool goes_on = pins->count > self->pins_at_minor + allowance / 4;
    return pins->moving.count >= (goes_on ? 1 : 3) * allowance;
}

/* Decides where objects are born until the next pause. */
static void follow_plan(generational_heap *self) {
    strata_gc *heap = &self->heap;
    bool is_bypassed = plan_bypasses(&self->plan) || is_crowded(heap) || is_pinning_much(self);
    heap->largest_moving = is_bypassed ? 0 : LARGEST_CELL;
    heap->logs_runs =
        is_bypassed && (heap->birth_space->used_bytes > 0 || defrag_is_under_way(&self->defrag));
    self->pins_at_minor = heap->pins.count;
    heap->pins.most_moving = heap->pins.moving.count + pin_allowance(heap);
}

/* A minor collection, with the figures by which the next is planned. */
static gc_minor_outcome collect_nursery(generational_heap *self) {
    size_t filled = saturating_sub(self->heap.birth_space->used_bytes, self->pinned_young_bytes);
    gc_minor_outcome outcome = {.filled = filled,
                                .born_old = saturating_sub(self->taken_since_minor, filled),
                                .remembered = self->remembered.count,
                                .marked_per_byte = self->marked_per_byte};
    uint64_t before = strata_os_thread_nanoseconds();
    outcome.promoted = strata_gc_collect_nursery(self);
    outcome.nanoseconds = strata_os_thread_nanoseconds() - before;
    size_t growth = size_max(outcome.promoted, filled / AGEING_DIVISOR) + outcome.born_old;
    self->old_growth = size_min(self->old_growth + growth, SIZE_MAX / 2);
    self->idle_bytes += filled;
    self->taken_since_minor = 0;
    self->pinned_young_bytes = self->heap.birth_space->used_bytes;
    return outcome;
}

/* Whether this pause is for marking or searching alone. One that comes before its headroom is used
 * is not: it is for a large object, or at the limit. */
static bool is_slice(const generational_heap *self, gc_demand demand) {
    const strata_gc *heap = &self->heap;
    return demand == DEMAND_DUE && has_slices_left(self) && !heap->is_observed &&
           self->taken_since_minor + LEAST_BETWEEN_PAUSES < bytes_between_minors(self) &&
           !heap->is_hastened && self->remembered.count <= REMEMBERED_PER_MINOR &&
           heap->taken + LEAST_BETWEEN_PAUSES >= heap->headroom;
}

static size_t nursery_to_keep(const generational_heap *self, gc_demand demand) {
    size_t usual = demand == DEMAND_ALL ? 0 : largest_nursery(&self->heap);
    if (self->plan.bypass_left > LONG_BYPASS * self->plan.bytes) {
        return 0;
    }
    return size_max(bytes_between_minors(self), usual) + FRAME_BYTES;
}

/* Under stress the nursery goes on from where it was, and only now and then from its start. So a
 * stale reference leads to poison, and not to the next object. */
static void avoid_recent_addresses(strata_gc *heap, char *filled_end) {
    gc_bump_space *nursery = heap->birth_space;
    if ((size_t)(filled_end - nursery->start) < size_min(STRESSED_NURSERY, heap->limit / 16)) {
        strata_gc_bump_skip_to(nursery, filled_end);
    }
}

/* A pause is a slice of marking alone, or a minor collection and then what is due in the old space.
 */
static void collect(strata_gc *heap, gc_demand demand) {
    generational_heap *self = (generational_heap *)heap;
    uint64_t deadline = strata_os_nanoseconds() + percent_of_goal(heap, SLICE_PERCENT);
    self->taken_since_minor = size_min(self->taken_since_minor + heap->taken, SIZE_MAX / 2);
    self->overwritten_count = 0;
    if (is_slice(self, demand)) {
        (is_marking(heap) ? strata_gc_mark_old : strata_gc_search_old)(self, deadline);
        heap->headroom = headroom_until_next_pause(self);
        return;
    }
    char *filled_end = heap->birth_space->next;
    gc_minor_outcome outcome = collect_nursery(self);
    if (demand == DEMAND_DUE) {
        replan(self, outcome);
        /* Long minor collections must not starve the marking. */
        uint64_t soonest = strata_os_nanoseconds() + outcome.nanoseconds / 4;
        strata_gc_advance_old(self, deadline > soonest ? deadline : soonest);
    } else if (demand == DEMAND_STRESS) {
        avoid_recent_addresses(heap, filled_end);
        strata_gc_nudge_old(self);
    } else {
        strata_gc_collect_old(self);
    }
    follow_plan(self);
    strata_gc_open_ledger(self);
    heap->headroom = headroom_until_next_pause(self);
    strata_gc_bump_trim(heap->birth_space, nursery_to_keep(self, demand));
}

/* The free blocks that the next minor collection should find resident. */
static size_t bytes_to_keep_warm(const generational_heap *self) {
    const strata_gc *heap = &self->heap;
    size_t young = heap->birth_space->used_bytes;
    size_t expected = (size_t)((double)young * self->plan.survival);
    size_t old = blocks_used_bytes(&heap->blocks);
    size_t growth_left = saturating_sub(self->old_headroom, self->old_growth);
    size_t spare = size_min(old / WARM_DIVISOR, growth_left);
    return old + young < FRAME_BYTES ? 0 : size_min(young, size_max(expected, spare));
}

/* The first touch of a huge page can take milliseconds, most of all in a virtual machine. Taken
 * here those faults come one at a time, and not all in the pause that promotes into them. */
static void prepare(strata_gc *heap) {
    gc_blocks *blocks = &heap->blocks;
    size_t wanted = bytes_to_keep_warm((generational_heap *)heap);
    if (checker_is_present() || strata_gc_footprint(heap) + wanted > heap->limit) {
        return;
    }
    for (size_t i = 0; i < WARMED_AT_ONCE && blocks->dirty_count * BLOCK_BYTES < wanted; i++) {
        if (strata_gc_blocks_sweep(blocks, SWEEP_PATIENCE)) {
            strata_gc_blocks_warm(blocks);
        }
    }
}

/* Copies may take more than the originals: cells are rounded up, and each size starts a block. */
static bool commit_copy_reserve(strata_gc *heap, size_t bytes) {
    size_t blocks = (bytes + bytes / 2) / BLOCK_BYTES +
                    size_min(bytes / SMALLEST_CELL, (size_t)2 * CLASS_COUNT);
    return strata_gc_blocks_commit(&heap->blocks, heap->blocks.used_count + blocks);
}

static bool start(strata_gc *heap) {
    generational_heap *self = (generational_heap *)heap;
    if (!strata_gc_start_bump_spaces(heap, 1, LARGEST_CELL, 2)) {
        return false;
    }
    report_space(heap, "nursery", heap->moving_start, heap->moving_bytes);
    if (heap->options.root_barrier) {
        self->roots.cards = strata_gc_array_new(CARD_COUNT, 1);
    }
    heap->blocks.pager.shuns_huge_pages = heap->birth_space->pager.shuns_huge_pages =
        heap->options.pause_microseconds < HUGE_PAGE_MICROSECONDS;
    heap->blocks.patience = SWEEP_PATIENCE;
    self->old_headroom = size_min(heap->headroom, heap->limit / 2);
    strata_gc_plan_start(&self->plan, worst_minor_nanoseconds(heap));
    self->marked_bytes_per_nanosecond = 2;
    heap->headroom = self->plan.bytes;
    heap->pins.most_moving = pin_allowance(heap);
    return strata_gc_start_helpers(&self->marking, heap);
}

static void finish(strata_gc *heap) {
    generational_heap *self = (generational_heap *)heap;
    strata_gc_marking_finish(&self->marking);
    strata_gc_defrag_abandon(&self->defrag);
    strata_gc_list_free(&self->promoter.unscanned);
    strata_gc_list_free(&self->remembered);
    strata_gc_list_free(&self->rereading);
    strata_gc_free_parking(&self->parking);
    strata_gc_list_free(&self->born_old);
    strata_gc_array_free(self->roots.cards, self->roots.cards != NULL ? CARD_COUNT : 0, 1);
}

const gc_collector strata_gc_generational = {
    .name = "generational",
    .heap_bytes = sizeof(generational_heap),
    .mutator_bytes = sizeof(logging_mutator),
    .traces = true,
    .visits_roots = true,
    .has_nursery = true,
    .barrier = &strata_gc_generational_barrier,
    .start = start,
    .finish = finish,
    .collect = collect,
    .prepare = prepare,
    .commit_copy_reserve = commit_copy_reserve,
    .log_run = strata_gc_log_run,
    .gather = strata_gc_gather_logs,
    .detach = strata_gc_detach_logs,
    .switch_stack = strata_gc_switch_with_barrier,
    .verify = strata_gc_verify_generations,
};

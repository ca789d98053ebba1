/* The state of a generational heap: a nursery in front of mark-sweep's blocks. A minor collection
 * copies the nursery's survivors into the blocks. The blocks are marked a slice at a time, and
 * swept lazily; so no pause grows with the old space.
 *
 * An object is YOUNG if it lies in the nursery. A pinned one stays there, and stays young.
 * While most objects would survive the nursery it is BYPASSED: they are born in the blocks.
 *
 * REMEMBERED: every slot of an old object that refers to a young one is in the remembered set, or
 *             parked, or in a mutator's log. Roots are not: every minor collection visits them, or
 * has their cards. Nor are fresh objects that bypass a nursery with pinned ones in it: their runs
 * are logged. SNAPSHOT:   a marking reaches all that was alive when it began. Roots and the nursery
 * are visited then; a reference overwritten in an old object is logged; later objects are born
 *             marked. */
#ifndef LIB_GC_COLLECTORS_GENERATIONAL_GENERATIONAL_H
#define LIB_GC_COLLECTORS_GENERATIONAL_GENERATIONAL_H

#include "lib/gc/collectors/generational/defrag.h"
#include "lib/gc/collectors/generational/nursery_size.h"
#include "lib/gc/collectors/generational/parking.h"
#include "lib/gc/collectors/generational/root_barrier.h"
#include "lib/gc/tracing/helpers.h"

/* A set this large makes a minor collection due. */
enum { REMEMBERED_PER_MINOR = 1 << 16 };

/* A thread's own stack of frames, and the one that it has switched to. */
enum { OWN_STACK, SWITCHED_STACK, STACK_COUNT };

enum { RECENT_SLOTS = 64 };

/* Each thread's barrier writes logs of its own, and hands them in under the lock. */
typedef struct logging_mutator {
    gc_mutator mutator;
    gc_list remembered;  /* entries of the remembered set */
    gc_list overwritten; /* values to mark, for SNAPSHOT */
    gc_list born_old;    /* the start and end of each logged run */
    gc_settled settled[STACK_COUNT];
    const strata_gc_word *recent[RECENT_SLOTS]; /* remembered since the last pause */
} logging_mutator;

GC_INLINE logging_mutator *logs_of(gc_mutator *mutator) {
    return (logging_mutator *)mutator;
}

typedef struct promoter {
    gc_tracer tracer;
    gc_list unscanned;
    void *holder;      /* the old object whose slots are being visited, or NULL */
    gc_defrag *defrag; /* if a round is under way, or NULL */
    size_t promoted_bytes;
    strata_gc_run runs[CURSOR_COUNT];
    gc_cursor cursors[CURSOR_COUNT];
} promoter;

/* One part of the ledger that check.c keeps under stress. */
typedef struct gc_account {
    uintptr_t sum;
    uintptr_t weighted;
} gc_account;

enum { ACCOUNT_COUNT = 64 };

typedef struct generational_heap {
    strata_gc heap;
    promoter promoter;
    gc_list remembered;
    gc_parking parking;
    gc_list rereading;      /* the remembered set, while a minor collection builds the next */
    size_t most_remembered; /* past this many entries, repeats are dropped */
    gc_list born_old;       /* the start and end of each logged run */

    gc_root_barrier roots;

    gc_nursery_plan plan;
    size_t taken_since_minor;  /* up to the latest pause */
    size_t pinned_young_bytes; /* that the last minor collection left */
    size_t pins_at_minor;      /* of the whole heap */

    gc_marking marking;
    size_t overwritten_count; /* of the values that the barrier has logged since the last pause */
    size_t next_pin_map;
    bool has_pins_left;
    uint64_t cycle;      /* counts markings */
    size_t old_headroom; /* the old space may grow by this between the ends of two markings */
    size_t old_growth;   /* and has grown by this */
    size_t growth_before_marking;
    size_t bytes_to_mark;    /* at most */
    double lasting_fraction; /* of the growth before the last marking, what that found alive */
    double marked_per_byte;  /* what a marking traces, for each byte of `old_headroom` */
    double marked_bytes_per_nanosecond;
    size_t idle_bytes;  /* allocated since the last marking */
    size_t idle_factor; /* a marking is due when those are this many times the live data */

    gc_defrag defrag;
    bool has_put_off_marking; /* a round has, so no other begins before that */
    bool is_watching_sizes;   /* the sweep is over, and these two are set */
    size_t growth_at_sweep;
    size_t listed_after_sweep[CURSOR_COUNT]; /* bytes in the free cells of each size */

    gc_account ledger[ACCOUNT_COUNT];
} generational_heap;

static inline uint64_t percent_of_goal(const strata_gc *heap, unsigned percent) {
    return (uint64_t)heap->options.pause_microseconds * 10 * percent;
}

static inline bool is_marking(const strata_gc *heap) {
    return heap->blocks.born_marked;
}

static inline bool has_search_left(const generational_heap *self) {
    return defrag_is_under_way(&self->defrag) &&
           (defrag_has_search_left(&self->defrag) || self->roots.is_scanning);
}

static inline bool has_marking_left(const generational_heap *self) {
    return is_marking(&self->heap) &&
           (marking_has_grey(&self->marking) || self->has_pins_left || self->roots.is_scanning ||
            strata_gc_unexamined_count(&self->heap) > 0);
}

/* ---- barrier.c ---- */

extern const gc_barrier strata_gc_generational_barrier;

/* Dirties the cards of those roots that refer to an object that is young or chosen. */
void strata_gc_card_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count);

/* These are the collector's `log_run`, `gather`, `detach` and `switch_stack`. */
void strata_gc_log_run(gc_mutator *mutator, strata_gc_run run);
void strata_gc_gather_logs(gc_mutator *mutator);
void strata_gc_detach_logs(gc_mutator *mutator);
void strata_gc_switch_with_barrier(gc_mutator *mutator, void *from, void *to);

/* ---- check.c ---- */

/* The collector's `verify`. */
void strata_gc_verify_generations(strata_gc *heap, const gc_table *objects);

/* For stress. The first ends each pause, and the second has a mutator's every store checked. */
void strata_gc_open_ledger(generational_heap *self);
void strata_gc_check_stores(gc_mutator *mutator);

/* ---- minor.c ---- */

/* Empties the nursery of all that is not pinned, and returns the bytes promoted. */
size_t strata_gc_collect_nursery(generational_heap *self);

/* Calls `each` for every object in the logged runs. */
void strata_gc_walk_born_old(generational_heap *self, strata_gc_walker *each, void *context);

/* ---- major.c ---- */

/* Each follows a minor collection. The first does what is due in the old space, until about the
 * time `deadline`; the second, a very little; the third, a whole collection. */
void strata_gc_advance_old(generational_heap *self, uint64_t deadline);
void strata_gc_nudge_old(generational_heap *self);
void strata_gc_collect_old(generational_heap *self);

/* Marks until about the time `deadline`, and returns whether nothing is left. It always does some
 * work, however late it is, and needs no minor collection first. */
bool strata_gc_mark_old(generational_heap *self, uint64_t deadline);

size_t strata_gc_growth_until_marking(const generational_heap *self);

/* How far the old space may grow after the next slice of this length, if marking is to end in time.
 */
size_t strata_gc_growth_per_slice(const generational_heap *self, uint64_t nanoseconds);

/* ---- defrag_policy.c ---- */

/* Each follows a minor collection, outside marking. The first does what is due until about the time
 * `deadline`, and returns whether marking must wait. The second begins a round or takes a small
 * step in one, and the third does a whole one if much is stranded. */
bool strata_gc_advance_defrag(generational_heap *self, uint64_t deadline);
void strata_gc_nudge_defrag(generational_heap *self);
void strata_gc_defragment_at_once(generational_heap *self);

/* As strata_gc_mark_old and strata_gc_growth_per_slice, for a round's search. */
bool strata_gc_search_old(generational_heap *self, uint64_t deadline);
size_t strata_gc_growth_per_search(const generational_heap *self, uint64_t nanoseconds);

#endif

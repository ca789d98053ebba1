/* The slow path of allocation. The fast one, in <strata/gc.h>, cuts an object from a RUN: zeroed
 * memory that one mutator has to itself. When that is used up:
 *
 *     take the next run of the mutator's own block, without the lock; or else
 *     collect, if the headroom is used up
 *     borrow more memory from a space; and if the limit forbids that
 *     collect everything, try once more, and return NULL */
#include "lib/gc/events.h"
#include "lib/gc/verify/memcheck.h"
#include "lib/os/resident.h"

#include <string.h>

/* What a mutator takes from a bump space at a time: it is zeroed, then filled, while still in
 * cache. */
#define BUMP_RUN_BYTES (32 * GC_KIB)

/* What it then cuts off for one size class, in a nursery. */
#define CLASS_RUN_BYTES (8 * GC_KIB)

/* Beyond this many, most are probably idle, and leave the blocks that they hold nearly empty. */
enum { MANY_MUTATORS = 16 };

typedef enum place { IN_BUMP_SPACE, IN_SMALL_CELL, IN_LARGE_CELL } place;

typedef struct request {
    const gc_type *type;
    size_t bytes;
    place where;      /* the answer */
    char *large_cell; /* if that is IN_LARGE_CELL, with the bytes to zero */
    size_t dirty_bytes;
} request;

static void note_returned(strata_gc *heap, size_t bytes) {
    heap->taken = saturating_sub(heap->taken, bytes);
    heap->statistics.allocated_bytes -= bytes;
}

static void return_bump_run(gc_mutator *mutator) {
    strata_gc_run *run = &mutator->bump_run;
    if (run->end != NULL) {
        note_returned(mutator->heap, (size_t)(run->end - run->next));
        strata_gc_bump_return(mutator->heap->birth_space, run);
    }
}

static void return_cursor(gc_mutator *mutator, unsigned index) {
    strata_gc *heap = mutator->heap;
    strata_gc_run *run = &mutator->runs[index];
    if (mutator->cursors[index].live != NULL) {
        note_returned(heap, strata_gc_blocks_return(&heap->blocks, &mutator->cursors[index], run));
    } else if (run->end != NULL) {
        heap->statistics.allocated_bytes -= (size_t)(run->end - run->next);
        *run = (strata_gc_run){0};
    }
}

void strata_gc_return_runs(gc_mutator *mutator) {
    return_bump_run(mutator);
    for (size_t i = 0; i < sizeof mutator->held / sizeof *mutator->held; i++) {
        for (; mutator->held[i] != 0; mutator->held[i] &= mutator->held[i] - 1) {
            return_cursor(mutator, i * 64 + lowest_bit(mutator->held[i]));
        }
    }
}

void strata_gc_hasten_pause(gc_mutator *mutator) {
    mutator->heap->headroom = 0;
    mutator->heap->is_hastened = true;
    strata_gc_return_runs(mutator);
}

static size_t lend_bump_run(gc_mutator *mutator, size_t bytes) {
    strata_gc *heap = mutator->heap;
    return_bump_run(mutator);
    size_t wanted = heap->options.stress ? bytes : size_max(bytes, BUMP_RUN_BYTES);
    if (strata_gc_bytes_to_limit(heap) < wanted * heap->moving_cost) {
        blocks_finish_sweep(&heap->blocks);
    }
    if (heap->collector->commit_copy_reserve != NULL &&
        !heap->collector->commit_copy_reserve(heap, heap->birth_space->used_bytes + wanted)) {
        return 0;
    }
    size_t allowed = strata_gc_bytes_to_limit(heap) / heap->moving_cost / 8 * 8;
    return strata_gc_bump_lend(heap->birth_space, &mutator->bump_run, bytes,
                               size_min(wanted, allowed));
}

/* Any pause may change the answer. */
GC_INLINE place place_for(const strata_gc *heap, const gc_type *type, size_t bytes) {
    if (bytes <= heap->largest_moving && !type->is_fixed) {
        return IN_BUMP_SPACE;
    }
    return bytes <= LARGEST_CELL ? IN_SMALL_CELL : IN_LARGE_CELL;
}

static size_t lend_block(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    strata_gc *heap = mutator->heap;
    unsigned index = run_for(heap, type, bytes);
    return_cursor(mutator, index);
    bits_set(mutator->held, index);
    heap->blocks.has_many_users = heap->mutator_count > MANY_MUTATORS;
    return strata_gc_blocks_lend(&heap->blocks, &mutator->cursors[index], type->kind,
                                 index % CLASS_COUNT, strata_gc_bytes_to_limit(heap));
}

/* Returns the bytes that the mutator got, or 0 at the limit. */
static size_t lend(gc_mutator *mutator, request *wanted) {
    strata_gc *heap = mutator->heap;
    wanted->where = place_for(heap, wanted->type, wanted->bytes);
    switch (wanted->where) {
    case IN_BUMP_SPACE:
        return lend_bump_run(mutator, wanted->bytes);
    case IN_SMALL_CELL:
        return lend_block(mutator, wanted->type, wanted->bytes);
    default:
        wanted->large_cell =
            strata_gc_blocks_take_large(&heap->blocks, wanted->bytes, wanted->type->kind,
                                        strata_gc_bytes_to_limit(heap), &wanted->dirty_bytes);
        return wanted->large_cell != NULL ? size_round_up(wanted->bytes, BLOCK_BYTES) : 0;
    }
}

/* Fails at the limit. A nursery gets a minor collection before the whole heap is collected. */
GC_OUT_OF_LINE bool refill(gc_mutator *mutator, request *wanted) {
    strata_gc *heap = mutator->heap;
    strata_gc_lock_at_safepoint(mutator);
    bool is_due = heap->taken > 0 && heap->taken + wanted->bytes > heap->headroom;
    size_t lent = is_due ? 0 : lend(mutator, wanted);
    if (lent > 0 && heap->collector->prepare != NULL) {
        heap->collector->prepare(heap);
    }
    if (lent == 0 && (is_due || heap->collector->has_nursery)) {
        strata_gc_pause_for(mutator, DEMAND_DUE);
        lent = lend(mutator, wanted);
    }
    if (lent == 0) {
        strata_gc_pause_for(mutator, DEMAND_ALL);
        lent = lend(mutator, wanted);
    }
    heap->taken += lent;
    heap->statistics.allocated_bytes += lent;
    strata_gc_note_growth(heap);
    strata_os_release(&heap->lock);
    return lent > 0;
}

static inline char *cut(strata_gc_run *run, size_t bytes) {
    char *cell = run->next;
    run->next = cell + bytes;
    return cell;
}

static inline void zero_run(const strata_gc_run *run) {
    memset(run->next, 0, (size_t)(run->end - run->next));
}

/* Gives the type's size class a piece of the bump space's run, for inline allocation. */
static void split_bump_run(gc_mutator *mutator, const gc_type *type) {
    strata_gc_run *whole = &mutator->bump_run;
    strata_gc_run *piece = &mutator->runs[type->cursor];
    size_t cell_bytes = strata_gc_class_bytes(type->cursor % CLASS_COUNT);
    if (piece->next == piece->end) {
        size_t most = size_min(CLASS_RUN_BYTES, (size_t)(whole->end - whole->next));
        piece->next = cut(whole, most - most % cell_bytes);
        piece->end = whole->next;
        bits_set(mutator->held, type->cursor);
    }
}

/* This and the next return NULL if the mutator needs a refill. */
static inline char *take_bumped(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    strata_gc_run *run = &mutator->bump_run;
    if ((size_t)(run->end - run->next) < bytes) {
        return NULL;
    }
    char *cell = cut(run, bytes);
    if (type->is_inline && mutator->heap->collector->has_nursery && !mutator->shown.counts) {
        split_bump_run(mutator, type);
    }
    return cell;
}

static inline char *take_small(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    unsigned index = run_for(mutator->heap, type, bytes);
    strata_gc_run *run = &mutator->runs[index];
    gc_cursor *cursor = &mutator->cursors[index];
    if (run->next == run->end) {
        if (!cursor_advance(cursor, run)) {
            return NULL;
        }
        reveal_run(run);
        if (!cursor->is_zero) {
            zero_run(run);
        }
        if (GC_RARELY(mutator->heap->logs_runs) && type->kind != KIND_PLAIN) {
            mutator->heap->collector->log_run(mutator, *run);
        }
    }
    return cut(run, cursor->cell_bytes);
}

GC_OUT_OF_LINE char *take_after_refill(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    request wanted = {.type = type, .bytes = bytes};
    if (bytes > mutator->heap->limit || !refill(mutator, &wanted)) {
        return NULL;
    }
    switch (wanted.where) {
    case IN_BUMP_SPACE:
        reveal_run(&mutator->bump_run);
        zero_run(&mutator->bump_run);
        return take_bumped(mutator, type, bytes);
    case IN_SMALL_CELL:
        return take_small(mutator, type, bytes);
    default:
        reveal_run(&(strata_gc_run){wanted.large_cell, wanted.large_cell + bytes});
        strata_os_clear(wanted.large_cell, size_min(bytes, wanted.dirty_bytes));
        return wanted.large_cell;
    }
}

GC_INLINE char *take_cell(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    place where = place_for(mutator->heap, type, bytes);
    char *cell = NULL;
    if (where == IN_BUMP_SPACE) {
        cell = take_bumped(mutator, type, bytes);
    } else if (where == IN_SMALL_CELL) {
        cell = take_small(mutator, type, bytes);
    }
    return GC_USUALLY(cell != NULL) ? cell : take_after_refill(mutator, type, bytes);
}

GC_OUT_OF_LINE void stress(gc_mutator *mutator) {
    strata_gc_lock_at_safepoint(mutator);
    mutator->heap->client_frame = __builtin_frame_address(0);
    strata_gc_pause_for(mutator, DEMAND_STRESS);
    mutator->heap->client_frame = NULL;
    strata_os_release(&mutator->heap->lock);
}

/* Puts a new object on the list of its kind, if it is watched, and tells the observer of it. */
GC_OUT_OF_LINE void announce(strata_gc *heap, void *object, size_t bytes) {
    uint32_t number = strata_gc_type_of(object);
    strata_os_acquire(&heap->lock);
    if (heap->types[number].is_watched && heap->collector->traces) {
        gc_watch *watch = number == STRATA_GC_WEAK_TYPE ? &heap->weak : &heap->reclaimable;
        list_push(&watch->objects, object);
    }
    strata_gc_emit(heap, &(strata_gc_event){.kind = STRATA_GC_EVENT_ALLOCATE,
                                            .object = object,
                                            .type = number,
                                            .number = bytes});
    strata_os_release(&heap->lock);
}

GC_INLINE void *allocate(gc_mutator *mutator, void *slot, uint32_t header, size_t bytes,
                         size_t length) {
    strata_gc *heap = mutator->heap;
    const gc_type *type = type_in(heap->types, header);
    if (GC_RARELY(heap->options.stress)) {
        stress(mutator);
    }
    const gc_collector *collector = heap->collector;
    char *cell = collector->reuse_cell != NULL ? collector->reuse_cell(mutator, type, bytes) : NULL;
    if (cell == NULL) {
        cell = take_cell(mutator, type, bytes);
    }
    if (GC_RARELY(cell == NULL)) {
        return NULL;
    }
    char *object = object_in(cell);
    *header_of(object) = header;
    set_tail_length(type, object, length);
    if (GC_RARELY(heap->is_observed || (type->is_watched && collector->traces))) {
        announce(heap, object, bytes);
    }
    if (GC_RARELY(collector->adopt != NULL)) {
        collector->adopt(heap, object);
    }
    strata_gc_set(&mutator->shown, slot, (void *)heap_reference(heap, object));
    return object;
}

static inline bool is_defined(const strata_gc *heap, const gc_type *type) {
    return type < heap->types + __atomic_load_n(&heap->type_count, __ATOMIC_RELAXED);
}

void *strata_gc_allocate_plainly(gc_mutator *mutator, void *slot, uint32_t header) {
    const gc_type *type = type_in(mutator->heap->types, header);
    if (GC_RARELY(!is_defined(mutator->heap, type) || type->bytes == 0)) {
        strata_gc_fatal("strata_gc_allocate: the heap has no such type");
    }
    return allocate(mutator, slot, header, size_round_up(type->bytes, 8), 0);
}

void *strata_gc_allocate_slow(strata_gc_mutator *mutator, void *slot, uint32_t header) {
    return mutator_from(mutator)->allocate(mutator_from(mutator), slot, header);
}

void *strata_gc_allocate_array(strata_gc_mutator *mutator, void *slot, strata_gc_type type,
                               size_t length) {
    const gc_type *array = type_in(mutator_from(mutator)->heap->types, type.header);
    if (GC_RARELY(!is_defined(mutator_from(mutator)->heap, array) || array->element_bytes == 0)) {
        strata_gc_fatal("strata_gc_allocate_array: the type has no tail");
    }
    size_t tail_bytes = 0;
    if (__builtin_mul_overflow(length, array->element_bytes, &tail_bytes) ||
        tail_bytes > SIZE_MAX / 2 || length > SIZE_MAX >> (64 - 8 * array->length_size)) {
        return NULL;
    }
    size_t bytes = size_round_up(array->bytes + tail_bytes, 8);
    return allocate(mutator_from(mutator), slot, type.header, bytes, length);
}

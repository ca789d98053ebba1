/* All of allocation but the inline bump: refilling runs, collecting when that is due, and failing.
 */
#include "lib/gc/events.h"
#include "lib/gc/refcount/refcount.h"

#include <string.h>

/* What a mutator takes from a region at a time: it is zeroed, then filled, while still in cache. */
#define REGION_RUN_BYTES (32 * GC_KIB)

typedef enum place { IN_REGION, IN_SMALL_CELL, IN_LARGE_CELL } place;

typedef struct request {
    place where;
    unsigned kind;
    unsigned cursor;
    size_t bytes;
    char *large_cell; /* the answer, if it is IN_LARGE_CELL, with the bytes to zero */
    size_t dirty_bytes;
} request;

static void note_returned(strata_gc *heap, size_t bytes) {
    heap->taken = size_less(heap->taken, bytes);
    heap->statistics.allocated_bytes -= bytes;
}

static void return_region_run(gc_mutator *mutator) {
    strata_gc_run *run = &mutator->region_run;
    if (run->end != NULL) {
        note_returned(mutator->heap, (size_t)(run->end - run->next));
        strata_gc_region_return(mutator->heap->region, run);
    }
}

static void return_cursor(gc_mutator *mutator, unsigned index) {
    strata_gc *heap = mutator->heap;
    if (mutator->cursors[index].live != NULL) {
        note_returned(heap, strata_gc_blocks_return(&heap->blocks, &mutator->cursors[index],
                                                    &mutator->runs[index]));
    }
}

void strata_gc_return_runs(gc_mutator *mutator) {
    return_region_run(mutator);
    for (unsigned index = 0; index < CURSOR_COUNT; index++) {
        return_cursor(mutator, index);
    }
}

static size_t lend_region_run(gc_mutator *mutator, size_t bytes) {
    strata_gc *heap = mutator->heap;
    return_region_run(mutator);
    size_t wanted = heap->options.stress ? bytes : size_max(bytes, REGION_RUN_BYTES);
    if (strata_gc_spare(heap) < wanted * heap->moving_cost) {
        blocks_finish_sweep(&heap->blocks);
    }
    size_t allowed = strata_gc_spare(heap) / heap->moving_cost / 8 * 8;
    return strata_gc_region_lend(heap->region, &mutator->region_run, bytes,
                                 size_min(wanted, allowed));
}

/* Returns the bytes that the mutator got, or 0 at the limit. */
static size_t lend(gc_mutator *mutator, request *wanted) {
    strata_gc *heap = mutator->heap;
    switch (wanted->where) {
    case IN_REGION:
        return lend_region_run(mutator, wanted->bytes);
    case IN_SMALL_CELL:
        return_cursor(mutator, wanted->cursor);
        return strata_gc_blocks_lend(&heap->blocks, &mutator->cursors[wanted->cursor], wanted->kind,
                                     wanted->cursor % CLASS_COUNT, strata_gc_spare(heap));
    default:
        wanted->large_cell =
            strata_gc_blocks_take_large(&heap->blocks, wanted->bytes, wanted->kind,
                                        strata_gc_spare(heap), &wanted->dirty_bytes);
        return wanted->large_cell != NULL ? size_round_up(wanted->bytes, BLOCK_BYTES) : 0;
    }
}

GC_OUT_OF_LINE bool refill(gc_mutator *mutator, request *wanted) {
    strata_gc *heap = mutator->heap;
    strata_gc_lock_at_safepoint(mutator);
    bool is_due = heap->taken > 0 && heap->taken + wanted->bytes > heap->room;
    size_t lent = is_due ? 0 : lend(mutator, wanted);
    if (lent == 0 && (is_due || heap->collector->has_nursery)) {
        strata_gc_pause_for(mutator, DEMAND_ROOM);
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

static inline char *take_from_region(gc_mutator *mutator, size_t bytes) {
    strata_gc_run *run = &mutator->region_run;
    if ((size_t)(run->end - run->next) < bytes) {
        if (!refill(mutator, &(request){.where = IN_REGION, .bytes = bytes})) {
            return NULL;
        }
        zero_run(run);
    }
    return cut(run, bytes);
}

static inline char *take_small(gc_mutator *mutator, unsigned kind, size_t bytes) {
    unsigned index = cursor_for(&mutator->heap->blocks, kind, bytes);
    strata_gc_run *run = &mutator->runs[index];
    gc_cursor *cursor = &mutator->cursors[index];
    if (run->next == run->end) {
        while (!cursor_advance(cursor, run)) {
            request wanted = {
                .where = IN_SMALL_CELL, .kind = kind, .cursor = index, .bytes = bytes};
            if (!refill(mutator, &wanted)) {
                return NULL;
            }
        }
        if (!cursor->is_zero) {
            zero_run(run);
        }
    }
    return cut(run, cursor->cell_bytes);
}

static char *take_large(gc_mutator *mutator, unsigned kind, size_t bytes) {
    request wanted = {.where = IN_LARGE_CELL, .kind = kind, .bytes = bytes};
    if (bytes > mutator->heap->limit || !refill(mutator, &wanted)) {
        return NULL;
    }
    return memset(wanted.large_cell, 0, size_min(bytes, wanted.dirty_bytes));
}

GC_INLINE char *take_cell(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    if (bytes <= mutator->heap->largest_moving && !type->is_fixed) {
        return take_from_region(mutator, bytes);
    }
    if (bytes <= LARGEST_CELL) {
        return take_small(mutator, type->kind, bytes);
    }
    return take_large(mutator, type->kind, bytes);
}

char *strata_gc_take_cell(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    return take_cell(mutator, type, bytes);
}

GC_OUT_OF_LINE void stress(gc_mutator *mutator) {
    strata_gc_lock_at_safepoint(mutator);
    strata_gc_pause_for(mutator, DEMAND_STRESS);
    strata_os_release(&mutator->heap->lock);
}

GC_OUT_OF_LINE void announce(strata_gc *heap, void *object, size_t bytes) {
    uint32_t number = strata_gc_type_of(object);
    strata_os_acquire(&heap->lock);
    if (heap->types[number].is_watched && !heap_counts(heap)) {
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
    char *cell = mutator->shown.counts ? strata_gc_take_counted_cell(mutator, type, bytes)
                                       : take_cell(mutator, type, bytes);
    if (GC_RARELY(cell == NULL)) {
        return NULL;
    }
    char *object = object_in(cell);
    *header_of(object) = header;
    *(strata_gc_word *)object = length;
    if (GC_RARELY(heap->is_observed || (type->is_watched && !mutator->shown.counts))) {
        announce(heap, object, bytes);
    }
    strata_gc_set(&mutator->shown, slot, (void *)heap_reference(heap, object));
    return object;
}

void *strata_gc_allocate_plainly(gc_mutator *mutator, void *slot, uint32_t header) {
    const gc_type *type = type_in(mutator->heap->types, header);
    if (GC_RARELY(type->bytes == 0)) {
        strata_gc_fatal("strata_gc_allocate: the heap has no such type");
    }
    return allocate(mutator, slot, header, size_round_up(type->bytes, 8), 0);
}

void *strata_gc_allocate_slow(strata_gc_mutator *mutator, void *slot, uint32_t header) {
    if (mutator->counts) {
        return strata_gc_allocate_counted(mutator_from(mutator), slot, header);
    }
    return strata_gc_allocate_plainly(mutator_from(mutator), slot, header);
}

void *strata_gc_allocate_array(strata_gc_mutator *mutator, void *slot, strata_gc_type type,
                               size_t length) {
    const gc_type *array = type_in(mutator_from(mutator)->heap->types, type.header);
    if (GC_RARELY(array->element_bytes == 0)) {
        strata_gc_fatal("strata_gc_allocate_array: the type has no tail");
    }
    size_t tail_bytes = 0;
    if (__builtin_mul_overflow(length, array->element_bytes, &tail_bytes) ||
        tail_bytes > SIZE_MAX / 2) {
        return NULL;
    }
    size_t bytes = size_round_up(array->bytes + tail_bytes, 8);
    return allocate(mutator_from(mutator), slot, type.header, bytes, length);
}

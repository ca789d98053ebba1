/* Freeing at zero, and using the cells again. An object that ends counts down all that it refers
 * to, and those may end in turn. They wait in `dying`, so a long list needs no recursion.
 *
 * release_any is the general case. The rest of the file is its fast path, and allocation's. */
#include "lib/gc/collectors/refcount/counts.h"
#include "lib/gc/verify/quarantine.h"
#include "lib/gc/weak_tables.h"

#include <string.h>

enum { UNCOMMON_ENDINGS = HEADER_FINALIZE | HEADER_WEAKLY_HELD | HEADER_IN_TABLE };

GC_INLINE void list_cell(counted_heap *self, char *object, unsigned cursor, size_t bytes) {
    *header_of(object) = 0;
    *(char **)object = self->free_lists[cursor];
    self->free_lists[cursor] = object;
    self->listed_bytes += bytes;
}

GC_INLINE void unlist_cell(counted_heap *self, char *object, unsigned cursor, size_t bytes) {
    STRATA_ASSERT(*header_of(object) == 0); /* LISTED */
    self->free_lists[cursor] = *(char **)object;
    __builtin_prefetch(self->free_lists[cursor], 1);
    self->listed_bytes = saturating_sub(self->listed_bytes, bytes);
    self->heap.statistics.allocated_bytes += bytes;
}

/* The cell is not used again before the next collection, so a checker sees any use until then. */
static void forbid_cell(counted_heap *self, char *object, size_t cell_bytes) {
    *header_of(object) = 0;
    strata_checker_forbid(object, cell_bytes - STRATA_GC_HEADER_BYTES);
    self->listed_bytes += cell_bytes;
}

static void free_large(counted_heap *self, char *object, size_t cell_bytes) {
    strata_gc *heap = &self->heap;
    heap->taken = saturating_sub(heap->taken, cell_bytes);
    strata_gc_blocks_free_large(&heap->blocks, cell_of(object));
    if (heap->blocks.dirty_count * BLOCK_BYTES > 2 * (self->most_listed + heap->headroom)) {
        strata_gc_blocks_trim(&heap->blocks, self->most_listed + heap->headroom);
    }
}

void strata_gc_free_counted(counted_heap *self, char *object) {
    strata_gc *heap = &self->heap;
    const gc_type *type = heap_type_of(heap, object);
    if (*header_of(object) & HEADER_IN_TABLE) {
        strata_gc_leave_weak_tables(heap, object);
    }
    if (type->description->reclaim != NULL) {
        type->description->reclaim(object, heap->options.context);
    }
    report(heap, STRATA_GC_EVENT_FREE, object, 0);
    const gc_block *block = &heap->blocks.table[block_number(&heap->blocks, object)];
    if (checker_is_present()) {
        forbid_cell(self, object, block->cell_bytes);
    } else if (block->state == BLOCK_SMALL && heap_quarantines(heap)) {
        strata_gc_quarantine(heap, cell_of(object));
    } else if (block->state == BLOCK_SMALL) {
        list_cell(self, object, block->kind * CLASS_COUNT + block->size_class, block->cell_bytes);
    } else {
        free_large(self, object, block->cell_bytes);
    }
}

void strata_gc_enqueue_counted(counted_heap *self, char *object) {
    *header_of(object) &= ~(uintptr_t)HEADER_FINALIZE;
    list_push(&self->heap.queue, (void *)heap_reference(&self->heap, object));
}

/* An object that wants a finalizer lives on in the queue, which counts as one reference. */
GC_OUT_OF_LINE void release_any(counted_heap *self, char *object) {
    STRATA_ASSERT(count_of(object) == 0);
    if (strata_gc_type_of(object) == 0) {
        strata_gc_fatal("a slot was given a reference to an object that had been freed");
    }
    if (*header_of(object) & HEADER_WEAKLY_HELD) {
        strata_gc_clear_weak(self, object);
    }
    if (*header_of(object) & HEADER_FINALIZE) {
        strata_gc_enqueue_counted(self, object);
        strata_gc_count_up(self, heap_reference(&self->heap, object));
        return;
    }
    if (strata_gc_type_of(object) == STRATA_GC_WEAK_TYPE) {
        strata_gc_end_weak(self, (gc_weak *)object);
    }
    strata_gc_visitor visitor = {.slots = strata_gc_count_slots_down, .heap = &self->heap};
    strata_gc_visit_object(&visitor, object);
    strata_gc_free_counted(self, object);
}

/* Most of the heap is free cells: a collection hands them back, and whole blocks with them. */
void strata_gc_consider_shrinking(counted_heap *self) {
    strata_gc *heap = &self->heap;
    if (heap->is_stopping || self->listed_bytes <= self->most_listed) {
        return;
    }
    size_t most = blocks_used_bytes(&heap->blocks) / 4 * 3;
    if (self->listed_bytes <= most) {
        self->most_listed = most;
        return;
    }
    strata_gc_list_reset(&self->dying);
    strata_gc_collect(&heap->mutators->shown);
}

/* The state of a fast loop. */
typedef struct releaser {
    counted_heap *self;
    gc_range_test in_blocks;
    char *next; /* the dying object to end first, which is not in `dying`; or NULL */
} releaser;

GC_INLINE void lose_slot(strata_gc_word *slot, void *context) {
    releaser *fast = context;
    char *object = range_object(&fast->in_blocks, *slot);
    if (object != NULL && count_down(object)) {
        if (fast->next != NULL) {
            list_push(&fast->self->dying, fast->next);
        }
        fast->next = object;
    }
}

/* The bits of a header that say how its object ends. */
GC_INLINE uintptr_t ending_of(const char *object) {
    uintptr_t type_bits = (uintptr_t)STRATA_GC_TYPE_MASK << STRATA_GC_TYPE_SHIFT;
    return *header_of(object) & (type_bits | UNCOMMON_ENDINGS);
}

GC_INLINE char *next_dying(counted_heap *self) {
    return self->dying.count > 0 ? list_pop(&self->dying) : NULL;
}

/* Ends objects while they are like the first, and returns the next that is not, or NULL. Lists and
 * trees die like this, and no step then waits for a type to be looked up. */
GC_INLINE char *release_alike(counted_heap *self, const gc_type *shared_type, char *object) {
    const gc_type type = *shared_type;
    uintptr_t ending = ending_of(object);
    releaser fast = {self, self->in_blocks, NULL};
    do {
        fast.next = NULL;
        each_bitmap_slot(type.slots, object, lose_slot, &fast);
        list_cell(self, object, type.cursor, type.bytes);
        object = fast.next != NULL ? fast.next : next_dying(self);
    } while (object != NULL && ending_of(object) == ending);
    return object;
}

void strata_gc_release(counted_heap *self, char *object) {
    do {
        uintptr_t header = *header_of(object);
        const gc_type *type = type_in(self->heap.types, header);
        if (GC_USUALLY(type->is_common && !(header & UNCOMMON_ENDINGS))) {
            object = release_alike(self, type, object);
        } else {
            release_any(self, object);
            object = next_dying(self);
        }
    } while (object != NULL);
    if (GC_RARELY(self->listed_bytes > self->most_listed)) {
        strata_gc_consider_shrinking(self);
    }
}

char *strata_gc_reuse_counted_cell(gc_mutator *mutator, const gc_type *type, size_t bytes) {
    counted_heap *self = (counted_heap *)mutator->heap;
    if (bytes <= LARGEST_CELL) {
        unsigned cursor = cursor_for(&self->heap.blocks, type->kind, bytes);
        char *object = self->free_lists[cursor];
        if (object != NULL) {
            unlist_cell(self, object, cursor, strata_gc_class_bytes(cursor % CLASS_COUNT));
            return memset(cell_of(object), 0, bytes);
        }
    }
    return NULL;
}

GC_INLINE void zero_cell(char *cell, size_t bytes) {
    typedef uintptr_t pair __attribute__((vector_size(16), aligned(8), may_alias));
    size_t left = bytes;
    do {
        left -= sizeof(pair);
        *(pair *)(cell + left) = (pair){0};
        __asm__("" : "+r"(left)); /* or the compiler turns the loop into a call */
    } while (left >= sizeof(pair));
}

/* As a last call, it spares its caller from saving registers. */
GC_OUT_OF_LINE void *release_and_return(counted_heap *self, char *lost, void *result) {
    strata_gc_release(self, lost);
    return result;
}

void *strata_gc_allocate_counted(gc_mutator *mutator, void *slot, uint32_t header) {
    counted_heap *self = (counted_heap *)mutator->heap;
    const gc_type *type = type_in(self->heap.types, header);
    if (GC_RARELY(!type->is_common)) {
        return strata_gc_allocate_plainly(mutator, slot, header);
    }
    char *object = self->free_lists[type->cursor];
    strata_gc_run *run = &mutator->runs[type->cursor];
    if (GC_USUALLY(object != NULL)) {
        unlist_cell(self, object, type->cursor, type->bytes);
        zero_cell(cell_of(object), type->bytes);
    } else if (run->next != run->end) {
        object = object_in(run->next);
        run->next += mutator->cursors[type->cursor].cell_bytes;
    } else {
        return strata_gc_allocate_plainly(mutator, slot, header);
    }
    *header_of(object) = header | COUNT_ONE;
    char *lost = counted_object(&self->heap, *(strata_gc_word *)slot);
    *(strata_gc_word *)slot = heap_reference(&self->heap, object);
    if (lost != NULL && GC_RARELY(count_down(lost))) {
        return release_and_return(self, lost, object);
    }
    return object;
}

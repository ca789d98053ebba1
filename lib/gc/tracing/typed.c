/* The fast path of marking by type: what the engine of marker.h needs to know of typed objects in
 * the blocks. The stack holds objects, and a candidate is the number of a word of the space. */
#include "lib/gc/base/racy.h"
#include "lib/gc/tracing/helpers.h"
#include "lib/gc/tracing/mark_loop.h"

_Static_assert(64 + LONGEST_SIMPLE_TAIL <= MOST_SIMPLE_SLOTS, "a bitmap and a short tail");

typedef struct typed_loop {
    gc_mark_loop loop;
    gc_range_test in_blocks;
    const gc_block *table;
    gc_row *rows;
    const gc_type *types;
    const gc_type *last_type; /* with a bitmap, of those scanned depth first */
    uint64_t last_slots;
    bool is_shared; /* other threads may be marking, and the program running */
} typed_loop;

GC_INLINE typed_loop loop_for(gc_marking *marking, bool is_shared) {
    gc_marker *marker = &marking->marker;
    const strata_gc *heap = marking->tracer.visitor.heap;
    return (typed_loop){.loop = {.marker = marker, .header_bytes = STRATA_GC_HEADER_BYTES},
                        .in_blocks = range_test(&heap->encoding, heap->blocks.start, marker->bytes),
                        .table = marker->table,
                        .rows = marker->rows,
                        .types = heap->types,
                        .is_shared = is_shared};
}

/* Sets the mark of the cell at `position` in the space, and returns whether it was clear. */
GC_INLINE bool test_and_mark(const typed_loop *self, const gc_block *block, size_t position) {
    uint64_t *marks = self->rows[position >> BLOCK_SHIFT].marks;
    if (self->is_shared) {
        size_t cell = position % BLOCK_BYTES * racy_half_word(&block->reciprocal) >> 32;
        uint64_t bit = bit_at(cell);
        return (__atomic_load_n(&marks[cell / 64], __ATOMIC_RELAXED) & bit) == 0 &&
               (__atomic_fetch_or(&marks[cell / 64], bit, __ATOMIC_RELAXED) & bit) == 0;
    }
    STRATA_ASSERT(block->state == BLOCK_SMALL || block->state == BLOCK_LARGE);
    size_t cell = cell_number(block, (void *)position);
    if (bits_get(marks, cell)) {
        return false;
    }
    bits_set(marks, cell);
    return true;
}

/* As marker_mark, with all that it needs in registers. */
GC_INLINE void mark_candidate(gc_mark_loop *loop, uintptr_t word) {
    typed_loop *self = (typed_loop *)loop;
    size_t position = word * sizeof(strata_gc_word);
    const gc_block *block = &self->table[position >> BLOCK_SHIFT];
    if (!test_and_mark(self, block, position)) {
        return;
    }
    if (block->kind == KIND_PLAIN) {
        loop->marker->plain_bytes += block->cell_bytes;
    } else {
        loop->marker->scanned_bytes += block->cell_bytes;
        if (!loop->is_batched) { /* It may be the item of a list, and so wait its turn. */
            __builtin_prefetch(self->in_blocks.start + position - STRATA_GC_HEADER_BYTES);
        }
        mark_loop_push_if(loop, (uintptr_t)self->in_blocks.start + position, true);
    }
}

GC_INLINE void follow_slot(strata_gc_word *slot, void *context) {
    typed_loop *self = context;
    size_t word = range_word(&self->in_blocks, self->is_shared ? racy_word(slot) : *slot);
    mark_loop_follow(&self->loop, word, word < self->in_blocks.words, mark_candidate);
}

/* Depth first, the next object cannot be found until this one's header and then its type have been
 * loaded. With a branch on the type being the last one, the processor goes ahead without them. */
GC_INLINE bool is_last_type(const typed_loop *self, const gc_type *type) {
    return !self->loop.is_batched && GC_USUALLY(type == self->last_type);
}

GC_INLINE size_t scan(gc_mark_loop *loop, char *object) {
    typed_loop *self = (typed_loop *)loop;
    const gc_type *type =
        type_in(self->types, self->is_shared ? racy_word(header_of(object)) : *header_of(object));
    if (is_last_type(self, type)) {
        each_bitmap_slot(self->last_slots, object, follow_slot, self);
        return 1;
    }
    if (GC_USUALLY(type->shape == SHAPE_BITMAP)) {
        if (!loop->is_batched) {
            self->last_type = type;
            self->last_slots = type->slots;
        }
        each_bitmap_slot(type->slots, object, follow_slot, self);
        return 1;
    }
    if (has_simple_slots(type, object)) {
        return 1 + each_simple_slot(type, object, follow_slot, self) / SLOTS_PER_WORK;
    }
    return 0;
}

GC_INLINE void mark_values(gc_marking *marking, strata_gc_word *values, size_t count,
                           bool is_shared) {
    typed_loop self = loop_for(marking, is_shared);
    for (size_t done = 0; done < count; done += MOST_SIMPLE_SLOTS) {
        void **first = mark_loop_open(&self.loop, MOST_SIMPLE_SLOTS, true);
        for (size_t i = done; i < size_min(count, done + MOST_SIMPLE_SLOTS); i++) {
            follow_slot(&values[i], &self);
        }
        mark_loop_close_batch(&self.loop, first, mark_candidate);
    }
}

void strata_gc_mark_values(gc_marking *marking, strata_gc_word *values, size_t count) {
    if (marking->helpers != NULL) {
        mark_values(marking, values, count, true);
    } else {
        mark_values(marking, values, count, false);
    }
}

GC_INLINE size_t mark_many(gc_marking *marking, size_t budget, bool takes_plain, bool is_shared) {
    typed_loop self = loop_for(marking, is_shared);
    self.in_blocks.takes_plain = takes_plain;
    gc_mark_client client = {NULL, scan, is_shared ? strata_gc_scan_shared : strata_gc_scan_slowly,
                             mark_candidate};
    return mark_loop_run(&self.loop, budget, client);
}

/* The usual case gets a loop that tests for neither of the others. */
size_t strata_gc_mark_many(gc_marking *marking, size_t budget) {
    bool takes_plain = marking->tracer.visitor.heap->options.plain_pointers;
    if (marking->helpers != NULL) {
        return mark_many(marking, budget, takes_plain, true);
    }
    return takes_plain ? mark_many(marking, budget, true, false)
                       : mark_many(marking, budget, false, false);
}

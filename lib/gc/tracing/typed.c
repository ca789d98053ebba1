/* The fast path of marking by type: what the engine of marker.h needs to know of typed objects in
 * the blocks. The stack holds objects, and a candidate is the number of a word of the space. */
#include "lib/gc/tracing/mark_loop.h"
#include "lib/gc/tracing/marking.h"

_Static_assert(64 + LONGEST_SIMPLE_TAIL <= MOST_SIMPLE_SLOTS, "a bitmap and a short tail");

typedef struct typed_loop {
    gc_mark_loop loop;
    gc_range_test in_blocks;
    const gc_block *table;
    gc_row *rows;
    const gc_type *types;
} typed_loop;

GC_INLINE typed_loop loop_for(gc_marking *marking) {
    gc_marker *marker = &marking->marker;
    const strata_gc *heap = marking->tracer.visitor.heap;
    return (typed_loop){.loop = {.marker = marker, .header_bytes = STRATA_GC_HEADER_BYTES},
                        .in_blocks = range_test(&heap->encoding, heap->blocks.start, marker->bytes),
                        .table = marker->table,
                        .rows = marker->rows,
                        .types = heap->types};
}

/* As marker_mark, with all that it needs in registers. */
GC_INLINE void mark_candidate(gc_mark_loop *loop, uintptr_t word) {
    typed_loop *self = (typed_loop *)loop;
    size_t position = word * sizeof(strata_gc_word);
    const gc_block *block = &self->table[position >> BLOCK_SHIFT];
    STRATA_ASSERT(block->state == BLOCK_SMALL || block->state == BLOCK_LARGE);
    size_t cell = cell_number(block, (void *)position);
    uint64_t *marks = self->rows[position >> BLOCK_SHIFT].marks;
    if (bits_get(marks, cell)) {
        return;
    }
    bits_set(marks, cell);
    if (block->kind == KIND_PLAIN) {
        loop->marker->plain_bytes += block->cell_bytes;
    } else {
        loop->marker->scanned_bytes += block->cell_bytes;
        mark_loop_push_if(loop, (uintptr_t)self->in_blocks.start + position, true);
    }
}

GC_INLINE void follow_slot(strata_gc_word *slot, void *context) {
    typed_loop *self = context;
    size_t word = range_word(&self->in_blocks, *slot);
    mark_loop_follow(&self->loop, word, word < self->in_blocks.words, mark_candidate);
}

GC_INLINE size_t scan(gc_mark_loop *loop, char *object) {
    typed_loop *self = (typed_loop *)loop;
    const gc_type *type = type_in(self->types, *header_of(object));
    if (GC_USUALLY(type->shape == SHAPE_BITMAP)) {
        each_bitmap_slot(type, object, follow_slot, self);
        return 1;
    }
    if (has_simple_slots(type, object)) {
        return 1 + each_simple_slot(type, object, follow_slot, self) / SLOTS_PER_WORK;
    }
    return 0;
}

void strata_gc_mark_values(gc_marking *marking, strata_gc_word *values, size_t count) {
    typed_loop self = loop_for(marking);
    for (size_t done = 0; done < count; done += MOST_SIMPLE_SLOTS) {
        void **first = mark_loop_open(&self.loop, MOST_SIMPLE_SLOTS, true);
        for (size_t i = done; i < size_min(count, done + MOST_SIMPLE_SLOTS); i++) {
            follow_slot(&values[i], &self);
        }
        mark_loop_close_batch(&self.loop, first, mark_candidate);
    }
}

size_t strata_gc_mark_many(gc_marking *marking, size_t budget) {
    typed_loop self = loop_for(marking);
    return mark_loop_run(&self.loop, budget,
                         (gc_mark_client){NULL, scan, strata_gc_scan_slowly, mark_candidate});
}

/* The loops in which marking by type spends its time, when it need not be careful. A marked object
 * waits in a short queue while it is fetched, and is scanned when another pushes it out. */
#include "lib/gc/tracing/marking.h"

enum {
    BATCH = 128, /* units of work between checks of the stack's capacity */
    MOST_SLOTS = 64 + LONGEST_SIMPLE_TAIL,
    SLOTS_PER_UNIT = 2,
};

/* A local variable, so that it can stay in registers. */
typedef struct mark_loop {
    gc_range_test in_blocks;
    const gc_block *table;
    gc_row *rows;
    gc_marker *marker;
    void **top; /* of the marker's stack */
    void **queue;
    size_t entered;
    size_t left;
} mark_loop;

GC_INLINE mark_loop open_loop(gc_marking *marking, void **queue, size_t most_marked) {
    gc_marker *marker = &marking->marker;
    const strata_gc *heap = marking->tracer.visitor.heap;
    list_reserve(&marker->stack, most_marked);
    return (mark_loop){.in_blocks = range_test(&heap->encoding, heap->blocks.start, marker->bytes),
                       .table = marker->table,
                       .rows = marker->rows,
                       .marker = marker,
                       .top = marker->stack.items + marker->stack.count,
                       .queue = queue};
}

GC_INLINE void close_loop(mark_loop *loop) {
    while (loop->entered != loop->left) {
        *loop->top++ = loop->queue[--loop->entered % MARKER_QUEUE];
    }
    loop->marker->stack.count = (size_t)(loop->top - loop->marker->stack.items);
}

/* Marks what the value refers to. Returns whether there is now an `object` to scan. */
GC_INLINE bool mark_value(mark_loop *loop, uintptr_t value, char **object) {
    size_t word = range_word(&loop->in_blocks, value);
    if (word >= loop->in_blocks.words) {
        return false;
    }
    size_t number = word / (BLOCK_BYTES / sizeof value);
    const gc_block *block = &loop->table[number];
    size_t cell = cell_number(block, (void *)value);
    if (bits_get(loop->rows[number].marks, cell)) {
        return false;
    }
    bits_set(loop->rows[number].marks, cell);
    if (block->kind == KIND_PLAIN) {
        loop->marker->plain_bytes += block->cell_bytes;
        return false;
    }
    loop->marker->scanned_bytes += block->cell_bytes;
    *object = (char *)loop->marker->start + word * sizeof value;
    return true;
}

GC_INLINE void mark_slot(strata_gc_word *slot, void *context) {
    mark_loop *loop = context;
    char *object = NULL;
    if (!mark_value(loop, *slot, &object)) {
        return;
    }
    __builtin_prefetch(cell_of(object));
    __builtin_prefetch(object + 16);
    if (loop->entered - loop->left == MARKER_QUEUE) {
        *loop->top++ = loop->queue[loop->left++ % MARKER_QUEUE];
    }
    loop->queue[loop->entered++ % MARKER_QUEUE] = object;
}

void strata_gc_mark_values(gc_marking *marking, const strata_gc_word *values, size_t count) {
    for (size_t done = 0; done < count; done += MOST_SLOTS) {
        mark_loop loop = open_loop(marking, NULL, MOST_SLOTS);
        for (size_t i = done; i < size_min(count, done + MOST_SLOTS); i++) {
            char *object = NULL;
            if (mark_value(&loop, values[i], &object)) {
                __builtin_prefetch(cell_of(object));
                *loop.top++ = object;
            }
        }
        close_loop(&loop);
    }
}

/* Takes from `*work` what it does. Stops early at an object that has no simple slots, and returns
 * that. */
static char *scan_batch(gc_marking *marking, ptrdiff_t *work) {
    const gc_type *types = marking->tracer.visitor.heap->types;
    void *queue[MARKER_QUEUE];
    mark_loop loop = open_loop(marking, queue, BATCH * 64 + MOST_SLOTS);
    void **bottom = marking->marker.stack.items;
    ptrdiff_t work_left = *work;
    char *other = NULL;
    for (; work_left > 0; work_left--) {
        char *object = NULL;
        if (loop.top != bottom) {
            object = *--loop.top;
        } else if (GC_USUALLY(loop.entered != loop.left)) {
            object = queue[loop.left++ % MARKER_QUEUE];
        } else {
            break;
        }
        const gc_type *type = type_in(types, *header_of(object));
        if (GC_USUALLY(type->shape == SHAPE_BITMAP)) {
            each_bitmap_slot(type, object, mark_slot, &loop);
        } else if (has_simple_slots(type, object)) {
            size_t length = each_simple_slot(type, object, mark_slot, &loop);
            work_left -= (ptrdiff_t)(length / SLOTS_PER_UNIT);
        } else {
            other = object;
            break;
        }
    }
    close_loop(&loop);
    *work = work_left;
    return other;
}

size_t strata_gc_mark_many(gc_marking *marking, size_t budget) {
    strata_gc_visitor *visitor = &marking->tracer.visitor;
    size_t work = 0;
    while (work < budget && marking->marker.stack.count > 0) {
        ptrdiff_t allowed = (ptrdiff_t)size_min(BATCH, budget - work);
        ptrdiff_t left = allowed;
        char *other = scan_batch(marking, &left);
        work += (size_t)(allowed - left);
        if (other != NULL) {
            size_t work_before = visitor->work;
            strata_gc_visit_object(visitor, other);
            work += 4 + (visitor->work - work_before) / SLOTS_PER_UNIT;
        }
    }
    return work;
}

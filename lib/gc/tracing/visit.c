#include "lib/gc/tracing/visit.h"

enum { PIECE_BYTES = LONGEST_SIMPLE_TAIL * sizeof(strata_gc_word) };
enum { PREFETCH_BYTES = 2048 }; /* up a machine stack, where the older frames usually lie */
enum { MUTATORS_AHEAD = 8 };    /* of the one whose frames are being visited */

static void visit_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    visitor->work += count;
    visitor->slots(visitor, slots, count);
}

/* Neighbouring slots go in one call. */
static void visit_bitmap(strata_gc_visitor *visitor, strata_gc_word *words, uint64_t bitmap) {
    while (bitmap != 0) {
        size_t first = lowest_bit(bitmap);
        uint64_t carried = bitmap + bit_at(first);
        size_t end = carried != 0 ? lowest_bit(carried) : 64;
        visit_slots(visitor, words + first, end - first);
        bitmap &= carried;
    }
}

/* A long array is visited a piece at a time, which bounds a slice of marking and the mark stack.
 * Returns how many of the values to visit now. */
static size_t defer_rest(gc_list *deferred, gc_values values) {
    size_t size = layout_bytes(values.layout);
    if (deferred == NULL || values.count < 2 || values.count * size <= PIECE_BYTES) {
        return values.count;
    }
    size_t now = size_max(1, PIECE_BYTES / size);
    list_push(deferred, (char *)values.start + now * size);
    list_push(deferred, (void *)values.layout);
    list_push(deferred, (void *)(values.count - now));
    return now;
}

/* It recurses as deep as layouts nest, which has nothing to do with the object graph. */
static void visit_layout(strata_gc_visitor *visitor, gc_values values, gc_list *deferred) {
    size_t count = defer_rest(deferred, values);
    const strata_gc_layout *layout = values.layout;
    if (layout == NULL) {
        visit_slots(visitor, values.start, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        char *value = (char *)values.start + i * layout->size;
        visit_bitmap(visitor, (strata_gc_word *)value, layout->slots);
        for (size_t j = 0; j < layout->part_count; j++) {
            const strata_gc_part *part = &layout->parts[j];
            visit_layout(visitor, (gc_values){value + part->offset, part->layout, part->count},
                         deferred);
        }
        if (layout->visit != NULL) {
            layout->visit(value, visitor);
        }
    }
}

void strata_gc_visit(strata_gc_visitor *visitor, void *values, const strata_gc_layout *layout,
                     size_t count) {
    if (layout == NULL) {
        visit_slots(visitor, values, count);
    } else if (layout->slots != 0 || layout->part_count > 0 || layout->visit != NULL) {
        visit_layout(visitor, (gc_values){values, layout, count}, NULL);
    }
}

void strata_gc_visit_object(strata_gc_visitor *visitor, void *object) {
    const gc_type *type = heap_type_of(visitor->heap, object);
    if (type->shape == SHAPE_BITMAP) {
        visit_bitmap(visitor, object, type->slots);
        return;
    }
    const strata_gc_description *description = type->description;
    visit_layout(visitor, (gc_values){object, &description->layout, 1}, visitor->deferred);
    if (type->element_bytes != 0) {
        gc_values tail = {tail_of(type, object), description->tail, tail_length(type, object)};
        visit_layout(visitor, tail, visitor->deferred);
    }
    if (description->flags & STRATA_GC_OWNS_STACK) {
        strata_gc_visit_frames(visitor, stack_of(visitor->heap, object)->top);
    }
}

void strata_gc_visit_deferred(strata_gc_visitor *visitor) {
    gc_values values;
    values.count = (size_t)list_pop(visitor->deferred);
    values.layout = list_pop(visitor->deferred);
    values.start = list_pop(visitor->deferred);
    visit_layout(visitor, values, visitor->deferred);
}

/* Most frames of a deep stack refer to nothing young, and this spares them two calls. */
GC_INLINE bool is_of_no_concern(const strata_gc_visitor *visitor, const strata_gc_frame *frame) {
    if (visitor->only_bytes == 0 || frame->shape % 2 == 0) {
        return false;
    }
    const strata_gc_word *slots = frame->base;
    uintptr_t mask = visitor->heap->encoding.address_mask;
    for (size_t i = 0; i < frame->shape / 2; i++) {
        if ((slots[i] & mask) - visitor->only_start < visitor->only_bytes) {
            return false;
        }
    }
    return true;
}

void strata_gc_visit_frames_above(strata_gc_visitor *visitor, const strata_gc_frame *top,
                                  const strata_gc_frame *bottom) {
    for (const strata_gc_frame *frame = top; frame != bottom; frame = frame->below) {
        __builtin_prefetch((const char *)frame + PREFETCH_BYTES);
        visitor->work += 2;
        if (is_of_no_concern(visitor, frame)) {
            visitor->work += frame->shape / 2;
        } else {
            visit_values(visitor, frame_values(frame));
        }
    }
}

void *strata_gc_visit_address(strata_gc_visitor *visitor, void *object) {
    strata_gc_word slot = heap_reference(visitor->heap, object);
    visitor->slots(visitor, &slot, 1);
    return address_in(&visitor->heap->encoding, slot);
}

void strata_gc_visit_queue(strata_gc_visitor *visitor) {
    strata_gc *heap = visitor->heap;
    if (heap->queue_next < heap->queue.count) {
        strata_gc_visit(visitor, heap->queue.items + heap->queue_next, NULL,
                        heap->queue.count - heap->queue_next);
    }
}

/* Each thread's stack is on a page of its own, so its top frame is slow to come. Returns the next.
 */
static const gc_mutator *prefetch_mutator(const gc_mutator *mutator) {
    if (mutator == NULL) {
        return NULL;
    }
    const char *frame = (const char *)mutator->shown.top;
    if (frame != NULL) {
        __builtin_prefetch(frame - sizeof(strata_gc_frame));
        __builtin_prefetch(frame + sizeof(strata_gc_frame));
    }
    return mutator->next;
}

void strata_gc_visit_roots(strata_gc_visitor *visitor) {
    strata_gc *heap = visitor->heap;
    size_t work_before = visitor->work;
    for (const strata_gc_root *root = heap->roots; root != NULL; root = root->next) {
        visit_values(visitor, frame_values(&root->range));
    }
    const gc_mutator *ahead = heap->mutators;
    for (size_t i = 0; i < MUTATORS_AHEAD; i++) {
        ahead = prefetch_mutator(ahead);
    }
    for (gc_mutator *mutator = heap->mutators; mutator != NULL; mutator = mutator->next) {
        ahead = prefetch_mutator(ahead);
        strata_gc_visit_frames(visitor, mutator->shown.top);
        strata_gc_visit_frames(visitor, mutator->own_top);
        visit_slots(visitor, &mutator->owner, 1);
    }
    strata_gc_visit_queue(visitor);
    heap->root_bytes =
        (visitor->work - work_before) * sizeof(strata_gc_word) + heap->ambiguous_bytes;
}

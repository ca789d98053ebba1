/* An object in the region gets the bit of its header when it is reached, and its other bits when it
 * is scanned, by which time it has been fetched. */
#include "lib/gc/collectors/mark_compact/compactor.h"

typedef struct region_marks {
    char *start;
    size_t bytes;
    uint64_t *live_words;
} region_marks;

GC_INLINE region_marks marks_of(const strata_gc *heap) {
    const compacting_heap *self = (const compacting_heap *)heap;
    return (region_marks){heap->moving_start, heap->moving_bytes, self->live_words};
}

GC_INLINE bool marks_cover(const region_marks *marks, const void *object) {
    return (uintptr_t)object - (uintptr_t)marks->start < marks->bytes;
}

GC_INLINE bool reach(const region_marks *marks, gc_marker *marker, void *object) {
    size_t word = word_number(marks->start, cell_of(object));
    if (bits_get(marks->live_words, word)) {
        return false;
    }
    bits_set(marks->live_words, word);
    list_push(&marker->stack, object);
    return true;
}

GC_INLINE void mark_whole(const region_marks *marks, const gc_type *types, const void *object) {
    if (GC_USUALLY(marks_cover(marks, object))) {
        size_t first = word_number(marks->start, cell_of(object));
        size_t count = object_bytes(type_in(types, *header_of(object)), object) / 8;
        if (GC_USUALLY(first % 64 + count < 64)) {
            marks->live_words[first / 64] |= (bit_at(count) - 1) << first % 64;
        } else {
            bits_fill(marks->live_words, first, first + count, true);
        }
    }
}

static void mark_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    gc_marking *marking = (gc_marking *)visitor;
    region_marks marks = marks_of(visitor->heap);
    for (size_t i = 0; i < count; i++) {
        char *object = address_in(&visitor->heap->encoding, slots[i]);
        if (marker_covers(&marking->marker, object)) {
            strata_gc_marking_reach(marking, object);
        } else if (marks_cover(&marks, object) && reach(&marks, &marking->marker, object)) {
            tracer_note_reached(&marking->tracer, object, object);
        }
    }
}

static void scan_one(gc_marking *marking, void *object) {
    const strata_gc *heap = marking->tracer.visitor.heap;
    region_marks marks = marks_of(heap);
    mark_whole(&marks, heap->types, object);
    strata_gc_visit_object(&marking->tracer.visitor, object);
}

/* The state of the fast loop. It is a local variable, so that it can stay in registers. */
typedef struct fast_state {
    gc_marker marker;
    gc_encoding encoding;
    const gc_type *types;
    gc_marking *marking;
    region_marks marks;
} fast_state;

GC_INLINE void mark_slot(strata_gc_word *slot, void *context) {
    fast_state *state = context;
    char *object = address_in(&state->encoding, *slot);
    if (marks_cover(&state->marks, object)) {
        reach(&state->marks, &state->marker, object);
    } else if (GC_RARELY(marker_covers(&state->marker, object))) {
        marker_mark(&state->marker, object);
    }
}

GC_INLINE size_t scan(gc_marker *marker, void *object, void *context) {
    fast_state *state = context;
    mark_whole(&state->marks, state->types, object);
    const gc_type *type = type_in(state->types, *header_of(object));
    if (GC_USUALLY(has_simple_slots(type, object))) {
        each_simple_slot(type, object, mark_slot, state);
    } else {
        state->marking->marker = *marker;
        strata_gc_visit_object(&state->marking->tracer.visitor, object);
        *marker = state->marking->marker;
    }
    return 1;
}

static size_t scan_many(gc_marking *marking, size_t budget) {
    const strata_gc *heap = marking->tracer.visitor.heap;
    fast_state state = {marking->marker, heap->encoding, heap->types, marking, marks_of(heap)};
    size_t work = marker_drain(&state.marker, budget, scan, &state);
    marking->marker = state.marker;
    return work;
}

static void *survivor(gc_tracer *tracer, void *object) {
    region_marks marks = marks_of(tracer->visitor.heap);
    bool is_marked = marks_cover(&marks, object)
                         ? bits_get(marks.live_words, word_number(marks.start, cell_of(object)))
                         : blocks_is_marked(&tracer->visitor.heap->blocks, object);
    return is_marked ? object : NULL;
}

void strata_gc_mark_to_compact(compacting_heap *self) {
    gc_marking *marking = &self->marking;
    strata_gc_marking_begin(marking, &self->heap);
    marking->tracer.visitor.slots = mark_slots;
    marking->tracer.survivor = survivor;
    marking->scan_one = scan_one;
    marking->scan_many = scan_many;
    strata_gc_trace_roots(&marking->tracer);
    strata_gc_trace_to_end(&marking->tracer);
}

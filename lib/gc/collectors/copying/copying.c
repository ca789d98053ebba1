/* Cheney's collector. Two halves swap roles, and the copies are their own queue, so the order is
 * breadth-first:
 *
 *   the new half   | scanned ... | copied, not scanned ... | free ...
 *                                ^ scan                    ^ free
 *
 * A pinned object stays in whichever half it is in, and the copies flow around it. Large and fixed
 * objects lie in the blocks, and are marked. */
#include "lib/gc/tracing/marking.h"

#define LARGEST_COPIED (64 * GC_KIB)

typedef struct copier {
    gc_marking marking; /* its tracer is the copier's */
    gc_region *from;
    gc_region *to;
    gc_extents copies; /* the last one ends at `free` */
    char *free;
    char *free_end; /* of the part of the gap that may be written */
    char *gap_end;
    size_t scan_extent;
    char *scan;
} copier;

typedef struct copying_heap {
    strata_gc heap;
    copier copier;
} copying_heap;

static strata_gc *heap_of(const copier *self) {
    return self->marking.tracer.visitor.heap;
}

/* Lets `free_end` take in the frame in which the next copy ends, as far as the gap goes. */
static void open_more_of_gap(copier *self, size_t bytes) {
    char *start = self->to->start;
    char *end = self->free + bytes;
    end = align_up(end, end < start + FRAME_BYTES ? REGION_STEP : FRAME_BYTES);
    self->free_end = end < self->gap_end ? end : self->gap_end;
    if (!strata_gc_region_open(self->to, self->free_end)) {
        strata_gc_fatal("no memory is left to copy into");
    }
}

static void open_next_gap(copier *self, size_t bytes) {
    self->copies.items[self->copies.count - 1].end = self->free;
    self->to->next = self->free;
    size_t gap = strata_gc_region_seek(self->to, bytes);
    if (gap == 0) {
        strata_gc_fatal("no address space is left to copy into");
    }
    self->free = self->to->next;
    self->gap_end = self->free + gap;
    strata_gc_extents_add(&self->copies, self->free, self->free);
}

GC_OUT_OF_LINE void make_room(copier *self, size_t bytes) {
    if ((size_t)(self->gap_end - self->free) < bytes) {
        open_next_gap(self, bytes);
    }
    open_more_of_gap(self, bytes);
}

GC_INLINE char *copy_object(copier *self, const gc_type *type, char *object) {
    size_t bytes = object_bytes(type, object);
    if (GC_RARELY((size_t)(self->free_end - self->free) < bytes)) {
        make_room(self, bytes);
    }
    char *copy = object_in(self->free);
    self->free += bytes;
    copy_cell(cell_of(copy), cell_of(object), bytes);
    *header_of(object) = (uintptr_t)copy | HEADER_FORWARDED;
    return copy;
}

/* Besides the old half, what an earlier collection left pinned in the new one is. */
static bool is_condemned(const copier *self, const void *object) {
    return region_holds(self->from, object) ||
           (region_holds(self->to, object) && strata_gc_region_was_kept(self->to, object));
}

static void *survivor(gc_tracer *tracer, void *object) {
    const gc_blocks *blocks = &tracer->visitor.heap->blocks;
    if (blocks_hold(blocks, object)) {
        return blocks_is_marked(blocks, object) ? object : NULL;
    }
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        return forwarded_to(header);
    }
    return (header & HEADER_STAYS) || !is_condemned((copier *)tracer, object) ? object : NULL;
}

GC_OUT_OF_LINE void forward_any(copier *self, strata_gc_word *slot) {
    strata_gc *heap = heap_of(self);
    char *object = heap_object(heap, *slot);
    if (object == NULL) {
        return;
    }
    if (!heap_may_move(heap, object)) {
        strata_gc_marking_reach(&self->marking, object);
        return;
    }
    char *now = survivor(&self->marking.tracer, object);
    if (now == NULL) {
        now = copy_object(self, heap_type_of(heap, object), object);
        tracer_note_reached(&self->marking.tracer, object, now);
    }
    *slot = redirected(&heap->encoding, *slot, now);
}

/* The state of a fast loop. */
typedef struct fast_copier {
    copier *self;
    gc_encoding encoding;
    const gc_type *types;
    uintptr_t from_start;
    size_t from_bytes;
} fast_copier;

GC_INLINE fast_copier fast_copier_for(copier *self) {
    return (fast_copier){self, heap_of(self)->encoding, heap_of(self)->types,
                         (uintptr_t)self->from->start,
                         (size_t)(self->from->end - self->from->start)};
}

GC_INLINE void forward(strata_gc_word *slot, void *context) {
    const fast_copier *fast = context;
    uintptr_t value = *slot;
    char *object = address_in(&fast->encoding, value);
    if ((uintptr_t)object - fast->from_start >= fast->from_bytes) {
        if (GC_RARELY(object != NULL)) {
            forward_any(fast->self, slot);
        }
        return;
    }
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        *slot = redirected(&fast->encoding, value, forwarded_to(header));
    } else if (GC_USUALLY(!(header & HEADER_STAYS))) {
        char *copy = copy_object(fast->self, type_in(fast->types, header), object);
        *slot = redirected(&fast->encoding, value, copy);
    }
}

enum { PREFETCH_WORDS = 32 };

static void forward_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    copier *self = (copier *)visitor;
    if (tracer_is_careful(&self->marking.tracer)) {
        for (size_t i = 0; i < count; i++) {
            forward_any(self, &slots[i]);
        }
        return;
    }
    fast_copier fast = fast_copier_for(self);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_WORDS < count) {
            __builtin_prefetch(
                (void *)((slots[i + PREFETCH_WORDS] & fast.encoding.address_mask) - 8));
        }
        forward(&slots[i], &fast);
    }
}

/* The end of the copies that `scan` is among. It grows while they are the last. */
GC_INLINE char *scan_end(const copier *self) {
    bool is_last = self->scan_extent + 1 == self->copies.count;
    return GC_USUALLY(is_last) ? self->free : self->copies.items[self->scan_extent].end;
}

static void scan_extent(copier *self) {
    gc_tracer *tracer = &self->marking.tracer;
    bool is_careful = tracer_is_careful(tracer);
    fast_copier fast = fast_copier_for(self);
    char *scan = self->scan;
    while (scan < scan_end(self)) {
        char *object = object_in(scan);
        const gc_type *type = type_in(fast.types, *header_of(object));
        scan += object_bytes(type, object);
        if (GC_USUALLY(!is_careful && has_simple_slots(type, object))) {
            each_simple_slot(type, object, forward, &fast);
        } else {
            report(heap_of(self), STRATA_GC_EVENT_SCAN, object, 0);
            strata_gc_visit_object(&tracer->visitor, object);
        }
    }
    self->scan = scan;
}

static void scan_unmoved(gc_tracer *tracer, void *object) {
    report(tracer->visitor.heap, STRATA_GC_EVENT_SCAN, object, 0);
    strata_gc_visit_object(&tracer->visitor, object);
}

static void drain(gc_tracer *tracer) {
    copier *self = (copier *)tracer;
    gc_list *marked = &self->marking.marker.stack;
    for (;;) {
        scan_extent(self);
        if (self->scan_extent + 1 < self->copies.count) {
            self->scan = self->copies.items[++self->scan_extent].start;
        } else if (marked->count > 0) {
            scan_unmoved(tracer, list_pop(marked));
        } else {
            return;
        }
    }
}

static void begin(copier *self, strata_gc *heap) {
    strata_gc_marking_begin(&self->marking, heap);
    self->marking.tracer = (gc_tracer){
        .visitor = {.slots = forward_slots, .heap = heap}, .drain = drain, .survivor = survivor};
    self->from = heap->region;
    self->to = &heap->regions[heap->region == &heap->regions[0]];
    self->free = self->free_end = self->gap_end = self->scan = self->to->start;
    self->scan_extent = 0;
    self->copies.count = 0;
    strata_gc_extents_add(&self->copies, self->free, self->free);
}

static void flip(copier *self, strata_gc *heap) {
    report_phase(heap, STRATA_GC_PHASE_FLIP);
    strata_gc_vacate_regions(heap);
    self->copies.items[self->copies.count - 1].end = self->free;
    for (size_t i = 0; i < self->copies.count; i++) {
        strata_gc_region_keep(self->to, self->copies.items[i].start, self->copies.items[i].end);
    }
    strata_gc_region_order(self->to);
    region_touch(self->to, self->free);
    heap->region = self->to;
}

static void collect(strata_gc *heap, gc_demand demand) {
    copier *self = &((copying_heap *)heap)->copier;
    strata_gc_sweep_before_marking(heap);
    begin(self, heap);
    strata_gc_trace_roots_moving(&self->marking.tracer);
    for (size_t i = 0; i < heap->pinned.count; i++) {
        if (heap_may_move(heap, heap->pinned.items[i])) {
            scan_unmoved(&self->marking.tracer, heap->pinned.items[i]);
        }
    }
    strata_gc_trace_to_end(&self->marking.tracer);
    flip(self, heap);

    const gc_marker *marker = &self->marking.marker;
    size_t moved = self->to->used_bytes;
    heap->room = strata_gc_note_live(heap, moved + self->from->used_bytes + marker->scanned_bytes,
                                     marker->plain_bytes);
    strata_gc_sweep_after_marking(heap, demand);
    strata_gc_note_growth(heap);
    strata_gc_region_trim(self->to, moved + heap->room);
    strata_gc_region_trim(self->from, demand == DEMAND_ALL ? heap->room : moved + heap->room);
}

static bool start(strata_gc *heap) {
    if (!strata_gc_start_regions(heap, 2, LARGEST_COPIED, 2)) {
        return false;
    }
    for (const gc_region *half = heap->regions; half < heap->regions + 2; half++) {
        report_space(heap, "half", half->start, (size_t)(half->end - half->start));
    }
    return true;
}

static void finish(strata_gc *heap) {
    copier *self = &((copying_heap *)heap)->copier;
    strata_gc_marking_finish(&self->marking);
    strata_gc_extents_free(&self->copies);
}

const gc_collector strata_gc_copying = {
    .name = "copying",
    .heap_bytes = sizeof(copying_heap),
    .start = start,
    .finish = finish,
    .collect = collect,
};

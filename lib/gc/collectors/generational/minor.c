/* Copies the nursery's survivors into the blocks, depth first, so that what is linked stays close.
 */
#include "lib/gc/collectors/generational/generational.h"
#include "lib/gc/verify/memcheck.h"

enum { PREFETCH_DISTANCE = 12 };

/* The holder of a remembered slot. Which object it is does not matter: its slots are not loose. */
static char some_old_object;

static strata_gc *heap_of(const promoter *self) {
    return self->tracer.visitor.heap;
}

/* Promotion may take the heap past its limit. It is the next allocation that fails. */
GC_OUT_OF_LINE void refill(promoter *self, unsigned index) {
    gc_blocks *blocks = &heap_of(self)->blocks;
    gc_cursor *cursor = &self->cursors[index];
    while (cursor->live == NULL || !cursor_advance(cursor, &self->runs[index])) {
        strata_gc_blocks_return(blocks, cursor, &self->runs[index]);
        size_t lent = strata_gc_blocks_lend(blocks, cursor, index / CLASS_COUNT,
                                            index % CLASS_COUNT, SIZE_MAX);
        if (lent == 0) {
            strata_gc_fatal("no address space is left to promote into");
        }
        self->promoted_bytes += lent;
    }
    reveal_run(&self->runs[index]);
}

GC_INLINE char *promote(promoter *self, const gc_type *type, char *object) {
    size_t bytes = type->bytes;
    unsigned index = type->cursor;
    if (GC_RARELY(type->element_bytes != 0)) {
        bytes = object_bytes(type, object);
        index = cursor_for(&heap_of(self)->blocks, type->kind, bytes);
    }
    strata_gc_run *run = &self->runs[index];
    if (GC_RARELY(run->next == run->end)) {
        refill(self, index);
    }
    char *copy = object_in(run->next);
    run->next += self->cursors[index].cell_bytes;
    __builtin_prefetch(copy + 512, 1);
    __builtin_prefetch(object - 1024); /* what was allocated together survives together */
    __builtin_prefetch(object + 1024);
    copy_cell(cell_of(copy), cell_of(object), bytes);
    *header_of(object) = (uintptr_t)copy | HEADER_FORWARDED;
    if (type->kind != KIND_PLAIN) {
        list_push(&self->unscanned, copy);
    }
    return copy;
}

/* The slot refers to an object that stays young, so it is still one to remember. */
GC_OUT_OF_LINE void remember_again(promoter *self, strata_gc_word *slot) {
    gc_list *remembered = &((generational_heap *)heap_of(self))->remembered;
    char *holder = self->holder;
    if (holder == NULL) {
        return;
    }
    if (holder == &some_old_object || !heap_type_of(heap_of(self), holder)->has_loose_slots) {
        list_push(remembered, slot);
    } else if (!(*header_of(holder) & HEADER_REMEMBERED)) {
        *header_of(holder) |= HEADER_REMEMBERED;
        list_push(remembered, holder + WHOLE_OBJECT);
    }
}

/* The state of a fast loop. */
typedef struct fast_promoter {
    promoter *self;
    gc_encoding encoding;
    const gc_type *types;
    uintptr_t nursery_start;
    size_t nursery_bytes;
    bool is_careful;
} fast_promoter;

GC_INLINE fast_promoter fast_promoter_for(promoter *self, bool is_careful) {
    const strata_gc *heap = heap_of(self);
    return (fast_promoter){
        self,      heap->encoding, heap->types, (uintptr_t)heap->moving_start, heap->moving_bytes,
        is_careful};
}

GC_INLINE void forward(strata_gc_word *slot, void *context) {
    const fast_promoter *fast = context;
    uintptr_t value = *slot;
    char *object = address_in(&fast->encoding, value);
    if ((uintptr_t)object - fast->nursery_start >= fast->nursery_bytes) {
        return;
    }
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        *slot = redirected(&fast->encoding, value, forwarded_to(header));
    } else if (GC_RARELY(header & HEADER_STAYS)) {
        remember_again(fast->self, slot);
    } else {
        char *copy = promote(fast->self, type_in(fast->types, header), object);
        *slot = redirected(&fast->encoding, value, copy);
        if (GC_RARELY(fast->is_careful)) {
            strata_gc_note_reached(&fast->self->tracer, object, copy);
        }
    }
}

static void forward_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    promoter *self = (promoter *)visitor;
    fast_promoter fast = fast_promoter_for(self, tracer_is_careful(&self->tracer));
    for (size_t i = 0; i < count; i++) {
        forward(&slots[i], &fast);
    }
}

static void drain(gc_tracer *tracer) {
    promoter *self = (promoter *)tracer;
    fast_promoter fast = fast_promoter_for(self, false);
    bool is_careful = tracer_is_careful(tracer);
    while (self->unscanned.count > 0) {
        char *object = list_pop(&self->unscanned);
        const gc_type *type = type_in(fast.types, *header_of(object));
        self->holder = object;
        if (GC_USUALLY(!is_careful && has_simple_slots(type, object))) {
            each_simple_slot(type, object, forward, &fast);
        } else {
            report(heap_of(self), STRATA_GC_EVENT_SCAN, object, 0);
            strata_gc_visit_object(&tracer->visitor, object);
        }
    }
    self->holder = NULL;
}

static void *survivor(gc_tracer *tracer, void *object) {
    if (!heap_may_move(tracer->visitor.heap, object)) {
        return object;
    }
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        return forwarded_to(header);
    }
    return header & HEADER_STAYS ? object : NULL;
}

/* The slot is fetched first, and the object that it refers to once the slot has come. */
GC_INLINE void prefetch_entries(const strata_gc *heap, const gc_list *entries, size_t index) {
    if (index + 2 * (size_t)PREFETCH_DISTANCE < entries->count) {
        __builtin_prefetch(entries->items[index + 2 * (size_t)PREFETCH_DISTANCE]);
        uintptr_t nearer = (uintptr_t)entries->items[index + PREFETCH_DISTANCE] & ~(uintptr_t)7;
        __builtin_prefetch((void *)((*(strata_gc_word *)nearer & heap->encoding.address_mask) - 8));
    }
}

static void visit_remembered(generational_heap *heap) {
    promoter *self = &heap->promoter;
    gc_list entries = heap->remembered;
    heap->remembered = heap->rereading;
    heap->most_remembered = 0;
    fast_promoter fast = fast_promoter_for(self, tracer_is_careful(&self->tracer));
    for (size_t i = 0; i < entries.count; i++) {
        prefetch_entries(&heap->heap, &entries, i);
        char *entry = entries.items[i];
        if (GC_RARELY((uintptr_t)entry & WHOLE_OBJECT)) {
            self->holder = entry - WHOLE_OBJECT;
            *header_of(self->holder) &= ~(uintptr_t)HEADER_REMEMBERED;
            strata_gc_visit_object(&self->tracer.visitor, self->holder);
        } else {
            self->holder = &some_old_object;
            forward((strata_gc_word *)entry, &fast);
        }
        if (self->unscanned.count > 0) {
            drain(&self->tracer);
        }
    }
    self->holder = NULL;
    strata_gc_list_reset(&entries);
    heap->rereading = entries;
}

void strata_gc_walk_born_old(generational_heap *self, strata_gc_walker *each, void *context) {
    const gc_blocks *blocks = &self->heap.blocks;
    for (size_t i = 0; i < self->born_old.count; i += 2) {
        char *cell = self->born_old.items[i];
        const char *end = self->born_old.items[i + 1];
        size_t cell_bytes = blocks->table[block_number(blocks, cell)].cell_bytes;
        for (; cell < end && *(strata_gc_word *)cell != 0; cell += cell_bytes) {
            each(object_in(cell), cell_bytes, context);
        }
    }
}

static void visit_holder(void *object, size_t bytes, void *context) {
    (void)bytes;
    promoter *self = context;
    self->holder = object;
    strata_gc_visit_object(&self->tracer.visitor, object);
    self->holder = NULL;
}

size_t strata_gc_collect_nursery(generational_heap *self) {
    strata_gc *heap = &self->heap;
    promoter *minor = &self->promoter;
    minor->tracer = (gc_tracer){.visitor = {.slots = forward_slots, .heap = heap},
                                .drain = drain,
                                .survivor = survivor,
                                .is_minor = true};
    minor->promoted_bytes = 0;
    strata_gc_trace_roots_moving(&minor->tracer);
    for (size_t i = 0; i < heap->pinned.count; i++) {
        strata_gc_visit_object(&minor->tracer.visitor, heap->pinned.items[i]);
    }
    report_phase(heap, STRATA_GC_PHASE_REMEMBERED);
    visit_remembered(self);
    strata_gc_walk_born_old(self, visit_holder, minor);
    strata_gc_list_reset(&self->born_old);
    strata_gc_trace_to_end(&minor->tracer);

    strata_gc_vacate_regions(heap);
    strata_gc_list_sort(&self->remembered);
    strata_gc_list_reset(&minor->unscanned);
    for (unsigned i = 0; i < CURSOR_COUNT; i++) {
        minor->promoted_bytes -=
            strata_gc_blocks_return(&heap->blocks, &minor->cursors[i], &minor->runs[i]);
    }
    heap->statistics.minor_collections += heap->largest_moving > 0;
    return minor->promoted_bytes;
}

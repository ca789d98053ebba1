/* Cycle collection by trial deletion (Bacon and Rajan, 2001). A cycle can only die when a count
 * falls and stays above zero, which makes that object a candidate. From all candidates at once:
 *
 *     mark grey      put all that they reach on trial, and subtract the references among those
 *     scan black     an object that still has a count is referred to from outside: acquit it and
 *                    all that it reaches, and restore the references that those hold
 *     collect white  the rest are referred to only by each other: free them
 *
 * The paper recurses; here each step has a list. An ephemeron's reference to its value is restored
 * only once both it and its key are acquitted. */
#include "lib/gc/collectors/refcount/counts.h"

enum { PREFETCH_DISTANCE = 8 };

GC_INLINE bool is_on_trial(const void *object) {
    return *header_of(object) & HEADER_ON_TRIAL;
}

GC_INLINE bool is_weak(const void *object) {
    return strata_gc_type_of(object) == STRATA_GC_WEAK_TYPE;
}

GC_INLINE gc_weak *weak_objects_of(const counted_heap *self, const void *key) {
    return GC_RARELY(*header_of(key) & HEADER_WEAKLY_HELD) ? strata_gc_first_weak(self, key) : NULL;
}

/* ---- Mark grey ---- */

GC_INLINE void put_on_trial(counted_heap *self, void *object) {
    if (!is_on_trial(object)) {
        *header_of(object) |= HEADER_ON_TRIAL;
        list_push(&self->on_trial, object);
    }
}

/* An object with no references of its own can be in no cycle, unless through an ephemeron. */
void strata_gc_consider_candidate(counted_heap *self, void *object) {
    uintptr_t header = *header_of(object);
    if (header & HEADER_CANDIDATE) {
        *header_of(object) = header & ~(uintptr_t)HEADER_CANDIDATE;
        if (type_in(self->heap.types, header)->kind != KIND_PLAIN || is_weak(object) ||
            (header & HEADER_WEAKLY_HELD)) {
            report(&self->heap, STRATA_GC_EVENT_TRIAL, object, count_of(object));
            put_on_trial(self, object);
        }
    }
}

GC_INLINE void subtract(strata_gc_word *slot, void *context) {
    counted_heap *self = context;
    char *object = counted_object(&self->heap, *slot);
    if (object != NULL) {
        STRATA_ASSERT(count_of(object) > 0); /* COUNTED: this reference is among them */
        *header_of(object) -= COUNT_ONE;
        report(&self->heap, STRATA_GC_EVENT_TRIAL, object, count_of(object));
        put_on_trial(self, object);
    }
}

static void subtract_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        subtract(&slots[i], visitor->heap);
    }
}

GC_INLINE void subtract_references(counted_heap *self, void *object) {
    const gc_type *type = heap_type_of(&self->heap, object);
    if (GC_USUALLY(has_simple_slots(type, object))) {
        each_simple_slot(type, object, subtract, self);
    } else {
        strata_gc_visit_object(&(strata_gc_visitor){.slots = subtract_slots, .heap = &self->heap},
                               object);
    }
    if (GC_RARELY(is_weak(object))) {
        *header_of(object) |= HEADER_SUBTRACTED;
        subtract(&((gc_weak *)object)->value, self);
    }
    for (gc_weak *weak = weak_objects_of(self, object); weak != NULL; weak = weak->next) {
        put_on_trial(self, weak);
    }
}

/* ---- Scan black ---- */

GC_INLINE void acquit(counted_heap *self, void *object) {
    if (is_on_trial(object)) {
        *header_of(object) &= ~(uintptr_t)HEADER_ON_TRIAL;
        list_push(&self->acquitted, object);
    }
}

GC_INLINE void restore(strata_gc_word *slot, void *context) {
    counted_heap *self = context;
    char *object = counted_object(&self->heap, *slot);
    if (object != NULL) {
        *header_of(object) += COUNT_ONE;
        report(&self->heap, STRATA_GC_EVENT_RESTORE, object, count_of(object));
        acquit(self, object);
    }
}

static void restore_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        restore(&slots[i], visitor->heap);
    }
}

static void restore_value(counted_heap *self, gc_weak *weak) {
    const char *key = counted_object(&self->heap, weak->key);
    if ((*header_of(weak) & HEADER_SUBTRACTED) && !is_on_trial(weak) &&
        (key == NULL || !is_on_trial(key))) {
        *header_of(weak) &= ~(uintptr_t)HEADER_SUBTRACTED;
        restore(&weak->value, self);
    }
}

static void restore_acquitted(counted_heap *self) {
    while (self->acquitted.count > 0) {
        void *object = list_pop(&self->acquitted);
        const gc_type *type = heap_type_of(&self->heap, object);
        if (GC_USUALLY(has_simple_slots(type, object))) {
            each_simple_slot(type, object, restore, self);
        } else {
            strata_gc_visit_object(
                &(strata_gc_visitor){.slots = restore_slots, .heap = &self->heap}, object);
        }
        if (GC_RARELY(is_weak(object))) {
            restore_value(self, object);
        }
        for (gc_weak *weak = weak_objects_of(self, object); weak != NULL; weak = weak->next) {
            restore_value(self, weak);
        }
    }
}

GC_INLINE void *tried_object(const gc_list *on_trial, size_t index) {
    if (index + PREFETCH_DISTANCE < on_trial->count) {
        __builtin_prefetch(header_of(on_trial->items[index + PREFETCH_DISTANCE]));
    }
    return on_trial->items[index];
}

/* Leaves in `on_trial` only those with no count of their own; some may be acquitted later on. */
static void acquit_counted(counted_heap *self) {
    gc_list *on_trial = &self->on_trial;
    size_t kept = 0;
    for (size_t i = 0; i < on_trial->count; i++) {
        void *object = tried_object(on_trial, i);
        if (is_on_trial(object) && count_of(object) > 0) {
            report(&self->heap, STRATA_GC_EVENT_RESTORE, object, count_of(object));
            acquit(self, object);
            restore_acquitted(self);
        } else if (is_on_trial(object)) {
            on_trial->items[kept++] = object;
        }
    }
    on_trial->count = kept;
}

/* ---- Collect white ---- */

/* Clears the weak references to the dead, and then acquits those that want finalizers. */
static void settle_dead(counted_heap *self) {
    gc_list *queue = &self->heap.queue;
    size_t first_queued = queue->count;
    for (size_t i = 0; i < self->on_trial.count; i++) {
        void *object = tried_object(&self->on_trial, i);
        if (is_on_trial(object) && (*header_of(object) & HEADER_WEAKLY_HELD)) {
            strata_gc_clear_weak(self, object);
        }
        if (is_on_trial(object) && (*header_of(object) & HEADER_FINALIZE)) {
            strata_gc_enqueue_counted(self, object);
        }
    }
    for (size_t i = first_queued; i < queue->count; i++) {
        restore((strata_gc_word *)&queue->items[i], self);
    }
    restore_acquitted(self);
}

static size_t free_dead(counted_heap *self) {
    gc_blocks *blocks = &self->heap.blocks;
    size_t freed_bytes = 0;
    for (size_t i = 0; i < self->on_trial.count; i++) {
        void *object = tried_object(&self->on_trial, i);
        if (!is_on_trial(object)) {
            continue;
        }
        if (is_weak(object)) {
            strata_gc_end_weak(self, object);
        }
        freed_bytes += blocks->table[block_number(blocks, object)].cell_bytes;
        blocks_set_marked(blocks, object, false);
        strata_gc_free_counted(self, object);
    }
    return freed_bytes;
}

size_t strata_gc_free_cycles(counted_heap *self) {
    /* The list grows as it is read, until it holds all that the candidates reach. */
    for (size_t i = 0; i < self->on_trial.count; i++) {
        subtract_references(self, tried_object(&self->on_trial, i));
    }
    report_phase(&self->heap, STRATA_GC_PHASE_RESTORE);
    acquit_counted(self);
    report_phase(&self->heap, STRATA_GC_PHASE_WEAK);
    settle_dead(self);
    report_phase(&self->heap, STRATA_GC_PHASE_SWEEP);
    size_t freed_bytes = free_dead(self);
    strata_gc_list_reset(&self->on_trial);
    strata_gc_list_reset(&self->acquitted);
    return freed_bytes;
}

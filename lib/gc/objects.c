/* Calls about single objects: weak references, finalizers, flags and hashes. Other threads may be
 * changing other bits of a header, so each change is atomic. */
#include "lib/gc/roots.h"

#include <string.h>

void *strata_gc_allocate_weak(strata_gc_mutator *mutator, void *slot, const void *key,
                              const void *value) {
    struct {
        const void *key, *value, *weak;
    } held = {key, value, NULL};
    strata_gc *heap = mutator_from(mutator)->heap;
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &held, 3);
    gc_weak *weak = strata_gc_allocate_plainly(mutator_from(mutator), &held.weak,
                                               STRATA_GC_WEAK_TYPE << STRATA_GC_TYPE_SHIFT);
    if (weak != NULL) {
        weak->key = (uintptr_t)held.key;
        weak->value = (uintptr_t)held.value;
        if (heap->collector->adopt_weak != NULL) {
            heap->collector->adopt_weak(heap, weak);
        }
        strata_gc_set(mutator, slot, held.weak);
    }
    strata_gc_pop(mutator, &frame);
    return weak;
}

/* A marking that is under way may not have seen what the client is about to hold. To its barrier
 * that is the same as a reference that is about to be overwritten. */
static void *read_weakly(gc_mutator *mutator, const void *weak, const strata_gc_word *field) {
    const strata_gc *heap = mutator->heap;
    uintptr_t header = __atomic_load_n(header_of(weak), __ATOMIC_RELAXED);
    if (type_in(heap->types, header) != &heap->types[STRATA_GC_WEAK_TYPE]) {
        strata_gc_fatal("the object is not a weak reference");
    }
    if (heap->blocks.born_marked) {
        heap->collector->barrier->before_write(mutator, (void *)weak,
                                               (gc_values){(void *)field, NULL, 1});
    }
    return (void *)*field;
}

void *strata_gc_weak_key(strata_gc_mutator *mutator, const void *weak) {
    return read_weakly(mutator_from(mutator), weak, &((const gc_weak *)weak)->key);
}

void *strata_gc_weak_value(strata_gc_mutator *mutator, const void *weak) {
    return read_weakly(mutator_from(mutator), weak, &((const gc_weak *)weak)->value);
}

void strata_gc_want_finalizer(strata_gc_mutator *mutator, void *object) {
    strata_gc *heap = mutator_from(mutator)->heap;
    uintptr_t header = __atomic_fetch_or(header_of(object), HEADER_FINALIZE, __ATOMIC_RELAXED);
    if (!(header & HEADER_FINALIZE) && heap->collector->traces) {
        strata_os_acquire(&heap->lock);
        list_push(&heap->finalizable.objects, object);
        strata_os_release(&heap->lock);
    }
}

static uintptr_t dequeue(strata_gc *heap) {
    gc_list *queue = &heap->queue;
    if (heap->queue_next == queue->count) {
        return 0;
    }
    void *value = queue->items[heap->queue_next++];
    if (2 * heap->queue_next >= queue->count) {
        queue->count -= heap->queue_next;
        memmove(queue->items, queue->items + heap->queue_next, queue->count * sizeof value);
        heap->queue_next = 0;
    }
    return (uintptr_t)value;
}

void *strata_gc_next_to_finalize(strata_gc_mutator *mutator, void *slot) {
    strata_gc *heap = mutator_from(mutator)->heap;
    strata_os_acquire(&heap->lock);
    uintptr_t value = dequeue(heap);
    strata_os_release(&heap->lock);
    if (value == 0) {
        return NULL;
    }
    strata_gc_set(mutator, slot, (void *)value);
    drop_reference(mutator_from(mutator), value);
    return heap_object(heap, value);
}

void strata_gc_set_flags(void *object, unsigned flags) {
    uintptr_t header = __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
    uintptr_t changes = (header >> STRATA_GC_FLAGS_SHIFT ^ flags) & STRATA_GC_FLAGS_MASK;
    __atomic_fetch_xor(header_of(object), changes << STRATA_GC_FLAGS_SHIFT, __ATOMIC_RELAXED);
}

/* One to one, so no two objects of a tracing heap share a hash until 2^32 have one. */
static uint32_t scramble(uint32_t number) {
    number = (number ^ number >> 16) * 0x9e3779b1U;
    number = (number ^ number >> 15) * 0x2c9277b5U;
    return number ^ number >> 16;
}

uint32_t strata_gc_hash(strata_gc_mutator *mutator, void *object) {
    strata_gc *heap = mutator_from(mutator)->heap;
    if (heap->collector->identify != NULL) {
        return scramble(heap->collector->identify(heap, object));
    }
    uintptr_t header = __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
    while (header >> HEADER_NUMBER_SHIFT == 0) {
        uint32_t hash = scramble(__atomic_add_fetch(&heap->hashes_given, 1, __ATOMIC_RELAXED));
        uintptr_t hashed = header | (uintptr_t)hash << HEADER_NUMBER_SHIFT;
        if (__atomic_compare_exchange_n(header_of(object), &header, hashed, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
            header = hashed;
        }
    }
    return (uint32_t)(header >> HEADER_NUMBER_SHIFT);
}

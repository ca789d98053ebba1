/* Stores that are not inline. Each asks the collector's write barrier, if it has one. */
#include "lib/gc/tracing/visit.h"

#include <string.h>

void strata_gc_store_slow(strata_gc_mutator *mutator, void *object, void *slot, const void *value) {
    mutator_from(mutator)->store(mutator_from(mutator), object, slot, (uintptr_t)value);
}

/* The barrier that a write to the object needs, or NULL. */
static const gc_barrier *barrier_for(const gc_mutator *mutator, const void *object) {
    bool is_quiet = (uintptr_t)object - mutator->shown.quiet_start < mutator->shown.quiet_bytes;
    return is_quiet ? NULL : mutator->heap->collector->barrier;
}

void strata_gc_copy(strata_gc_mutator *mutator, void *object, void *to, const void *from,
                    const strata_gc_layout *layout, size_t count) {
    if (count == 0) {
        return;
    }
    const gc_barrier *barrier = barrier_for(mutator_from(mutator), object);
    gc_values values = {to, layout, count};
    if (barrier != NULL) {
        barrier->before_write(mutator_from(mutator), object, values);
    }
    memmove(to, from, count * layout_bytes(layout));
    if (barrier != NULL) {
        barrier->after_write(mutator_from(mutator), object, values);
    }
}

static void clear_slots(strata_gc_visitor *visitor, strata_gc_word *slots, size_t count) {
    (void)visitor;
    for (size_t i = 0; i < count; i++) {
        slots[i] = 0;
    }
}

/* All is cleared before anything is released, since that may end the object itself. */
static void clear_ranges(gc_mutator *mutator, void *object, const gc_values *ranges, size_t count) {
    const gc_barrier *barrier = barrier_for(mutator, object);
    strata_gc_visitor clearer = {.slots = clear_slots, .heap = mutator->heap};
    for (size_t i = 0; i < count; i++) {
        if (barrier != NULL) {
            barrier->before_write(mutator, object, ranges[i]);
        }
        visit_values(&clearer, ranges[i]);
    }
    if (barrier != NULL) {
        barrier->after_write(mutator, object, (gc_values){0});
    }
}

void strata_gc_clear(strata_gc_mutator *mutator, void *object, void *values,
                     const strata_gc_layout *layout, size_t count) {
    clear_ranges(mutator_from(mutator), object, &(gc_values){values, layout, count}, 1);
}

void strata_gc_clear_object(strata_gc_mutator *mutator, void *object) {
    uintptr_t header = __atomic_load_n(header_of(object), __ATOMIC_RELAXED);
    const gc_type *type = type_in(mutator_from(mutator)->heap->types, header);
    if (type->kind == KIND_PLAIN) {
        return;
    }
    gc_values ranges[2] = {{object, &type->description->layout, 1}};
    if (type->element_bytes != 0) {
        ranges[1] =
            (gc_values){tail_of(type, object), type->description->tail, tail_length(object)};
    }
    clear_ranges(mutator_from(mutator), object, ranges, 2);
}

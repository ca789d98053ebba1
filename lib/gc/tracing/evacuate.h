/* Evacuation, the step that every copying collection is made of (Fenichel and Yochelson; Cheney):
 *
 *     forward(slot):
 *         if the slot refers to an object in from-space:
 *             if the object has no forwarding address, copy it and leave one in its header
 *             make the slot refer to the copy
 *
 * The semispace collector and the nursery share this file. They differ only in where a copy goes,
 * and in how they remember that it has still to be scanned.
 *
 * A pinned object has HEADER_STAYS for the length of the collection, and is left where it is. */
#ifndef LIB_GC_TRACING_EVACUATE_H
#define LIB_GC_TRACING_EVACUATE_H

#include "lib/gc/tracing/tracer.h"

/* A local variable, so that it can stay in registers. */
typedef struct gc_evacuator {
    gc_tracer *tracer;
    gc_encoding encoding;
    const gc_type *types;
    uintptr_t from_start;
    size_t from_bytes;
} gc_evacuator;

GC_INLINE gc_evacuator evacuator_for(gc_tracer *tracer, const gc_bump_space *from) {
    const strata_gc *heap = tracer->visitor.heap;
    return (gc_evacuator){tracer, heap->encoding, heap->types, (uintptr_t)from->start,
                          (size_t)(from->end - from->start)};
}

/* Copies the object into `cell`, and returns the copy. The forwarding address is left before the
 * copy is scanned, so a cycle finds it and stops. */
GC_INLINE char *evacuate_into(char *cell, char *object, size_t bytes) {
    STRATA_ASSERT((*header_of(object) & (HEADER_FORWARDED | HEADER_STAYS)) == 0);
    copy_cell(cell, cell_of(object), bytes);
    *header_of(object) = (uintptr_t)object_in(cell) | HEADER_FORWARDED;
    return object_in(cell);
}

/* Where an object of from-space now lies, or NULL if it has not been reached. */
GC_INLINE char *evacuated_to(void *object) {
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        return forwarded_to(header);
    }
    return header & HEADER_STAYS ? object : NULL;
}

/* Finds a cell for the object, calls evacuate_into, and sees that the copy will be scanned. */
typedef char *gc_copy_function(gc_tracer *tracer, const gc_type *type, char *object);

typedef enum gc_forwarding {
    FORWARD_DONE,    /* the slot refers to the copy, or to nothing */
    FORWARD_PINNED,  /* it refers to an object that stays in from-space */
    FORWARD_OUTSIDE, /* it holds an address that is not in from-space */
} gc_forwarding;

GC_INLINE gc_forwarding forward_slot(const gc_evacuator *evacuator, strata_gc_word *slot,
                                     gc_copy_function *copy) {
    uintptr_t value = *slot;
    char *object = address_in(&evacuator->encoding, value);
    if ((uintptr_t)object - evacuator->from_start >= evacuator->from_bytes) {
        return object != NULL ? FORWARD_OUTSIDE : FORWARD_DONE;
    }
    uintptr_t header = *header_of(object);
    if (header & HEADER_FORWARDED) {
        *slot = redirected(&evacuator->encoding, value, forwarded_to(header));
    } else if (GC_RARELY(header & HEADER_STAYS)) {
        return FORWARD_PINNED;
    } else {
        char *moved = copy(evacuator->tracer, type_in(evacuator->types, header), object);
        *slot = redirected(&evacuator->encoding, value, moved);
    }
    return FORWARD_DONE;
}

#endif

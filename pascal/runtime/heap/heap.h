/* What all heaps share: the faults of pointers, and the ends of lives that files and unique
 * pointers depend on. explicit.h and collected.h each add the same calls for their kind of heap. */
#ifndef PASCAL_RUNTIME_HEAP_HEAP_H
#define PASCAL_RUNTIME_HEAP_HEAP_H

#include "pascal/runtime/core.h"

PAS_FAULT void pas_fault_pointer(pas_at at, pas_pointer pointer);
PAS_FAULT void pas_fault_dispose(pas_at at, pas_pointer pointer);
PAS_FAULT void pas_fault_heap(pas_at at, uint64_t bytes);

int64_t pas_live_objects(void);

/* True inside a collector's hook, where files may be closed but the heap must be left alone. */
extern bool pas_is_abandoning;

/* The place that the running drop actions are blamed on. */
extern pas_at pas_dropping_at;

/* A unique pointer's drop action: ends its object, if that lives, and all that the object owns. */
void pas_release_owned(pas_pointer pointer, const pas_type *type);

/* Runs a drop action for a value that a collector has found dead. It only closes files. */
void pas_abandon(void (*drop)(void *), void *object);

PAS_INLINE uint64_t pas_whole_words(uint64_t bytes) {
    return (bytes + 7) / 8 * 8;
}

/* The bytes of an object, with the word for its weak pointers. */
PAS_INLINE uint64_t pas_object_bytes(const pas_type *type) {
    return type->is_weakly_held ? pas_whole_words(type->bytes) + sizeof(pas_pointer) : type->bytes;
}

PAS_INLINE pas_pointer *pas_weak_word(void *object, const pas_type *type) {
    return (pas_pointer *)((char *)object + pas_whole_words(type->bytes));
}

/* Enough for a type that the program never disposes. */
PAS_INLINE void pas_check_not_nil(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(pointer == NULL)) {
        pas_fault_pointer(at, pointer);
    }
}

PAS_INLINE void pas_drop(pas_at at, void (*drop)(void *), void *object) {
    pas_dropping_at = at;
    drop(object);
}

PAS_INLINE void pas_enter_scope(strata_cleanup *entry, void (*drop)(void *),
                                void (*abandon)(void *), void *object) {
    strata_cleanup_push(&pas_control, entry, drop, abandon, object);
}

PAS_INLINE void pas_leave_scope(pas_at at, void *entry) {
    const strata_cleanup *left = entry;
    strata_cleanup_pop(&pas_control, left);
    pas_drop(at, left->drop, left->object);
}

/* An entry for a variable-length array. */
typedef struct pas_array_cleanup {
    strata_cleanup entry;
    void (*drop_element)(void *);
    char *elements;
    uint64_t bytes, element_bytes;
} pas_array_cleanup;

void pas_enter_array_scope(pas_array_cleanup *entry, void (*drop)(void *), void *elements,
                           int64_t bytes, int64_t element_bytes);

#endif

/* Long strings and dynamic arrays: reference counting, and for strings copy on write. A value is
 * nil, for no elements, or points to this:
 *
 *   | capacity | length | references | elements ... | one or more spare, for a closing null |
 *
 * Writing to a string with more than one reference copies it first. On an explicit heap dropping
 * the last reference frees the block. Under a collector the block is an object that never moves,
 * and the count only decides when to copy: it can be too high, but never too low. A literal lies in
 * the program's constants and is never counted. Elements past the length hold no pointers. */
#ifndef PASCAL_RUNTIME_VALUES_COUNTED_H
#define PASCAL_RUNTIME_VALUES_COUNTED_H

#include "pascal/runtime/heap/heap.h"

/* `long long` is no type of the program's, so a store to an element is known to change none. */
typedef struct pas_counted {
    long long capacity, length, references;
} pas_counted;

/* An element of one byte, for the same reason: to C a plain byte may alias anything. */
typedef struct __attribute__((packed)) pas_item_byte {
    unsigned It : 8;
} pas_item_byte;

enum { PAS_NOT_COUNTED = -1 };

/* An instrumented program defines this, to hear of the bytes that change without an assignment. */
#ifndef PAS_STORED
#define PAS_STORED(address, bytes) ((void)0)
#endif

/* A string whose characters take `width` bytes each. */
#define PAS_LITERAL(width, text)                                                                   \
    ({                                                                                             \
        enum { LENGTH = (sizeof(text) - 1) / (width) };                                            \
        static const struct {                                                                      \
            pas_counted head;                                                                      \
            char characters[(LENGTH + 1) * (width)];                                               \
        } literal = {{LENGTH + 1, LENGTH, PAS_NOT_COUNTED}, text};                                 \
        PAS_STORED(&literal, sizeof literal);                                                      \
        (pas_pointer) & literal;                                                                   \
    })

/* These take over the reference `old`, and give a value with one. Under a collector a new one is
 * left in pas_returned too. Positions count from 0, and are brought within the ends. */
pas_pointer pas_unshare(pas_at at, pas_pointer old, const pas_type *element);
pas_pointer pas_resize(pas_at at, pas_pointer old, const pas_type *element, int64_t length);
pas_pointer pas_ensure_capacity(pas_at at, pas_pointer old, const pas_type *element,
                                int64_t length);
pas_pointer pas_insert_items(pas_at at, pas_pointer old, const pas_type *element, int64_t index,
                             pas_pointer source, int64_t first, int64_t count);
pas_pointer pas_delete_items(pas_at at, pas_pointer old, const pas_type *element, int64_t index,
                             int64_t count);

void pas_end_counted(pas_pointer value, const pas_type *element);
PAS_FAULT void pas_fault_item(pas_at at, int64_t index, int64_t first, int64_t length);
PAS_FAULT void pas_fault_slice(pas_at at, int64_t count, int64_t length);

PAS_INLINE pas_counted *pas_head(pas_pointer value) {
    return (pas_counted *)value;
}

PAS_INLINE void *pas_items(pas_pointer value) {
    return (void *)((uintptr_t)value + sizeof(pas_counted));
}

PAS_INLINE int64_t pas_length(pas_pointer value) {
    return value != NULL ? pas_head(value)->length : 0;
}

PAS_INLINE bool pas_is_shared(pas_pointer value) {
    return PAS_RARELY(value != NULL && pas_head(value)->references != 1);
}

PAS_INLINE void pas_retain(pas_pointer value) {
    if (value != NULL && pas_head(value)->references > 0) {
        pas_head(value)->references++;
        PAS_STORED(&pas_head(value)->references, sizeof(long long));
    }
}

/* A collector's hook may not follow a reference. Inlined at each temporary, this would double the
 * time that a statement on strings takes to compile. */
__attribute__((noinline, unused)) static void pas_drop_reference(pas_pointer value,
                                                                 const pas_type *element) {
    if ((element->handles == NULL || !pas_is_abandoning) && pas_head(value)->references > 0) {
        bool is_last = --pas_head(value)->references == 0;
        PAS_STORED(&pas_head(value)->references, sizeof(long long));
        if (is_last && element->handles == NULL) {
            pas_end_counted(value, element);
        }
    }
}

PAS_INLINE void pas_release(pas_pointer value, const pas_type *element) {
    if (value != NULL) {
        pas_drop_reference(value, element);
    }
}

/* Gives a string that is not shared and has capacity for `added` more characters. */
PAS_INLINE pas_pointer pas_extend(pas_at at, pas_pointer old, const pas_type *element,
                                  int64_t added) {
    const pas_counted *head = pas_head(old);
    if (old != NULL && head->references == 1 && head->length + added < head->capacity) {
        return old;
    }
    return pas_ensure_capacity(at, old, element, pas_length(old) + added);
}

PAS_INLINE bool pas_has_item(int64_t index, int64_t first, pas_pointer value) {
    return value != NULL && (uint64_t)index - (uint64_t)first < (uint64_t)pas_head(value)->length;
}

PAS_INLINE void pas_check_item(pas_at at, int64_t index, int64_t first, pas_pointer value) {
    if (PAS_RARELY(value == NULL)) {
        pas_fault_item(at, index, first, 0);
    }
    if (PAS_RARELY((uint64_t)index - (uint64_t)first >= (uint64_t)pas_head(value)->length)) {
        pas_fault_item(at, index, first, pas_head(value)->length);
    }
}

PAS_INLINE void pas_check_slice(pas_at at, int64_t first, int64_t count, int64_t length) {
    if (PAS_RARELY(count < 0 || first < 0 || first > length - count)) {
        pas_fault_slice(at, count, length);
    }
}

PAS_INLINE void pas_apply_each(void (*action)(void *), void *elements, int64_t bytes,
                               int64_t element_bytes) {
    for (int64_t offset = 0; offset < bytes; offset += element_bytes) {
        action((char *)elements + offset);
    }
}

#endif

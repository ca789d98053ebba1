/* What differs between explicit and collected heaps, for the run time's slow paths. */
#ifndef PASCAL_RUNTIME_HEAP_HEAP_KIND_H
#define PASCAL_RUNTIME_HEAP_HEAP_KIND_H

#include "pascal/runtime/heap/extent.h"

enum { PAS_NO_SITE = UINT32_MAX };

typedef struct pas_heap_kind {
    bool is_collected;
    void (*start)(void);
    void (*report)(void);

    /* Each of these takes a pointer that is not nil. */
    bool (*is_live)(pas_pointer pointer);
    bool (*is_held)(pas_pointer pointer);
    uint32_t (*disposal_site)(pas_pointer pointer);
    void *(*address)(pas_pointer pointer);
    void (*end)(pas_at at, pas_pointer pointer, const pas_type *type);
    /* Lets go of what an ended object points to; may be null. */
    void (*empty)(pas_at at, pas_pointer pointer);

    /* The block of a counted value, which only an explicit heap is asked to free. */
    pas_pointer (*new_counted)(pas_at at, const pas_type *element, int64_t capacity);
    void (*free_counted)(pas_pointer value, const pas_type *element);

    /* For block.c: the block of an object of `bytes` that takes `capacity`, or null; and its end.
     */
    pas_block *(*take_block)(pas_at at, uint64_t capacity, uint64_t bytes);
    void (*give_block)(pas_block *block, uint64_t bytes);
    /* Only a collector knows an object's type. Null for a pointer to no object of its. */
    const pas_type *(*type_of)(pas_pointer pointer);
} pas_heap_kind;

#endif

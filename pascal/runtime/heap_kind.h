/* What differs between explicit and collected heaps, for the run time's slow paths. */
#ifndef PASCAL_RUNTIME_HEAP_KIND_H
#define PASCAL_RUNTIME_HEAP_KIND_H

#include "pascal/runtime/heap.h"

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
} pas_heap_kind;

/* True inside a collector's hook, where files may be closed but the heap must be left alone. */
extern bool pas_is_abandoning;

#endif

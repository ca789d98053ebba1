/* The program's types, as a collector knows them. */
#ifndef PASCAL_RUNTIME_HEAP_COLLECTED_TYPES_H
#define PASCAL_RUNTIME_HEAP_COLLECTED_TYPES_H

#include "pascal/runtime/heap/heap.h"

void pas_define_types(strata_gc *heap);

/* Whether the census hears of each object that is reclaimed, which slows collections. */
bool pas_follows_deaths(void);

/* Whether a pointer of a program with extents is sure to lead to no object from `new`. */
bool pas_is_outside_heap(pas_pointer pointer);

/* The type that `new` made an object with; null for a pointer to anything else. */
const pas_type *pas_object_type(pas_pointer pointer);

static inline uint64_t *pas_site_word(void *object, const pas_type *type) {
    return (uint64_t *)((char *)object + pas_whole_words(pas_object_bytes(type)));
}

#endif

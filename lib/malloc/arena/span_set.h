/* A set of free spans, sorted by size into lists, that finds a close fit in constant time. */
#ifndef LIB_MALLOC_ARENA_SPAN_SET_H
#define LIB_MALLOC_ARENA_SPAN_SET_H

#include "lib/malloc/arena/span.h"

enum { SPAN_SET_LISTS = 512 };

typedef struct {
    uint64_t occupied[SPAN_SET_LISTS / 64];
    span *lists[SPAN_SET_LISTS];
} span_set;

/* A span's size must not change while it is in a set. */
void strata_span_set_add(span_set *set, span *item);
void strata_span_set_remove(span_set *set, span *item);

/* A small span of at least `size` bytes, or NULL. It stays in the set. */
span *strata_span_set_fit(const span_set *set, size_t size);

/* Walks the set from large to small: the span after `item`, or the first for NULL. */
span *strata_span_set_next(const span_set *set, const span *item);

#endif

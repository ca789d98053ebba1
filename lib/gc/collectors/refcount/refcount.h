/* What the shared code calls on a counted heap. */
#ifndef LIB_GC_COLLECTORS_REFCOUNT_REFCOUNT_H
#define LIB_GC_COLLECTORS_REFCOUNT_REFCOUNT_H

#include "lib/gc/heap.h"

/* As strata_gc_allocate. */
void *strata_gc_allocate_counted(gc_mutator *mutator, void *slot, uint32_t header);

/* As strata_gc_take_cell, but a freed cell comes first. */
char *strata_gc_take_counted_cell(gc_mutator *mutator, const gc_type *type, size_t bytes);

/* Ties a new weak object to its key, and counts its value. */
void strata_gc_count_weak(strata_gc *heap, gc_weak *weak);

#endif

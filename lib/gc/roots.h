/* What the rest of the library needs of roots.c, handles.c and pins.c. */
#ifndef LIB_GC_ROOTS_H
#define LIB_GC_ROOTS_H

#include "lib/gc/heap.h"

void strata_gc_free_handles(strata_gc *heap);

/* Sets the heap's list of pinned objects. Those in the blocks count only if `in_blocks`, and then
 * the sweep must be finished. STOPPED. */
void strata_gc_find_pinned(strata_gc *heap, bool in_blocks);

/* For a reference that the library keeps outside any slot. They matter only to a counted heap. */
static inline void hold_reference(gc_mutator *mutator, uintptr_t value) {
    strata_gc_word slot = 0;
    strata_gc_set(&mutator->shown, &slot, (void *)value);
}

static inline void drop_reference(gc_mutator *mutator, uintptr_t value) {
    strata_gc_word slot = value;
    strata_gc_set(&mutator->shown, &slot, NULL);
}

#endif

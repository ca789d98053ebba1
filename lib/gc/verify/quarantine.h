/* Under stress, a freed cell of the blocks is poisoned and not used again for many collections.
 * A reference that a client kept to it then leads to no object, and the next check names its slot.
 * Were the cell used again at once, that reference would pass for one to the new object.
 *
 *   | 0 | poison, and the time | poison ...
 *   ^ cell
 *
 * With its header 0 the cell holds no object (TYPED), though its `live` bit stays set. */
#ifndef LIB_GC_VERIFY_QUARANTINE_H
#define LIB_GC_VERIFY_QUARANTINE_H

#include "lib/gc/heap.h"
#include "lib/os/checker.h"

enum { POISON_BYTE = 0xdb };

/* A memory checker would take the collector's look at the time for a use after free. */
static inline bool heap_quarantines(const strata_gc *heap) {
    return heap->options.stress && !checker_is_present();
}

/* `cell` is a small one. */
void strata_gc_quarantine(const strata_gc *heap, char *cell);

bool strata_gc_is_quarantined(const strata_gc *heap, const char *cell);

/* Just before a sweep: quarantines the small unmarked objects, and marks all cells whose time is
 * not up. If all is to be reclaimed, or the heap does not quarantine, it does nothing. */
void strata_gc_quarantine_dead(strata_gc *heap, gc_demand demand);

#endif

/* Shows a memory checker which parts of a heap hold no object. A pause forbids what it has freed or
 * vacated, and allocation reveals a run at a time, so the inline paths stay as they are. */
#ifndef LIB_GC_VERIFY_MEMCHECK_H
#define LIB_GC_VERIFY_MEMCHECK_H

#include "lib/gc/heap.h"
#include "lib/os/checker.h"

static inline void reveal_run(const strata_gc_run *run) {
    if (checker_is_present()) {
        strata_checker_reveal(run->next, (size_t)(run->end - run->next));
    }
}

/* These three are for when a checker is present. STOPPED. */
void strata_gc_memcheck_before_pause(strata_gc *heap);
void strata_gc_memcheck_after_pause(strata_gc *heap, bool has_marked);
void strata_gc_memcheck_finish(strata_gc *heap);

#endif

/* The state of a semispace collection. cheney.c has the algorithm. */
#ifndef LIB_GC_COLLECTORS_COPYING_COPIER_H
#define LIB_GC_COLLECTORS_COPYING_COPIER_H

#include "lib/gc/tracing/marking.h"

typedef struct copier {
    gc_marking marking; /* of the blocks; its tracer is the copier's */
    gc_bump_space *from;
    gc_bump_space *to;
    char *scan; /* the first copy that has not been scanned */
    char *free; /* where the next copy goes */

    /* Pinned objects cut to-space into gaps. Without any, the copies are one extent. */
    gc_extents copies;  /* the last one ends at `free` */
    size_t scan_extent; /* the one that `scan` is in */
    char *gap_end;
    char *free_end; /* of the part of the gap that is ready to be written */
} copier;

/* ---- to_space.c ---- */

/* Starts `scan` and `free` at the bottom of to-space. */
void strata_gc_open_to_space(copier *self);

/* Makes sure of `bytes` between `free` and `free_end`. */
void strata_gc_extend_to_space(copier *self, size_t bytes);

/* Records the copies as what to-space holds, beside its pinned objects. */
void strata_gc_close_to_space(copier *self);

/* The end of the copies that `scan` is among. It is `free`, unless they lie before a pin. */
GC_INLINE char *scan_end(const copier *self) {
    bool is_last = self->scan_extent + 1 == self->copies.count;
    return GC_USUALLY(is_last) ? self->free : self->copies.items[self->scan_extent].end;
}

/* Moves `scan` on to the copies of the next gap, if there is one. */
static inline bool scan_next_gap(copier *self) {
    if (self->scan_extent + 1 == self->copies.count) {
        return false;
    }
    self->scan = self->copies.items[++self->scan_extent].start;
    return true;
}

#endif

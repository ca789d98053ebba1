/* How large the nursery is, and whether it is used at all. */
#ifndef LIB_GC_COLLECTORS_GENERATIONAL_NURSERY_SIZE_H
#define LIB_GC_COLLECTORS_GENERATIONAL_NURSERY_SIZE_H

#include "lib/gc/base/basics.h"

#define LEAST_NURSERY (256 * GC_KIB)

/* What happened since the minor collection before. */
typedef struct gc_minor_outcome {
    size_t filled; /* bytes of the nursery */
    size_t promoted;
    size_t born_old;
    size_t remembered;    /* entries */
    uint64_t nanoseconds; /* of the processor, so a thread that was kept waiting changes no plan */
    double marked_per_byte; /* what the old space traces in the end for each byte that it gains */
} gc_minor_outcome;

typedef struct gc_nursery_bounds {
    size_t bytes;
    size_t unpromising_bytes;   /* for a nursery that two thirds survive */
    uint64_t usual_nanoseconds; /* for a minor collection like the last */
    uint64_t worst_nanoseconds; /* for one that all objects survive */
    size_t mutator_count;
} gc_nursery_bounds;

typedef struct gc_nursery_plan {
    size_t bytes;    /* to allocate between minor collections */
    double survival; /* the fraction of them that is expected to reach the old space */
    double promoted_per_nanosecond;
    size_t failed;      /* bytes allocated since a minor collection was last worth its cost */
    size_t bypass_left; /* bytes to allocate before the nursery is tried again */
} gc_nursery_plan;

void strata_gc_plan_start(gc_nursery_plan *plan, uint64_t worst_nanoseconds);

void strata_gc_plan_after_minor(gc_nursery_plan *plan, gc_minor_outcome outcome,
                                gc_nursery_bounds bounds);

static inline bool plan_bypasses(const gc_nursery_plan *plan) {
    return plan->bypass_left > 0;
}

#endif

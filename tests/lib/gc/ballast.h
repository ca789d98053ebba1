/* Many lists in a table, which keep being replaced, split and swapped. They bring collections on
 * by themselves, and make a marking last for many slices. */
#ifndef TESTS_LIB_GC_BALLAST_H
#define TESTS_LIB_GC_BALLAST_H

#include "support.h"

typedef struct ballast {
    strata_gc_mutator *mutator;
    uint64_t seed;
    strata_gc_frame frame;
    uintptr_t slots[3];
    long sum; /* of the numbers in all lists */
} ballast;

void ballast_start(ballast *load, strata_gc_mutator *on, uint64_t seed, size_t lists);
void ballast_churn(ballast *load, size_t rounds);

/* Requires that every list is whole. */
void ballast_check(const ballast *load);

void ballast_finish(ballast *load);

#endif

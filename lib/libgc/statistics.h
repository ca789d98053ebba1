/* The counts behind libgc's statistics, in bytes. Cells count as allocated when a cache gets them.
 */
#ifndef LIB_LIBGC_STATISTICS_H
#define LIB_LIBGC_STATISTICS_H

#include "lib/gc/base/table.h"
#include "lib/libgc/marking/mark_bits.h"

/* A gc_table is between a quarter and half full while it grows. */
enum { TABLE_BYTES_PER_KEY = 3 * sizeof(gc_entry) };

typedef struct boehm_accounts {
    size_t allocated; /* since the last collection */
    size_t freed;
    size_t registered; /* what new finalizers and links take outside the heap */
    size_t allocated_before;
    size_t reclaimed; /* by the last collection */
    size_t reclaimed_before;
    boehm_census survivors;
    uint64_t nanoseconds; /* in collections, since the client asked for them to be timed */
} boehm_accounts;

extern boehm_accounts boehm_counts;

/* Closes the accounts of a collection, and logs it if the user wants that. */
void boehm_count_collection(boehm_census survivors, uint64_t nanoseconds);

#endif

/* Brings a growing range into memory a huge page's length at a time, in the cheaper way.
 *
 * A huge page usually costs far less than as many small ones. It costs far more where the system
 * must first compact memory, or get it back from a virtual machine's host. Small pages then serve
 * for a stretch, and the system may join them later. */
#ifndef LIB_GC_BASE_PAGER_H
#define LIB_GC_BASE_PAGER_H

#include "lib/gc/base/basics.h"

enum { PAGER_STRETCH = 32 }; /* steps until the other way is tried again */

/* All zero is a pager that does nothing. */
typedef struct gc_pager {
    char *next;          /* no step has been taken from here on */
    unsigned small_left; /* steps to take with small pages */
    unsigned huge_left;  /* steps to take with huge ones, however dear */
} gc_pager;

/* For a range from strata_gc_reserve. */
gc_pager strata_gc_pager_for(char *start);

/* The memory just below `end` is about to be written. Changes no contents. */
void strata_gc_pager_reach(gc_pager *pager, const char *end);

/* Chooses the next step's pages by what the last step cost. */
void strata_gc_pager_note_cost(gc_pager *pager, uint64_t nanoseconds);

#endif

/* Allocation sites: each distinct call stack that has been sampled, with its totals.
 *
 * LASTING: a site never moves or goes, and is complete before it is listed. So a signal handler can
 *          walk the list with no lock. */
#ifndef LIB_MALLOC_PROFILE_SITES_H
#define LIB_MALLOC_PROFILE_SITES_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_FRAMES = 64 };

/* A sample may stand for a fraction of a block, so blocks are counted in these parts. */
enum { PARTS_PER_BLOCK = 256 };

typedef struct {
    _Atomic uint64_t block_parts;
    _Atomic uint64_t bytes;
} site_total;

typedef struct site {
    struct site *older;
    struct site *next_in_bucket;
    site_total live;
    site_total allocated;
    size_t depth;
    uintptr_t frames[]; /* return addresses, the innermost first */
} site;

/* The site for a stack, made if need be; NULL if memory is short. The caller holds the lock. */
site *strata_site_for(const uintptr_t *frames, size_t depth);

/* The head of the list of all sites. */
const site *strata_newest_site(void);

#endif

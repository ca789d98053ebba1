/* The one policy that decides which memory gets transparent huge pages.
 *
 * A huge page is several times cheaper to fault in than the small pages that it replaces, but one
 * touch makes all of it resident. So every mapping starts with them forbidden, whatever the
 * system's setting, and a FRAME (the aligned 2 MiB that one covers) gets one in two ways.
 *
 * - Its owner is about to fill it, as with pages of small blocks.
 * - It is for larger blocks, and the program has lately touched most of such blocks. That is
 *   a bet. A huge page hides what is touched in it, so now and then a frame is left with small
 *   pages as a SAMPLE. The bets before a sample are settled as far as it proves to be touched.
 *
 * BOUNDED: unsettled bets stay below a fifth of the memory known to be touched, plus a few frames.
 *          That is all that a program can lose, even when it changes its habits.
 *
 * Each owner of address space has a policy of its own, under its own lock. */
#ifndef LIB_OS_HUGE_PAGES_H
#define LIB_OS_HUGE_PAGES_H

#include "lib/os/range.h"

#include <stdbool.h>
#include <stddef.h>

/* Where the system's pages are not of 4 KiB, this is merely a unit of work. */
#define FRAME_BYTES ((size_t)2 << 20)

enum { HUGE_SAMPLES = 8, HUGE_STRETCHES = 32 };

typedef struct {
    address_range range;
    size_t bets;     /* the bytes that were bet just before it */
    double fraction; /* of it that has been seen to be touched */
    size_t counted;  /* what it has added to `dense_bytes` */
} huge_sample;

/* All zero is a policy that has seen nothing. */
typedef struct {
    size_t dense_bytes;
    size_t unsettled_bytes;
    size_t unsampled_bytes; /* of those, the ones since the newest sample */
    size_t sample_count;
    size_t stretch_count;
    huge_sample samples[HUGE_SAMPLES]; /* the oldest first */
    /* Where huge pages are allowed, the oldest first. Each splits a mapping, so they are few. */
    address_range stretches[HUGE_STRETCHES];
} huge_policy;

/* Readies a new writable mapping that is all zero, so that advice leaves it in one piece. */
void strata_huge_prepare(address_range mapping);

/* A heap this small does without huge pages, since half a frame would weigh on it. */
static inline bool huge_is_too_early(const huge_policy *policy) {
    return policy->dense_bytes < 2 * FRAME_BYTES;
}

/* For untouched memory that is about to be filled. Tells whether its whole frames get huge pages.
 */
bool strata_huge_fill(huge_policy *policy, address_range range);

/* For an untouched block of which the program may use any part. `frames` are the frames that it is
 * the first to reach into, if any. */
void strata_huge_offer(huge_policy *policy, address_range block, address_range frames);

/* Comes before a range is moved, or given back with about `resident` bytes in it. Otherwise the
 * system would fill the hole again, to make a huge page. */
void strata_huge_withdraw(huge_policy *policy, address_range range, size_t resident);

#endif

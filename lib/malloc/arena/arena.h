/* The arena: the memory that all heaps share, handed out in spans under one lock.
 *
 * Invariants, true while the lock is free.
 * MERGED:  no two free spans are neighbours.
 * SORTED:  a free span is in `warm` if any of it may be resident, and otherwise in `cold`.
 * COUNTED: `kept` is the sum of `resident` over the free spans. */
#ifndef LIB_MALLOC_ARENA_ARENA_H
#define LIB_MALLOC_ARENA_ARENA_H

#include "lib/malloc/arena/span_set.h"
#include "lib/malloc/lock.h"

/* Sizes are in bytes. */
typedef struct {
    size_t reserved; /* address space, without the mappings */
    size_t taken;    /* in spans that are not free */
    size_t kept;
    size_t mapped; /* in blocks with a mapping of their own */
    size_t parked; /* in mappings that wait to be used again */
    size_t mappings;
    size_t peak; /* of the footprint */
    size_t returned;
} arena_totals;

typedef struct {
    uint64_t time;
    size_t footprint; /* just after it */
    size_t returned;  /* lately, and not wanted again so far */
    size_t regret;    /* grows with what was wanted again */
    size_t stuck;     /* what the system would not take */
} purge_history;

typedef struct {
    strata_os_lock lock;
    arena_totals totals;
    size_t keep_bytes; /* STRATA_MALLOC_KEEP_BYTES */
    purge_history last_purge;
    size_t pins;            /* heaps that forbid unmapping */
    _Atomic bool contended; /* a thread has had to wait to take or give a span */
    huge_policy huge;
    address_range frontier; /* what is left of the frame that filled spans are being cut from */
    span_set warm;
    span_set cold;
} arena;

extern arena strata_arena;

static inline size_t arena_footprint(const arena_totals *totals) {
    return totals->taken + totals->kept + totals->mapped + totals->parked;
}

/* These take the lock. Sizes are whole slices. */

/* A large span, whose bytes past `resident` are zero; NULL on failure. */
span *strata_arena_take(size_t size, size_t alignment);

/* The same, for a caller that will touch every system page of it. Such spans have frames to
 * themselves, so that no sparsely used block shares their huge pages. */
span *strata_arena_take_to_fill(size_t size);

/* The same, but only out of memory that is resident already. */
span *strata_arena_take_resident(size_t size);

/* Takes back a list of spans, linked by `next`. */
void strata_arena_give(span *list);

/* Moves the end of a span that was taken. Fails when what follows is not free. */
bool strata_arena_resize(span *taken, size_t size);

/* While the arena is pinned, none of it is unmapped. */
void strata_arena_pin(bool pinned);

/* These need the lock held. */

/* Enters a free span, whose `resident` is right, in its set and the map, or takes it out. */
void strata_arena_list(span *free_span);
void strata_arena_unlist(span *free_span);

/* Makes the frontier a free span again. */
void strata_arena_close_frontier(void);

#endif

/* A bump space: a range whose objects may move, and in which a new one is made by advancing a
 * pointer. It is a nursery, a semispace, or mark-compact's heap. A collection leaves some extents
 * kept: what survived, and what is pinned. Allocation fills the gaps between them.
 *
 *   start | passed | passed |  gap  | kept |  gap  | kept |   gap ...   | end
 *                           ^ next
 *
 * PARSED: an extent is objects end to end, with perhaps some zero words between them. */
#ifndef LIB_GC_SPACES_BUMP_H
#define LIB_GC_SPACES_BUMP_H

#include "lib/gc/base/list.h"
#include "lib/gc/spaces/pager.h"

#include <strata/gc.h>

/* A bump space gives memory back in steps of this, a multiple of any page size. */
#define BUMP_STEP (64 * GC_KIB)

typedef struct gc_extent {
    char *start;
    char *end;
} gc_extent;

typedef struct gc_extents {
    gc_extent *items;
    size_t count;
    size_t capacity;
} gc_extents;

void strata_gc_extents_add(gc_extents *extents, char *start, char *end);
void strata_gc_extents_free(gc_extents *extents);

typedef struct gc_bump_space {
    char *start;
    char *end;
    char *next;
    gc_extents passed;
    gc_extents kept; /* those before `next_kept` are in `passed` too */
    size_t next_kept;
    size_t used_bytes;    /* in all extents */
    char *resident;       /* above this only pinned objects have taken memory */
    char *highest;        /* and above this, nothing */
    size_t checked_bytes; /* from the start, in which a memory checker may have been told of gaps */
    char *opened;         /* the frames below this are in use, or have been promised to be */
    gc_pager pager;
} gc_bump_space;

static inline bool bump_holds(const gc_bump_space *space, const void *address) {
    return (uintptr_t)address - (uintptr_t)space->start < (size_t)(space->end - space->start);
}

static inline size_t bump_footprint(const gc_bump_space *space) {
    return size_max((size_t)(space->resident - space->start), space->used_bytes);
}

/* Notes that the memory from the start up to `end` has been written. */
static inline void bump_touch(gc_bump_space *space, char *end) {
    space->resident = end > space->resident ? end : space->resident;
    space->highest = end > space->highest ? end : space->highest;
}

void strata_gc_bump_finish(gc_bump_space *space);

/* Readies the memory up to `end` to be written. Fails if the system refuses it. */
bool strata_gc_bump_open(gc_bump_space *space, const char *end);

/* Moves `next` to the first gap of `bytes` or more, and returns its length; 0 if there is none. */
size_t strata_gc_bump_seek(gc_bump_space *space, size_t bytes);

/* Moves `next` on to `address`, or past a kept extent that lies across it. */
void strata_gc_bump_skip_to(gc_bump_space *space, char *address);

/* Sets an empty run to between `least` and `most` bytes, not yet zeroed. Returns how many, or 0. */
size_t strata_gc_bump_lend(gc_bump_space *space, strata_gc_run *run, size_t least, size_t most);

/* Empties the run. What is left of it is used again if nothing was lent after it. */
void strata_gc_bump_return(gc_bump_space *space, strata_gc_run *run);

/* A collection calls reset, then keep for what stays, and then order unless it kept in order. */
void strata_gc_bump_reset(gc_bump_space *space);
void strata_gc_bump_keep(gc_bump_space *space, char *start, char *end);
void strata_gc_bump_order(gc_bump_space *space);

bool strata_gc_bump_was_kept(const gc_bump_space *space, const void *address);

/* Stops the program unless the extents are in order and add up. */
void strata_gc_bump_check(const gc_bump_space *space);

/* Gives back the gaps that lie more than `keep` bytes from the start. */
void strata_gc_bump_trim(gc_bump_space *space, size_t keep);

/* Every extent, in address order. */
static inline size_t bump_extent_count(const gc_bump_space *space) {
    return space->passed.count + space->kept.count - space->next_kept;
}

static inline gc_extent bump_extent(const gc_bump_space *space, size_t index) {
    if (index < space->passed.count) {
        return space->passed.items[index];
    }
    return space->kept.items[space->next_kept + index - space->passed.count];
}

/* Calls `each` for the extent's objects, forwarded ones too. It may overwrite them. */
void strata_gc_extent_walk(const strata_gc *heap, gc_extent extent, strata_gc_walker *each,
                           void *context);

#endif

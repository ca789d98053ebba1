/* A range whose objects may move, and in which new ones are bumped. A collection leaves some
 * extents kept: what survived, and what is pinned. Allocation fills the gaps between them.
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

/* A region gives memory back in steps of this, a multiple of any page size. */
#define REGION_STEP (64 * GC_KIB)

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

typedef struct gc_region {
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
} gc_region;

static inline bool region_holds(const gc_region *region, const void *address) {
    return (uintptr_t)address - (uintptr_t)region->start < (size_t)(region->end - region->start);
}

static inline size_t region_footprint(const gc_region *region) {
    return size_max((size_t)(region->resident - region->start), region->used_bytes);
}

/* Notes that the memory from the start up to `end` has been written. */
static inline void region_touch(gc_region *region, char *end) {
    region->resident = end > region->resident ? end : region->resident;
    region->highest = end > region->highest ? end : region->highest;
}

void strata_gc_region_finish(gc_region *region);

/* Readies the memory up to `end` to be written. Fails if the system refuses it. */
bool strata_gc_region_open(gc_region *region, const char *end);

/* Moves `next` to the first gap of `bytes` or more, and returns its length; 0 if there is none. */
size_t strata_gc_region_seek(gc_region *region, size_t bytes);

/* Sets an empty run to between `least` and `most` bytes, not yet zeroed. Returns how many, or 0. */
size_t strata_gc_region_lend(gc_region *region, strata_gc_run *run, size_t least, size_t most);

/* Empties the run. What is left of it is used again if nothing was lent after it. */
void strata_gc_region_return(gc_region *region, strata_gc_run *run);

/* A collection calls reset, then keep for what stays, and then order unless it kept in order. */
void strata_gc_region_reset(gc_region *region);
void strata_gc_region_keep(gc_region *region, char *start, char *end);
void strata_gc_region_order(gc_region *region);

bool strata_gc_region_was_kept(const gc_region *region, const void *address);

/* Gives back the gaps that lie more than `keep` bytes from the start. */
void strata_gc_region_trim(gc_region *region, size_t keep);

/* Every extent, in address order. */
static inline size_t region_extent_count(const gc_region *region) {
    return region->passed.count + region->kept.count - region->next_kept;
}

static inline gc_extent region_extent(const gc_region *region, size_t index) {
    if (index < region->passed.count) {
        return region->passed.items[index];
    }
    return region->kept.items[region->next_kept + index - region->passed.count];
}

/* Calls `each` for the extent's objects, forwarded ones too. It may overwrite them. */
void strata_gc_extent_walk(const strata_gc *heap, gc_extent extent, strata_gc_walker *each,
                           void *context);

#endif

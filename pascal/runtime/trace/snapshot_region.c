/* Which bytes have a value, for --at. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/trace/snapshot.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static void *regions;
static uint64_t objects_born;

void *pas_snapshot_room(size_t bytes) {
    void *room = calloc(1, bytes + 1);
    if (room == NULL) {
        pas_fail("the system is out of memory");
    }
    return room;
}

/* Regions that overlap are equal, which APART makes a total order. */
static int compare_regions(const void *left, const void *right) {
    const pas_region *one = left;
    const pas_region *other = right;
    if ((uintptr_t)one->start + one->bytes <= (uintptr_t)other->start) {
        return -1;
    }
    return (uintptr_t)other->start + other->bytes <= (uintptr_t)one->start;
}

static pas_region *overlapping(const void *start, uint64_t bytes) {
    pas_region **found =
        tfind(&(pas_region){.start = start, .bytes = bytes}, &regions, compare_regions);
    return found != NULL ? *found : NULL;
}

pas_region *pas_region_at(const void *address) {
    return overlapping(address, 1);
}

static void insert(pas_region *added) {
    for (pas_region *old = NULL; (old = overlapping(added->start, added->bytes)) != NULL;) {
        tdelete(old, &regions, compare_regions);
        free(old);
    }
    if (tsearch(added, &regions, compare_regions) == NULL) {
        pas_fail("the system is out of memory");
    }
}

pas_region *pas_add_region(const void *start, uint64_t bytes) {
    pas_region *added = pas_snapshot_room(sizeof *added + bytes);
    *added = (pas_region){.start = start, .bytes = bytes, .is_set = (bool *)(added + 1)};
    insert(added);
    return added;
}

/* Null unless one region holds all the bytes. */
static bool *flags_of(const void *address, uint64_t bytes) {
    const pas_region *region = pas_region_at(address);
    uint64_t offset = region != NULL ? (uint64_t)((const char *)address - region->start) : 0;
    return region != NULL && bytes <= region->bytes - offset ? region->is_set + offset : NULL;
}

bool pas_is_set(const void *address, uint64_t bytes) {
    const bool *flags = flags_of(address, bytes);
    return flags != NULL && memchr(flags, false, bytes) == NULL;
}

/* A source with no value at all is taken for a constant. */
void pas_snapshot_store(const void *address, uint64_t bytes, const void *source) {
    bool *flags = flags_of(address, bytes);
    const bool *copied = source != NULL ? flags_of(source, bytes) : NULL;
    if (flags != NULL && copied != NULL && memchr(copied, true, bytes) != NULL) {
        memmove(flags, copied, bytes);
    } else if (flags != NULL) {
        memset(flags, true, bytes);
    }
}

void pas_snapshot_unset(const void *address, uint64_t bytes) {
    bool *flags = flags_of(address, bytes);
    if (flags != NULL) {
        memset(flags, false, bytes);
    }
}

void pas_snapshot_array(const void *address, uint64_t bytes) {
    if (bytes > 0) {
        pas_add_region(address, bytes);
    }
}

void pas_snapshot_new(const void *object, int64_t type) {
    uint64_t bytes = (uint64_t)pas_running.program->tables->types[type].bytes;
    pas_region *region = pas_add_region(object, bytes > 0 ? bytes : 1);
    region->type = type;
    region->number = ++objects_born;
}

void pas_snapshot_buffer(const void *block, int64_t element, uint64_t bytes) {
    pas_region *region = pas_add_region(block, bytes > 0 ? bytes : 1);
    region->type = element;
    region->number = ++objects_born;
    region->is_buffer = true;
}

void pas_snapshot_dispose(const void *object) {
    pas_region *region = pas_region_at(object);
    if (region != NULL) {
        region->is_dead = true;
    }
}

void pas_snapshot_move(const void *from, const void *to) {
    pas_region *region = pas_region_at(from);
    if (region != NULL && region->start == from) {
        tdelete(region, &regions, compare_regions);
        region->start = to;
        insert(region);
    }
}

#include "lib/gc/spaces/bump.h"

#include "lib/gc/heap.h"

#include <stdlib.h>

void strata_gc_extents_add(gc_extents *extents, char *start, char *end) {
    if (extents->count == extents->capacity) {
        extents->items =
            strata_gc_array_grown(extents->items, extents->capacity, sizeof(gc_extent));
        extents->capacity = array_next_capacity(extents->capacity);
    }
    extents->items[extents->count++] = (gc_extent){start, end};
}

void strata_gc_extents_free(gc_extents *extents) {
    strata_gc_array_free(extents->items, extents->capacity, sizeof(gc_extent));
    *extents = (gc_extents){0};
}

void strata_gc_bump_finish(gc_bump_space *space) {
    strata_gc_extents_free(&space->passed);
    strata_gc_extents_free(&space->kept);
    strata_os_unreserve(&space->pager.memory, 0);
}

bool strata_gc_bump_open(gc_bump_space *space, const char *end) {
    strata_os_reservation *memory = &space->pager.memory;
    /* The first frame has small pages, so a small heap commits only what it uses. */
    if (end <= space->start + FRAME_BYTES) {
        return strata_os_commit(memory, (size_t)(end - space->start));
    }
    char *frames_end = align_up(end, FRAME_BYTES);
    if (!strata_os_commit(memory, (size_t)(frames_end - space->start))) {
        return false;
    }
    for (; space->opened < frames_end; space->opened += FRAME_BYTES) {
        strata_gc_pager_fill(&space->pager, space->opened);
    }
    return true;
}

size_t strata_gc_bump_seek(gc_bump_space *space, size_t bytes) {
    for (; space->next_kept < space->kept.count; space->next_kept++) {
        gc_extent kept = space->kept.items[space->next_kept];
        if ((size_t)(kept.start - space->next) >= bytes) {
            return (size_t)(kept.start - space->next);
        }
        strata_gc_extents_add(&space->passed, kept.start, kept.end);
        space->next = kept.end;
    }
    size_t left = (size_t)(space->end - space->next);
    return left >= bytes ? left : 0;
}

void strata_gc_bump_skip_to(gc_bump_space *space, char *address) {
    space->next = address;
    while (space->next_kept < space->kept.count &&
           space->kept.items[space->next_kept].start < address) {
        gc_extent kept = space->kept.items[space->next_kept++];
        strata_gc_extents_add(&space->passed, kept.start, kept.end);
        space->next = kept.end > address ? kept.end : address;
    }
}

size_t strata_gc_bump_lend(gc_bump_space *space, strata_gc_run *run, size_t least, size_t most) {
    size_t bytes = size_min(strata_gc_bump_seek(space, least), most);
    if (bytes < least || !strata_gc_bump_open(space, space->next + bytes)) {
        return 0;
    }
    *run = (strata_gc_run){space->next, space->next + bytes};
    strata_gc_extents_add(&space->passed, run->next, run->end);
    space->next = run->end;
    space->used_bytes += bytes;
    bump_touch(space, run->end);
    return bytes;
}

void strata_gc_bump_return(gc_bump_space *space, strata_gc_run *run) {
    if (run->end == space->next) {
        space->used_bytes -= (size_t)(run->end - run->next);
        space->next = run->next;
        space->passed.items[space->passed.count - 1].end = run->next;
    }
    *run = (strata_gc_run){0};
}

void strata_gc_bump_reset(gc_bump_space *space) {
    space->next = space->start;
    space->passed.count = 0;
    space->kept.count = 0;
    space->next_kept = 0;
    space->used_bytes = 0;
}

void strata_gc_bump_keep(gc_bump_space *space, char *start, char *end) {
    if (start < end) {
        strata_gc_extents_add(&space->kept, start, end);
        space->used_bytes += (size_t)(end - start);
        space->highest = end > space->highest ? end : space->highest;
    }
}

static int compare_extents(const void *left, const void *right) {
    const gc_extent *a = left;
    const gc_extent *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void strata_gc_bump_order(gc_bump_space *space) {
    if (space->kept.count > 1) {
        qsort(space->kept.items, space->kept.count, sizeof(gc_extent), compare_extents);
    }
}

static int compare_with_extent(const void *address, const void *item) {
    const gc_extent *extent = item;
    return ((const char *)address >= extent->end) - ((const char *)address < extent->start);
}

bool strata_gc_bump_was_kept(const gc_bump_space *space, const void *address) {
    return space->kept.count > 0 && bsearch(address, space->kept.items, space->kept.count,
                                            sizeof(gc_extent), compare_with_extent) != NULL;
}

void strata_gc_bump_trim(gc_bump_space *space, size_t keep) {
    keep = size_round_up(size_max(keep, (size_t)(space->next - space->start)), BUMP_STEP);
    if (keep >= (size_t)(space->highest - space->start)) {
        return;
    }
    char *from = space->start + keep;
    space->resident = from < space->resident ? from : space->resident;
    if (space->opened > align_up(from, FRAME_BYTES)) {
        space->opened = align_up(from, FRAME_BYTES);
    }
    for (size_t i = space->next_kept; i < space->kept.count; i++) {
        gc_extent kept = space->kept.items[i];
        if (kept.end > from) {
            strata_gc_pager_discard(&space->pager, (address_range){from, kept.start});
            from = kept.end;
        }
    }
    size_t highest = size_round_up((size_t)(space->highest - space->start), FRAME_BYTES);
    strata_gc_pager_discard(&space->pager, (address_range){from, space->start + highest});
    space->highest = from;
}

void strata_gc_extent_walk(const strata_gc *heap, gc_extent extent, strata_gc_walker *each,
                           void *context) {
    char *cell = extent.start;
    while (cell < extent.end) {
        char *object = object_in(cell);
        uintptr_t header = *header_of(object);
        if (header == 0) {
            cell += sizeof header;
            continue;
        }
        const char *whole = header & HEADER_FORWARDED ? forwarded_to(header) : object;
        size_t bytes = object_bytes(heap_type_of(heap, whole), whole);
        each(object, bytes, context);
        cell += bytes;
    }
}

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

void strata_gc_region_finish(gc_region *region) {
    strata_gc_extents_free(&region->passed);
    strata_gc_extents_free(&region->kept);
    strata_os_unreserve(&region->pager.memory, 0);
}

bool strata_gc_region_open(gc_region *region, const char *end) {
    strata_os_reservation *memory = &region->pager.memory;
    /* The first frame has small pages, so a small heap commits only what it uses. */
    if (end <= region->start + FRAME_BYTES) {
        return strata_os_commit(memory, (size_t)(end - region->start));
    }
    char *frames_end = align_up(end, FRAME_BYTES);
    if (!strata_os_commit(memory, (size_t)(frames_end - region->start))) {
        return false;
    }
    for (; region->opened < frames_end; region->opened += FRAME_BYTES) {
        strata_gc_pager_fill(&region->pager, region->opened);
    }
    return true;
}

size_t strata_gc_region_seek(gc_region *region, size_t bytes) {
    for (; region->next_kept < region->kept.count; region->next_kept++) {
        gc_extent kept = region->kept.items[region->next_kept];
        if ((size_t)(kept.start - region->next) >= bytes) {
            return (size_t)(kept.start - region->next);
        }
        strata_gc_extents_add(&region->passed, kept.start, kept.end);
        region->next = kept.end;
    }
    size_t left = (size_t)(region->end - region->next);
    return left >= bytes ? left : 0;
}

size_t strata_gc_region_lend(gc_region *region, strata_gc_run *run, size_t least, size_t most) {
    size_t bytes = size_min(strata_gc_region_seek(region, least), most);
    if (bytes < least || !strata_gc_region_open(region, region->next + bytes)) {
        return 0;
    }
    *run = (strata_gc_run){region->next, region->next + bytes};
    strata_gc_extents_add(&region->passed, run->next, run->end);
    region->next = run->end;
    region->used_bytes += bytes;
    region_touch(region, run->end);
    return bytes;
}

void strata_gc_region_return(gc_region *region, strata_gc_run *run) {
    if (run->end == region->next) {
        region->used_bytes -= (size_t)(run->end - run->next);
        region->next = run->next;
        region->passed.items[region->passed.count - 1].end = run->next;
    }
    *run = (strata_gc_run){0};
}

void strata_gc_region_reset(gc_region *region) {
    region->next = region->start;
    region->passed.count = 0;
    region->kept.count = 0;
    region->next_kept = 0;
    region->used_bytes = 0;
}

void strata_gc_region_keep(gc_region *region, char *start, char *end) {
    if (start < end) {
        strata_gc_extents_add(&region->kept, start, end);
        region->used_bytes += (size_t)(end - start);
        region->highest = end > region->highest ? end : region->highest;
    }
}

static int compare_extents(const void *left, const void *right) {
    const gc_extent *a = left;
    const gc_extent *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void strata_gc_region_order(gc_region *region) {
    if (region->kept.count > 1) {
        qsort(region->kept.items, region->kept.count, sizeof(gc_extent), compare_extents);
    }
}

static int compare_with_extent(const void *address, const void *item) {
    const gc_extent *extent = item;
    return ((const char *)address >= extent->end) - ((const char *)address < extent->start);
}

bool strata_gc_region_was_kept(const gc_region *region, const void *address) {
    return region->kept.count > 0 && bsearch(address, region->kept.items, region->kept.count,
                                             sizeof(gc_extent), compare_with_extent) != NULL;
}

void strata_gc_region_trim(gc_region *region, size_t keep) {
    keep = size_round_up(size_max(keep, (size_t)(region->next - region->start)), REGION_STEP);
    if (keep >= (size_t)(region->highest - region->start)) {
        return;
    }
    char *from = region->start + keep;
    region->resident = from < region->resident ? from : region->resident;
    if (region->opened > align_up(from, FRAME_BYTES)) {
        region->opened = align_up(from, FRAME_BYTES);
    }
    for (size_t i = region->next_kept; i < region->kept.count; i++) {
        gc_extent kept = region->kept.items[i];
        if (kept.end > from) {
            strata_gc_pager_discard(&region->pager, (address_range){from, kept.start});
            from = kept.end;
        }
    }
    size_t highest = size_round_up((size_t)(region->highest - region->start), FRAME_BYTES);
    strata_gc_pager_discard(&region->pager, (address_range){from, region->start + highest});
    region->highest = from;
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

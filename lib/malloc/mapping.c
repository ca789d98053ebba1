/* A mapping is aligned to a page of the system, which may be less than a slice once it has moved.
 * Its size is at least a slice, so no two spans start in the same one. */
#include "lib/malloc/mapping.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/map.h"
#include "lib/malloc/purge.h"
#include "lib/malloc/region.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"

size_t strata_mapping_size(size_t size) {
    size_t unit = size >= 2 * FRAME_BYTES ? FRAME_BYTES : SLICE_BYTES;
    return round_up(size, larger(unit, strata_os_page_size()));
}

static span *describe(char *start, size_t size) {
    if (!strata_span_reserve(1) || !strata_map_cover(start, SLICE_BYTES)) {
        return NULL;
    }
    span *mapping = strata_span_create(start, size);
    mapping->kind = SPAN_MAPPING;
    map_set(start, entry_for(mapping));
    strata_arena.totals.mapped += size;
    strata_arena.totals.mappings++;
    strata_purge_after_growth();
    return mapping;
}

/* Under a limit on address space, the arena may be holding all of it unused. */
static char *obtain(size_t size, size_t alignment) {
    char *start = strata_map_obtain(size, alignment);
    if (start != NULL) {
        return start;
    }
    lock(&strata_arena.lock);
    strata_region_unmap_free();
    unlock(&strata_arena.lock);
    return strata_map_obtain(size, alignment);
}

span *strata_mapping_create(size_t size, size_t alignment) {
    bool huge = size >= FRAME_BYTES;
    char *start = obtain(size, larger(alignment, huge ? FRAME_BYTES : SLICE_BYTES));
    if (start == NULL) {
        return NULL;
    }
    if (huge) {
        strata_region_want_huge(start, size);
    }
    lock(&strata_arena.lock);
    span *mapping = describe(start, size);
    unlock(&strata_arena.lock);
    if (mapping == NULL) {
        strata_os_unmap(start, size);
    }
    return mapping;
}

static void record_move(span *mapping, char *start, size_t size) {
    arena_totals *totals = &strata_arena.totals;
    map_set(mapping->start, 0);
    strata_map_cover(start, 1);
    map_set(start, entry_for(mapping));
    totals->mapped = totals->mapped - mapping->size + size;
    totals->returned += mapping->size - smaller(size, mapping->size);
    mapping->start = start;
    mapping->size = size;
    strata_purge_after_growth();
    strata_purge_after_release();
}

/* The lock is held throughout, so that nobody enters the old address in the map too early. */
bool strata_mapping_resize(span *mapping, size_t size) {
    lock(&strata_arena.lock);
    char *start = NULL;
    if (strata_map_reserve()) {
        start = strata_os_remap(mapping->start, mapping->size, size);
    }
    if (start != NULL) {
        record_move(mapping, start, size);
    }
    unlock(&strata_arena.lock);
    return start != NULL;
}

void strata_mapping_destroy(span *mapping) {
    char *start = mapping->start;
    size_t size = mapping->size;
    lock(&strata_arena.lock);
    map_set(start, 0);
    strata_span_destroy(mapping);
    strata_arena.totals.mapped -= size;
    strata_arena.totals.mappings--;
    strata_arena.totals.returned += size;
    strata_purge_after_release();
    unlock(&strata_arena.lock);
    checker_clear(start, size);
    if (!strata_os_unmap(start, size)) {
        strata_os_discard(start, size);
    }
}

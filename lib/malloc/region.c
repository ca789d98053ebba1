#include "lib/malloc/region.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/environment.h"
#include "lib/malloc/map.h"
#include "lib/malloc/residency.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/resident.h"

/* The first regions are plain: they have no huge pages. So a program that is small, or touches
 * little of what it allocates, never pays for one. */
#define FIRST_REGION_BYTES (4 * MIB)
#define MAX_PLAIN_BYTES (64 * MIB)
#define MIN_REGION_BYTES (256 * MIB)
#define MAX_REGION_BYTES (1024 * MIB)

/* The newest region, if it is plain. The arena's lock guards it. */
static struct {
    char *start;
    size_t size;
} plain_region;

static bool should_be_plain(size_t needed) {
    size_t reserved = strata_arena.totals.reserved;
    if (reserved == 0) {
        return needed <= FIRST_REGION_BYTES;
    }
    if (needed > FRAME_BYTES || reserved >= MAX_PLAIN_BYTES || plain_region.size == 0) {
        return false;
    }
    size_t touched = strata_os_resident_bytes(plain_region.start, plain_region.size);
    return touched < plain_region.size / 8 * 5;
}

/* Large regions let free spans merge. Under a limit, stacks and other mappings need their share. */
static size_t preferred_size(bool plain) {
    size_t reserved = strata_arena.totals.reserved;
    size_t size = clamp(reserved, plain ? FIRST_REGION_BYTES : MIN_REGION_BYTES, MAX_REGION_BYTES);
    return round_up(smaller(size, strata_os_address_limit() / 64), FRAME_BYTES);
}

void strata_region_want_huge(void *start, size_t size) {
    strata_os_advise_huge(start, size, !strata_huge_pages_refused);
}

static span *map_exactly(size_t size, bool plain) {
    char *start = strata_span_reserve(1) ? strata_map_obtain(size, FRAME_BYTES) : NULL;
    if (start == NULL) {
        return NULL;
    }
    if (!strata_map_cover(start, size)) {
        strata_os_unmap(start, size);
        return NULL;
    }
    strata_arena.totals.reserved += size;
    strata_os_advise_huge(start, size, !plain && !strata_huge_pages_refused);
    plain_region.start = start;
    plain_region.size = plain ? size : 0;
    return strata_span_create(start, size);
}

span *strata_region_map(size_t size) {
    size_t needed = round_up(size, FRAME_BYTES);
    bool plain = should_be_plain(needed);
    size_t wanted = larger(needed, preferred_size(plain));
    span *region = map_exactly(wanted, plain);
    while (region == NULL && wanted > needed) {
        wanted = larger(needed, round_down(wanted / 4, FRAME_BYTES));
        region = map_exactly(wanted, plain);
    }
    return region;
}

static void list_remainder(char *start, const char *end) {
    if (start < end) {
        span *remainder = strata_span_create(start, (size_t)(end - start));
        remainder->resident = strata_residency_of(start, remainder->size).bytes;
        strata_arena_list(remainder);
    }
}

static void unmap_frames_of(span *free_span) {
    char *start = free_span->start;
    char *end = span_end(free_span);
    char *first = (char *)round_up((uintptr_t)start, FRAME_BYTES);
    char *last = (char *)round_down((uintptr_t)end, FRAME_BYTES);
    /* The span's own descriptor serves for one remainder. */
    bool two_remainders = start < first && last < end;
    if (first >= last || (two_remainders && !strata_span_reserve(1))) {
        return;
    }
    size_t size = (size_t)(last - first);
    checker_clear(first, size);
    if (!strata_os_unmap(first, size)) {
        return;
    }
    strata_arena_unlist(free_span);
    strata_span_destroy(free_span);
    strata_arena.totals.reserved -= size;
    strata_arena.totals.returned += strata_residency_of(first, size).bytes;
    strata_residency_mark(first, size, false);
    list_remainder(start, first);
    list_remainder(last, end);
}

static void unmap_frames_in(span_set *set) {
    span *item = strata_span_set_next(set, NULL);
    while (item != NULL && item->size >= FRAME_BYTES) {
        span *next = strata_span_set_next(set, item);
        unmap_frames_of(item);
        item = next;
    }
}

void strata_region_unmap_free(void) {
    if (strata_arena.pins == 0) {
        unmap_frames_in(&strata_arena.warm);
        unmap_frames_in(&strata_arena.cold);
    }
}

/* A mapping is aligned to a page of the system, which may be less than a slice once it has moved.
 * Its size is at least a slice, so no two spans start in the same one. */
#include "lib/malloc/arena/mapping.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/map.h"
#include "lib/malloc/arena/purge.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/resident.h"

/* Linux allows a process 65,530 by default, and each thread needs two. */
enum { MOST_MAPPINGS = 4096 };

/* A loop is this many requests in a row, each for about the size that was freed just before. */
enum { LOOP_ROUNDS = 4, MOST_PARKED = 4 };
#define LOOP_NANOSECONDS UINT64_C(100000000)
#define MOST_PARKED_BYTES (512 * MIB)

/* A dense block of this size that grows will be filled. If not, it wastes a small fraction. */
#define TRUSTED_BYTES (4 * FRAME_BYTES)

/* The arena's lock guards these. */
static struct {
    size_t size;
    uint64_t time;
    bool was_dense;
} last_freed;
static unsigned rounds;
static span *parked;

size_t strata_mapping_size(size_t size) {
    size_t unit = size >= 2 * FRAME_BYTES ? FRAME_BYTES : SLICE_BYTES;
    return round_up(size, larger(unit, strata_os_page_size()));
}

static address_range range_of(const span *mapping) {
    return (address_range){mapping->start, span_end(mapping)};
}

static bool serves(size_t held, size_t wanted) {
    return held >= wanted && held <= wanted + wanted / 4;
}

static void unmap(char *start, size_t size) {
    checker_clear(start, size);
    if (!strata_os_unmap(start, size)) {
        strata_os_discard(start, size);
    }
}

/* ---- With the arena's lock ---- */

static void forget(span *mapping, bool is_dense) {
    strata_huge_withdraw(&strata_arena.huge, range_of(mapping), is_dense ? mapping->size : 0);
    strata_arena.totals.returned += mapping->size;
    map_set(mapping->start, 0);
    strata_span_destroy(mapping);
}

void strata_mapping_drop_parked(void) {
    while (parked != NULL) {
        span *mapping = parked;
        address_range range = range_of(mapping);
        parked = mapping->next;
        forget(mapping, last_freed.was_dense);
        unmap(range.start, range_size(range));
    }
    strata_arena.totals.parked = 0;
}

static bool is_recent(void) {
    return strata_os_nanoseconds() - last_freed.time < LOOP_NANOSECONDS;
}

void strata_mapping_expire_parked(void) {
    if (parked != NULL && !is_recent()) {
        strata_mapping_drop_parked();
    }
}

static bool park(span *mapping) {
    size_t count = 0;
    for (const span *each = parked; each != NULL; each = each->next) {
        count++;
    }
    if (rounds < LOOP_ROUNDS || count == MOST_PARKED || checker_is_present() ||
        strata_arena.totals.parked + mapping->size > MOST_PARKED_BYTES) {
        return false;
    }
    mapping->kind = SPAN_SPARE;
    span_set_owner(mapping, NULL);
    span_list_push(&parked, mapping);
    strata_arena.totals.parked += mapping->size;
    return true;
}

static span *count_in_use(span *mapping) {
    mapping->kind = SPAN_MAPPING;
    strata_arena.totals.mapped += mapping->size;
    strata_arena.totals.mappings++;
    strata_purge_after_growth();
    return mapping;
}

static span *unpark(size_t size, size_t alignment) {
    for (span *mapping = parked; mapping != NULL; mapping = mapping->next) {
        if (serves(mapping->size, size) && (uintptr_t)mapping->start % alignment == 0) {
            span_list_remove(&parked, mapping);
            strata_arena.totals.parked -= mapping->size;
            mapping->resident = mapping->size;
            return count_in_use(mapping);
        }
    }
    strata_mapping_drop_parked();
    return NULL;
}

/* Decides on huge pages for a mapping that is untouched from `start` on. */
static void advise(const span *mapping, char *start, size_t filled) {
    char *middle = start + smaller(filled, (size_t)(span_end(mapping) - start));
    strata_huge_fill(&strata_arena.huge, (address_range){start, middle});
    address_range frames = {align_up(middle, FRAME_BYTES),
                            align_down(span_end(mapping), FRAME_BYTES)};
    strata_huge_offer(&strata_arena.huge, (address_range){middle, span_end(mapping)}, frames);
}

static span *describe(char *start, size_t size, size_t filled) {
    if (!strata_span_reserve(1) || !strata_map_cover(start, SLICE_BYTES)) {
        return NULL;
    }
    span *mapping = strata_span_create(start, size);
    map_set(start, entry_for(mapping));
    advise(mapping, start, filled);
    return count_in_use(mapping);
}

/* Notes a request, and tells whether it repeats one whose block was filled. */
static bool repeats_dense_block(size_t size) {
    bool repeats =
        serves(larger(last_freed.size, size), smaller(last_freed.size, size)) && is_recent();
    rounds = repeats ? (unsigned)smaller(rounds + 1, LOOP_ROUNDS) : 0;
    bool is_dense = repeats && last_freed.was_dense;
    last_freed.was_dense = is_dense && parked != NULL; /* One block vouches for one other. */
    return is_dense;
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

/* ---- Without it ---- */

span *strata_mapping_create(size_t size, size_t alignment, size_t filled) {
    lock(&strata_arena.lock);
    filled = repeats_dense_block(size) ? size : filled;
    span *mapping = unpark(size, alignment);
    bool may_map = strata_arena.totals.mappings < MOST_MAPPINGS;
    unlock(&strata_arena.lock);
    if (mapping != NULL || !may_map) {
        return mapping;
    }
    alignment = larger(alignment, size >= FRAME_BYTES ? FRAME_BYTES : SLICE_BYTES);
    char *start = strata_map_obtain(size, alignment);
    if (start == NULL) {
        return NULL;
    }
    strata_huge_prepare((address_range){start, start + size});
    lock(&strata_arena.lock);
    mapping = describe(start, size, filled);
    unlock(&strata_arena.lock);
    if (mapping == NULL) {
        strata_os_unmap(start, size);
    }
    return mapping;
}

/* The lock is held throughout, so that nobody enters the old address in the map too early. */
bool strata_mapping_resize(span *mapping, size_t size) {
    size_t old_size = mapping->size;
    /* The last frame may be there only because sizes are rounded. */
    bool is_trusted =
        size > old_size && old_size >= TRUSTED_BYTES &&
        strata_os_is_dense((address_range){mapping->start, span_end(mapping) - FRAME_BYTES});
    lock(&strata_arena.lock);
    char *start = NULL;
    if (strata_map_reserve()) {
        /* Only a mapping that has the same advice throughout can be moved. */
        strata_huge_withdraw(&strata_arena.huge, range_of(mapping),
                             old_size - smaller(size, old_size));
        start = strata_os_remap(mapping->start, old_size, size);
    }
    if (start != NULL) {
        record_move(mapping, start, size);
    }
    if (start != NULL && size > old_size) {
        advise(mapping, start + old_size, is_trusted ? old_size : 0);
    }
    unlock(&strata_arena.lock);
    return start != NULL;
}

void strata_mapping_destroy(span *mapping) {
    char *start = mapping->start;
    size_t size = mapping->size;
    bool is_dense = strata_os_is_dense(range_of(mapping));
    lock(&strata_arena.lock);
    strata_arena.totals.mapped -= size;
    strata_arena.totals.mappings--;
    strata_purge_after_release();
    last_freed.size = size;
    last_freed.time = strata_os_nanoseconds();
    last_freed.was_dense = is_dense;
    bool is_parked = park(mapping);
    if (!is_parked) {
        forget(mapping, is_dense);
    } else if (is_dense) {
        strata_os_abandon(start, size);
    }
    unlock(&strata_arena.lock);
    if (!is_parked) {
        unmap(start, size);
    }
}

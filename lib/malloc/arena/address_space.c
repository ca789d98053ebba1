/* The arena grows through one reservation at a time, committing it from the front. */
#include "lib/malloc/arena/address_space.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/map.h"
#include "lib/malloc/arena/residency.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/reserve.h"

/* mlockall weighs even reserved addresses against the limit on locked memory. */
#define FIRST_RESERVATION_BYTES (16 * MIB)
#define MAX_RESERVATION_BYTES (1024 * MIB)

/* The newest reservation, and how much of it the arena has been given. */
static strata_os_reservation reservation;
static size_t given_bytes;

static void close_reservation(void) {
    strata_os_unreserve(&reservation, given_bytes);
    given_bytes = 0;
}

/* Large reservations let free spans merge. Under a limit, stacks and other mappings need some too.
 */
static size_t preferred_size(void) {
    size_t size =
        strata_arena.totals.reserved == 0 ? FIRST_RESERVATION_BYTES : MAX_RESERVATION_BYTES;
    return round_up(smaller(size, strata_os_address_limit() / 64), FRAME_BYTES);
}

static bool open_reservation(size_t needed) {
    close_reservation();
    size_t wanted = larger(needed, preferred_size());
    while (!strata_os_reserve(&reservation, wanted, FRAME_BYTES)) {
        if (wanted == needed) {
            return false;
        }
        wanted = larger(needed, round_down(wanted / 4, FRAME_BYTES));
    }
    return true;
}

static span *extend_reservation(size_t size) {
    char *start = reservation.start + given_bytes;
    if (!strata_span_reserve(1) || !strata_os_commit(&reservation, given_bytes + size) ||
        !strata_map_cover(start, size)) {
        return NULL;
    }
    if (given_bytes == 0) {
        strata_huge_prepare((address_range){start, start + size});
    }
    given_bytes += size;
    strata_arena.totals.reserved += size;
    return strata_span_create(start, size);
}

/* The system weighs a plain mapping against its memory, and so refuses a size that is absurd. */
static span *map_alone(size_t size) {
    char *start = strata_span_reserve(1) ? strata_map_obtain(size, FRAME_BYTES) : NULL;
    if (start == NULL) {
        return NULL;
    }
    if (!strata_map_cover(start, size)) {
        strata_os_unmap(start, size);
        return NULL;
    }
    strata_huge_prepare((address_range){start, start + size});
    strata_arena.totals.reserved += size;
    return strata_span_create(start, size);
}

span *strata_address_space_grow(size_t size) {
    size_t needed = round_up(size, FRAME_BYTES);
    bool fits = needed <= reservation.size - given_bytes ||
                (needed <= MAX_RESERVATION_BYTES && open_reservation(needed));
    return fits ? extend_reservation(needed) : map_alone(needed);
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
    char *first = align_up(start, FRAME_BYTES);
    char *last = align_down(end, FRAME_BYTES);
    /* The span's own descriptor serves for one remainder. */
    bool two_remainders = start < first && last < end;
    if (first >= last || (two_remainders && !strata_span_reserve(1))) {
        return;
    }
    size_t size = (size_t)(last - first);
    checker_clear(first, size);
    strata_huge_withdraw(&strata_arena.huge, (address_range){first, last},
                         strata_residency_of(first, size).bytes);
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

void strata_address_space_unmap_free(void) {
    close_reservation();
    if (strata_arena.pins == 0) {
        unmap_frames_in(&strata_arena.warm);
        unmap_frames_in(&strata_arena.cold);
    }
}

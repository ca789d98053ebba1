/* Purging, as jemalloc calls it: telling the system that it may have the memory of free spans.
 *
 * No thread or timer does this later, so it is decided in the calls that free and grow. Purging
 * too eagerly makes a program fault the same memory in again and again. REGRET measures that: it
 * counts the bytes that were purged and needed again soon after, and raises the amount that is
 * kept. */
#include "lib/malloc/arena/purge.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/mapping.h"
#include "lib/malloc/arena/residency.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

#define REGRET_NANOSECONDS UINT64_C(2000000000)

/* Discards one range of a free span that is unlisted. */
static void discard(span *free_span, char *start, size_t size) {
    size_t resident = strata_residency_of(start, size).bytes;
    if (resident == 0) {
        return;
    }
    strata_huge_withdraw(&strata_arena.huge, (address_range){start, start + size}, resident);
    if (strata_os_discard(start, size)) {
        strata_residency_mark(start, size, false);
        free_span->resident -= resident;
        strata_arena.totals.returned += resident;
    }
}

/* Discards about `wanted` resident bytes of a span, in aligned units. It starts at the back,
 * because spans are cut from the front, and never lets a range smaller than a frame cross one. */
static void purge_span(span *free_span, size_t wanted, size_t unit) {
    size_t reach = strata_residency_of(free_span->start, free_span->size).reach;
    uintptr_t first = round_up((uintptr_t)free_span->start, unit);
    uintptr_t last = smaller(round_down((uintptr_t)span_end(free_span), unit),
                             round_up((uintptr_t)free_span->start + reach, unit));
    if (first >= last) {
        return;
    }
    strata_arena_unlist(free_span);
    size_t goal = free_span->resident - smaller(wanted, free_span->resident);
    while (first < last && free_span->resident > goal) {
        size_t size = unit == FRAME_BYTES ? round_up(free_span->resident - goal, unit)
                                          : last - round_down(last - 1, FRAME_BYTES);
        size = smaller(size, last - first);
        last -= size;
        discard(free_span, (char *)last, size);
    }
    strata_arena_list(free_span);
}

static void purge_in_units(size_t keep, size_t unit) {
    span *item = strata_span_set_next(&strata_arena.warm, NULL);
    while (item != NULL && item->size >= unit && strata_arena.totals.kept > keep) {
        span *next = strata_span_set_next(&strata_arena.warm, item);
        purge_span(item, strata_arena.totals.kept - keep, unit);
        item = next;
    }
}

static size_t smallest_unit(void) {
    return larger(SLICE_BYTES, strata_os_page_size());
}

void strata_purge_down_to(size_t keep) {
    strata_mapping_drop_parked();
    strata_arena_close_frontier();
    purge_in_units(keep, FRAME_BYTES);
    purge_in_units(keep, smallest_unit());
}

static size_t bytes_in_use(void) {
    return strata_arena.totals.taken + strata_arena.totals.mapped;
}

/* A fifth keeps the footprint within a quarter of what the program uses. */
static size_t usual_allowance(void) {
    return bytes_in_use() / 5;
}

/* Memory that was returned and wanted again at once is kept the next time, within bounds: the
 * allowance still falls to `keep_bytes` as the bytes in use fall to nothing. */
static size_t allowance_for_regret(void) {
    purge_history *last = &strata_arena.last_purge;
    if (strata_os_nanoseconds() - last->time > REGRET_NANOSECONDS) {
        last->regret = 0;
        last->returned = 0;
    }
    size_t footprint = arena_footprint(&strata_arena.totals);
    size_t regrown = smaller(footprint - smaller(footprint, last->footprint), last->returned);
    last->regret += 4 * regrown;
    last->returned -= regrown;
    last->footprint += regrown;
    return smaller(last->regret, 4 * bytes_in_use() - usual_allowance());
}

/* Going well below the mark makes purges rare. Whole frames go first: they are the cheapest to
 * return and to get back. */
static void purge_below(size_t allowed) {
    const arena_totals *totals = &strata_arena.totals;
    purge_history *last = &strata_arena.last_purge;
    size_t before = totals->kept;
    size_t target = allowed - allowed / 4;
    purge_in_units(target, FRAME_BYTES);
    if (totals->kept > allowed - allowed / 8) {
        purge_in_units(target, smallest_unit());
    }
    last->time = strata_os_nanoseconds();
    last->footprint = arena_footprint(totals);
    last->returned += before - totals->kept;
    last->stuck = totals->kept - smaller(totals->kept, allowed);
}

void strata_purge_after_release(void) {
    strata_mapping_expire_parked();
    size_t kept = strata_arena.totals.kept;
    if (kept <= larger(strata_arena.keep_bytes, usual_allowance())) {
        strata_arena.last_purge.stuck = 0;
        return;
    }
    size_t allowed = larger(strata_arena.keep_bytes, usual_allowance() + allowance_for_regret());
    if (kept > allowed + 2 * strata_arena.last_purge.stuck) {
        purge_below(allowed);
    }
}

void strata_purge_after_growth(void) {
    arena_totals *totals = &strata_arena.totals;
    strata_mapping_expire_parked();
    if (totals->parked > 0 && arena_footprint(totals) > totals->peak + totals->parked / 16) {
        strata_mapping_drop_parked();
    }
    size_t footprint = arena_footprint(totals);
    if (footprint <= totals->peak) {
        return;
    }
    size_t slack = larger(FRAME_BYTES, bytes_in_use() / 5);
    if (totals->kept > slack) {
        size_t excess = smaller(footprint - totals->peak, totals->kept - slack);
        purge_in_units(totals->kept - excess, FRAME_BYTES);
    }
    /* The peak stays while mappings are parked, so that small steps add up to dropping them. */
    if (totals->parked == 0) {
        totals->peak = larger(totals->peak, arena_footprint(totals));
    }
}

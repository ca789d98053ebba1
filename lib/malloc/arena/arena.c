/* The page heap, as TCMalloc calls it: segregated best fit over runs of slices, with immediate
 * coalescing.
 *
 *     to take   find a small free span that is large enough, cut the request off it, list the rest
 *     to give   merge the span with a free neighbour on either side, and list the result
 *
 * The address map does the job of boundary tags, so a free span's own memory is never touched
 * and can go back to the system. A span is WARM if some of it may be resident, and COLD
 * otherwise. Warm ones are used first, since they cost no page faults. A FRAME is the 2 MiB of
 * one huge page. */
#include "lib/malloc/arena/arena.h"

#include "lib/malloc/arena/address_space.h"
#include "lib/malloc/arena/map.h"
#include "lib/malloc/arena/purge.h"
#include "lib/malloc/arena/residency.h"
#include "lib/malloc/audit.h"

arena strata_arena = {.lock = STRATA_OS_UNLOCKED, .keep_bytes = 32 * MIB};

static void lock_noting_contention(void) {
    if (!try_lock(&strata_arena.lock)) {
        lock(&strata_arena.lock);
        if (!strata_malloc_forking) {
            atomic_store_explicit(&strata_arena.contended, true, memory_order_relaxed);
        }
    }
}

static span_set *set_of(const span *free_span) {
    return free_span->resident > 0 ? &strata_arena.warm : &strata_arena.cold;
}

static void map_both_ends(const span *free_span, map_entry entry) {
    map_set(free_span->start, entry);
    map_set(span_end(free_span) - SLICE_BYTES, entry);
}

void strata_arena_list(span *free_span) {
    free_span->kind = SPAN_FREE;
    strata_span_set_add(set_of(free_span), free_span);
    map_both_ends(free_span, entry_for(free_span) | ENTRY_FREE);
    strata_arena.totals.kept += free_span->resident;
}

void strata_arena_unlist(span *free_span) {
    STRATA_ASSERT(free_span->kind == SPAN_FREE && free_span->resident <= free_span->size);
    STRATA_ASSERT(free_span->resident <= strata_arena.totals.kept);
    strata_span_set_remove(set_of(free_span), free_span);
    map_both_ends(free_span, 0);
    strata_arena.totals.kept -= free_span->resident;
}

static span *free_span_at(const char *address) {
    map_entry entry = map_get(address);
    return entry & ENTRY_FREE ? entry_span(entry) : NULL;
}

static void absorb(span *into, span *neighbour) {
    if (neighbour == NULL) {
        return;
    }
    strata_arena_unlist(neighbour);
    if (neighbour->start < into->start) {
        into->start = neighbour->start;
    }
    into->size += neighbour->size;
    into->resident += neighbour->resident;
    strata_span_destroy(neighbour);
}

static void merge_and_list(span *free_span) {
    absorb(free_span, free_span_at(free_span->start - SLICE_BYTES));
    absorb(free_span, free_span_at(span_end(free_span)));
    strata_arena_list(free_span);
}

/* Cuts `size` bytes off the front of an unlisted free span, and lists the rest. Returns how far
 * the resident part of the front reaches. Uses one descriptor. */
static size_t keep_front(span *whole, size_t size) {
    STRATA_ASSERT(size <= whole->size);
    residency front = strata_residency_of(whole->start, size);
    if (size < whole->size) {
        span *rest = strata_span_create(whole->start + size, whole->size - size);
        rest->resident = whole->resident - front.bytes;
        strata_arena_list(rest);
    }
    whole->size = size;
    return front.reach;
}

/* Lists the first `size` bytes of an unlisted free span. Uses one descriptor. */
static void skip_front(span *whole, size_t size) {
    if (size > 0) {
        span *skipped = strata_span_create(whole->start, size);
        skipped->resident = strata_residency_of(whole->start, size).bytes;
        whole->start += size;
        whole->size -= size;
        whole->resident -= skipped->resident;
        strata_arena_list(skipped);
    }
}

/* Where to cut: at the front, which leaves room to grow, unless another place is warmer. */
static size_t offset_of_cut(const span *whole, size_t size, size_t alignment) {
    if (alignment > SLICE_BYTES) {
        return -(uintptr_t)whole->start & (alignment - 1);
    }
    if (whole->resident == 0 || whole->resident == whole->size) {
        return 0;
    }
    size_t back = whole->size - size;
    size_t front_bytes = strata_residency_of(whole->start, size).bytes;
    if (strata_residency_of(whole->start + back, size).bytes > front_bytes) {
        return back;
    }
    return front_bytes > 0 ? 0
                           : smaller(strata_residency_of(whole->start, whole->size).first, back);
}

static bool is_cold_frame(const char *frame, address_range free) {
    return frame >= free.start && frame + FRAME_BYTES <= free.end &&
           strata_residency_of(frame, FRAME_BYTES).bytes == 0;
}

/* Tells the policy for huge pages of a block that was cut from the range `free`: once for
 * each run of cold frames that it reaches into. */
static void offer_cold_frames(address_range block, address_range free) {
    char *frame = align_down(block.start, FRAME_BYTES);
    frame += frame < free.start ? FRAME_BYTES : 0;
    if (frame >= block.end) {
        strata_huge_offer(&strata_arena.huge, block, (address_range){NULL, NULL});
    }
    for (; frame < block.end; frame += FRAME_BYTES) {
        char *first = frame;
        while (frame < block.end && is_cold_frame(frame, free)) {
            frame += FRAME_BYTES;
        }
        if (first < frame) {
            strata_huge_offer(&strata_arena.huge, block, (address_range){first, frame});
        }
    }
}

static span *hand_out(span *taken) {
    taken->kind = SPAN_LARGE;
    span_set_owner(taken, NULL);
    map_set(taken->start, entry_for(taken));
    strata_arena.totals.taken += taken->size;
    strata_purge_after_growth();
    return taken;
}

/* Uses two descriptors. */
static void cut(span *found, size_t size, size_t alignment) {
    strata_arena_unlist(found);
    skip_front(found, offset_of_cut(found, size, alignment));
    found->resident = keep_front(found, size);
}

static span *take_from(span *found, size_t size, size_t alignment) {
    address_range free = {found->start, span_end(found)};
    bool is_warm = found->resident == found->size;
    cut(found, size, alignment);
    /* Padding would share the huge pages of a block that is small for its alignment. */
    if (!is_warm && alignment <= larger(SLICE_BYTES, size / 8)) {
        offer_cold_frames((address_range){found->start, span_end(found)}, free);
    }
    return hand_out(found);
}

static span *grow(size_t size) {
    span *added = strata_address_space_grow(size);
    if (added != NULL) {
        merge_and_list(added);
    }
    return added;
}

/* A free span to cut, with two descriptors at hand; NULL on failure. */
static span *find(size_t size) {
    span *found = strata_span_set_fit(&strata_arena.warm, size);
    found = found != NULL ? found : strata_span_set_fit(&strata_arena.cold, size);
    found = found != NULL ? found : grow(size);
    return found != NULL && strata_span_reserve(2) ? found : NULL;
}

span *strata_arena_take(size_t size, size_t alignment) {
    lock_noting_contention();
    span *found = find(size + larger(alignment, SLICE_BYTES) - SLICE_BYTES);
    span *taken = found != NULL ? take_from(found, size, alignment) : NULL;
    unlock(&strata_arena.lock);
    return taken;
}

/* ---- The frontier ----
 *
 * Pages of small blocks are soon touched throughout, so fresh ones are cut one after another from
 * a frame of their own, which can have a huge page. What is left of that frame is the frontier. */

static size_t frontier_bytes(void) {
    return range_size(strata_arena.frontier);
}

void strata_arena_close_frontier(void) {
    if (frontier_bytes() > 0 && strata_span_reserve(1)) {
        span *rest = strata_span_create(strata_arena.frontier.start, frontier_bytes());
        strata_arena.frontier = (address_range){NULL, NULL};
        strata_residency_mark(rest->start, rest->size, true);
        rest->resident = rest->size;
        merge_and_list(rest);
    }
}

static bool holds_frame(const span *free_span) {
    return align_up(free_span->start, FRAME_BYTES) + FRAME_BYTES <= span_end(free_span);
}

/* Moves the frontier to a cold frame, or lengthens it by one. */
static bool advance_frontier(void) {
    span *found = strata_span_set_fit(&strata_arena.cold, FRAME_BYTES);
    if (found != NULL && !holds_frame(found)) {
        found = strata_span_set_fit(&strata_arena.cold, 2 * FRAME_BYTES);
    }
    found = found != NULL ? found : grow(FRAME_BYTES);
    if (found == NULL || !strata_span_reserve(3)) {
        return false;
    }
    cut(found, FRAME_BYTES, FRAME_BYTES);
    address_range frame = {found->start, span_end(found)};
    strata_span_destroy(found);
    if (strata_arena.frontier.end != frame.start) {
        strata_arena_close_frontier();
        strata_arena.frontier.start = frame.start;
    }
    strata_arena.frontier.end = frame.end;
    strata_huge_fill(&strata_arena.huge, frame);
    return true;
}

/* Cold gaps get no huge pages, and cost only addresses, so they wait until there are many. */
static bool prefers_frontier(size_t size) {
    const arena_totals *totals = &strata_arena.totals;
    if (strata_span_set_fit(&strata_arena.warm, size) != NULL) {
        return false;
    }
    if (size <= frontier_bytes()) {
        return true;
    }
    const span *gap = strata_span_set_fit(&strata_arena.cold, size);
    bool has_many_gaps = totals->reserved > 2 * (totals->taken + totals->kept) + 64 * MIB;
    return !huge_is_too_early(&strata_arena.huge) &&
           !(has_many_gaps && gap != NULL && !holds_frame(gap));
}

static span *take_to_fill(size_t size) {
    if (prefers_frontier(size) && (size <= frontier_bytes() || advance_frontier()) &&
        strata_span_reserve(1)) {
        span *taken = strata_span_create(strata_arena.frontier.start, size);
        strata_arena.frontier.start += size;
        taken->resident = size;
        return hand_out(taken);
    }
    span *found = find(size);
    if (found == NULL) {
        return NULL;
    }
    cut(found, size, SLICE_BYTES);
    strata_huge_fill(&strata_arena.huge,
                     (address_range){found->start + found->resident, span_end(found)});
    return hand_out(found);
}

span *strata_arena_take_to_fill(size_t size) {
    lock_noting_contention();
    span *taken = take_to_fill(size);
    unlock(&strata_arena.lock);
    return taken;
}

/* ---- Reuse ---- */

span *strata_arena_take_resident(size_t size) {
    lock(&strata_arena.lock);
    span *found = strata_span_set_fit(&strata_arena.warm, size);
    span *taken = NULL;
    if (found != NULL && strata_residency_of(found->start, size).bytes == size &&
        strata_span_reserve(2)) {
        taken = take_from(found, size, SLICE_BYTES);
    }
    unlock(&strata_arena.lock);
    return taken;
}

static void give(span *taken) {
    STRATA_ASSERT(taken->size % SLICE_BYTES == 0 && taken->size <= strata_arena.totals.taken);
    map_set(taken->start, 0);
    strata_residency_mark(taken->start, taken->size, true);
    taken->resident = taken->size;
    strata_arena.totals.taken -= taken->size;
    merge_and_list(taken);
}

void strata_arena_give(span *list) {
    if (list == NULL) {
        return;
    }
    lock_noting_contention();
    while (list != NULL) {
        span *next = list->next;
        give(list);
        list = next;
    }
    strata_purge_after_release();
    STRATA_AUDIT(strata_arena_check());
    unlock(&strata_arena.lock);
}

static bool extend(span *taken, size_t extra) {
    span *after = free_span_at(span_end(taken));
    if (after == NULL || after->size < extra) {
        return false;
    }
    strata_arena_unlist(after);
    address_range free = {after->start, span_end(after)};
    keep_front(after, extra);
    offer_cold_frames((address_range){after->start, after->start + extra}, free);
    strata_span_destroy(after);
    taken->size += extra;
    strata_arena.totals.taken += extra;
    strata_purge_after_growth();
    return true;
}

static void shorten(span *taken, size_t size) {
    span *tail = strata_span_create(taken->start + size, taken->size - size);
    taken->size = size;
    give(tail);
    strata_purge_after_release();
}

bool strata_arena_resize(span *taken, size_t size) {
    lock(&strata_arena.lock);
    bool done = strata_span_reserve(1);
    if (done && size > taken->size) {
        done = extend(taken, size - taken->size);
    } else if (done && size < taken->size) {
        shorten(taken, size);
    }
    unlock(&strata_arena.lock);
    return done;
}

void strata_arena_pin(bool pinned) {
    lock(&strata_arena.lock);
    if (pinned) {
        strata_arena.pins++;
    } else {
        strata_arena.pins--;
    }
    unlock(&strata_arena.lock);
}

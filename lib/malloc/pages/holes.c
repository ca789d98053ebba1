/* Punching holes in a page: collect its free blocks in a bitmap, find the system pages that only
 * free blocks reach into, relink the blocks that start elsewhere, and discard those system
 * pages. */
#include "lib/malloc/pages/holes.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/thread/remote.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

/* Thinning by less than this never starts a search. */
#define LEAST_THINNED_BYTES (8 * MIB)

#define REGRET_NANOSECONDS UINT64_C(10000000000)

enum { HOLES_PER_REFILL = 4 };

static size_t unit_of(const span *page) {
    size_t unit = strata_os_page_size();
    while (page->size > 64 * unit) {
        unit *= 2;
    }
    return unit;
}

static uint64_t holes_of(const span *page) {
    return atomic_load_explicit(&page->holes, memory_order_relaxed);
}

static void set_holes(span *page, uint64_t holes, size_t vacant) {
    atomic_store_explicit(&page->holes, holes, memory_order_relaxed);
    atomic_store_explicit(&page->vacant, (uint16_t)vacant, memory_order_relaxed);
    strata_page_map(page);
}

/* The first carved block that starts at or after an offset. */
static size_t first_block_from(const span *page, size_t offset) {
    return smaller((offset + page->block_size - 1) / page->block_size, page->carved);
}

bool strata_holes_is_vacant(const span *page, size_t offset) {
    return holes_of(page) >> offset / unit_of(page) & 1;
}

void strata_holes_add_vacant(block_set *set, const span *page) {
    size_t unit = unit_of(page);
    for (uint64_t left = holes_of(page); left != 0; left &= left - 1) {
        size_t offset = (size_t)__builtin_ctzll(left) * unit;
        block_set_add_range(set, first_block_from(page, offset),
                            first_block_from(page, offset + unit));
    }
}

uint64_t strata_holes_slices(const span *page) {
    size_t unit = unit_of(page);
    uint64_t slices = 0;
    for (size_t offset = 0; offset < page->size; offset += smaller(unit, SLICE_BYTES)) {
        slices |= (holes_of(page) >> offset / unit & 1) << offset / SLICE_BYTES;
    }
    return slices;
}

block_chain strata_holes_refill(strata_pages *heap, span *page) {
    uintptr_t key = strata_seal_key(page->size_class);
    size_t unit = unit_of(page);
    uint64_t holes = holes_of(page);
    block_chain chain = {0};
    for (int taken = 0; taken < HOLES_PER_REFILL && holes != 0; taken++, holes &= holes - 1) {
        size_t offset = (size_t)__builtin_ctzll(holes) * unit;
        size_t end = first_block_from(page, offset + unit);
        for (size_t number = first_block_from(page, offset); number < end; number++) {
            strata_block_seal(block_at(page, number), chain.first, key);
            chain = (block_chain){block_at(page, number), chain.count + 1, false};
        }
    }
    set_holes(page, holes, page_vacant(page) - chain.count);
    heap->punching.regret += 4 * chain.count * page->block_size;
    return chain;
}

void strata_holes_note_retired(strata_pages *heap, const span *page) {
    punch_history *history = &heap->punching;
    if (page->block_size >= PUNCHED_BLOCK_BYTES) {
        history->thinned_bytes -= smaller(history->thinned_bytes, 2 * page->size);
        history->regret += (size_t)4 * page_vacant(page) * page->block_size;
    }
}

/* ---- One page ---- */

/* A bit for each whole unit that only `free` blocks reach into. Blocks are carved in order, so the
 * unit where that has stopped must stay. */
static uint64_t free_units(const span *page, const block_set *free, size_t unit) {
    size_t carved_end = (size_t)page->carved * page->block_size;
    uint64_t units = 0;
    for (size_t offset = 0; offset + unit <= page->size; offset += unit) {
        /* Survivors may lie in the waste of a recut page, which its last block answers for. */
        size_t number = smaller(offset / page->block_size, page->capacity - 1);
        size_t end = first_block_from(page, offset + unit);
        while (number < end && block_set_has(free, number)) {
            number++;
        }
        bool is_carving =
            page->carved < page->capacity && offset < carved_end && carved_end < offset + unit;
        units |= (uint64_t)(number >= end && !is_carving) << offset / unit;
    }
    return units;
}

static void discard_units(const span *page, uint64_t units, size_t unit) {
    while (units != 0) {
        uint64_t rest = units & (units + (units & -units)); /* without the lowest run of ones */
        strata_os_discard(page->start + (size_t)__builtin_ctzll(units) * unit,
                          (size_t)__builtin_popcountll(units ^ rest) * unit);
        units = rest;
    }
}

static void give_back(const span *page, uint64_t units, size_t unit, size_t new_bytes) {
    lock(&strata_arena.lock);
    strata_huge_withdraw(&strata_arena.huge, (address_range){page->start, span_end(page)},
                         new_bytes);
    strata_arena.totals.returned += new_bytes;
    unlock(&strata_arena.lock);
    discard_units(page, units, unit);
}

/* Links the `free` blocks that start outside `units`. The others become vacant. */
static remote_batch sort_out(span *page, const block_set *free, uint64_t units, size_t unit) {
    uintptr_t key = strata_seal_key(page->size_class);
    remote_batch listed = {.page = page};
    uint64_t holes = 0;
    size_t vacant = 0;
    for (size_t number = page->carved; number-- > 0;) {
        uint64_t own_unit = (uint64_t)1 << (number * page->block_size >> floor_log2(unit));
        if (((units | holes_of(page)) & own_unit) != 0) {
            holes |= own_unit;
            vacant++;
        } else if (block_set_has(free, number)) {
            strata_block_seal(block_at(page, number), listed.first, key);
            listed.first = block_at(page, number);
            listed.last = listed.count++ == 0 ? listed.first : listed.last;
        }
    }
    set_holes(page, holes, vacant);
    return listed;
}

static void punch(strata_pages *heap, span *page, bool is_owner) {
    size_t unit = unit_of(page);
    if ((uintptr_t)page->start % strata_os_page_size() != 0) {
        return;
    }
    bool has_free_list = is_owner || heap->closed || page->guarded;
    uint64_t remote = atomic_fetch_and(&page->remote, REMOTE_NOTICED);
    block_set free = {0};
    strata_holes_add_vacant(&free, page);
    block_set_add_list(&free, page, remote_first(page, remote));
    block_set_add_list(&free, page, has_free_list ? page->free : NULL);

    uint64_t units = free_units(page, &free, unit);
    size_t vacant_before = page_vacant(page);
    remote_batch listed = sort_out(page, &free, units, unit);
    if (has_free_list) {
        page->free = listed.first;
        page_set_used(page, page->carved - listed.count);
    } else if (listed.count > 0) {
        strata_remote_put_back(&listed);
    }
    if (units != 0) {
        size_t new_bytes = (page_vacant(page) - vacant_before) * page->block_size;
        give_back(page, units, unit, new_bytes);
    }
    page->punched_at = has_free_list ? (uint16_t)(page_live(page) + 1) : 0;
}

/* ---- A heap ---- */

static bool has_changed(const span *page) {
    return page->punched_at != page_live(page) + 1;
}

static void punch_group(strata_pages *heap, span *page, bool is_owner) {
    for (; page != NULL; page = page->next) {
        bool is_in_reach = is_owner || heap->closed || page->guarded || remote_count(page->remote);
        if (is_in_reach && has_changed(page)) {
            punch(heap, page, is_owner);
        }
    }
}

static bool may_punch(const strata_pages *heap) {
    return !heap->first_class && !heap->observed;
}

void strata_holes_punch_all(strata_pages *heap, bool is_owner) {
    for (unsigned size_class = 1; size_class < CLASS_COUNT && may_punch(heap); size_class++) {
        for (int which = GROUP_DENSE; which <= GROUP_SPARSE; which++) {
            punch_group(heap, heap->classes[size_class].groups[which], is_owner);
        }
    }
}

static size_t bytes_worth_keeping(void) {
    lock(&strata_arena.lock);
    size_t keep = strata_arena.keep_bytes / 4;
    unlock(&strata_arena.lock);
    return keep;
}

void strata_holes_punch_if_due(strata_pages *heap, bool is_owner) {
    punch_history *history = &heap->punching;
    if (history->thinned_bytes < larger(LEAST_THINNED_BYTES, heap_footprint(heap) / 4)) {
        return;
    }
    history->thinned_bytes = 0;
    uint64_t now = strata_os_nanoseconds();
    if (now - history->time > REGRET_NANOSECONDS) {
        history->regret = 0;
    }
    if (!may_punch(heap) || heap->sparse_bytes <= larger(bytes_worth_keeping(), history->regret)) {
        return;
    }
    history->time = now;
    for (unsigned size_class = class_of_size(PUNCHED_BLOCK_BYTES); size_class < CLASS_COUNT;
         size_class++) {
        punch_group(heap, heap->classes[size_class].groups[GROUP_SPARSE], is_owner);
    }
}

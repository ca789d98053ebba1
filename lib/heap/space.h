/* The memory of a heap, stack or pool: its regions and its hooks.
 *
 *   | records | handed out at least once ... | given back | never touched |
 *   ^ base    ^ start                        ^ top        ^ peak          ^ limit
 *
 * The first region's record is part of the allocator's control block; each other region starts
 * with its own. All that lies above `top` is free and on no list.
 *
 * Invariants, true between public calls.
 * ORDERED:  base < start <= top <= peak <= limit, and limit - base < HEAP_SIZE_LIMIT.
 * DISJOINT: no two regions overlap. */
#ifndef LIB_HEAP_SPACE_H
#define LIB_HEAP_SPACE_H

#include "lib/heap/host.h"
#include "lib/heap/word.h"
#include <strata/heap.h>

typedef struct heap_region {
    heap_address next;
    heap_address base;
    heap_address start; /* one word below a multiple of 8, where a header can lie */
    heap_address top;
    heap_address peak;
    heap_address limit;
} heap_region;

typedef struct heap_space {
    strata_heap_hooks hooks;
    heap_region first;
} heap_space;

/* Makes a zeroed control block of `control_size` bytes, which starts with a heap_space. */
STRATA_INTERNAL void *strata_space_create(heap_bytes control_size, void *buffer, size_t size,
                                          const strata_heap_hooks *hooks);

STRATA_INTERNAL bool strata_space_add(heap_space *space, void *memory, size_t size);

/* Asks the `grow` hook for enough memory to hold `size` more bytes, wherever it lies. */
STRATA_INTERNAL bool strata_space_grow(heap_space *space, heap_bytes size);

/* Tells the `misuse` hook, or stops the program. The lock is not held. */
STRATA_INTERNAL void strata_space_report(const heap_space *space, strata_heap_misuse misuse,
                                         const void *address);

HEAP_FAST heap_region *region_next(const heap_region *region) {
    return region->next == 0 ? NULL : heap_pointer(region->next);
}

HEAP_FAST heap_bytes region_free_bytes(const heap_region *region) {
    return region->limit - region->top;
}

/* How much above the top a memory checker guards, where blocks have no header to do it. */
HEAP_FAST heap_bytes region_margin(const heap_region *region) {
    return region_free_bytes(region) < 2 * HEAP_ALIGNMENT ? region_free_bytes(region)
                                                          : 2 * HEAP_ALIGNMENT;
}

HEAP_FAST void region_raise_top(heap_region *region, heap_address top) {
    region->top = top;
    if (top > region->peak) {
        region->peak = top;
    }
}

/* The first region, from `from` on, with `size` bytes above its top once that is aligned. Grows
 * the space if there is none, and returns NULL if that fails. */
HEAP_INLINE heap_region *space_find_top(heap_space *space, heap_region *from, heap_bytes size,
                                        heap_bytes alignment) {
    do {
        for (heap_region *region = from; region != NULL; region = region_next(region)) {
            heap_bytes padding = -region->top & (alignment - 1);
            if (padding + size <= region_free_bytes(region)) {
                return region;
            }
        }
    } while (strata_space_grow(space, size + alignment));
    return NULL;
}

/* The region that has at some time handed out `address`, or NULL. */
HEAP_FAST heap_region *space_region_of(const heap_space *space, heap_address address) {
    const heap_region *region = &space->first;
    while (HEAP_RARELY(address < region->start || address >= region->peak)) {
        if (region->next == 0) {
            return NULL;
        }
        region = heap_pointer(region->next);
    }
    return (heap_region *)region;
}

HEAP_FAST void space_lock(const heap_space *space) {
    if (space->hooks.lock != NULL) {
        space->hooks.lock(space->hooks.context);
    }
    checker_pause();
}

HEAP_FAST void space_unlock(const heap_space *space) {
    checker_resume();
    if (space->hooks.unlock != NULL) {
        space->hooks.unlock(space->hooks.context);
    }
}

#endif

/* Finds the live block around any address, in constant time.
 *
 * Each page of 4 KiB has a bit for each word, set where a block's object starts, and a note of the
 * last block that ran into the page from an earlier one. A note may be stale, so it counts only
 * while its block's bit is set. Pages are grouped in zones of 1 GiB, reserved on first use. */
#ifndef PASCAL_RUNTIME_HEAP_BLOCK_MAP_H
#define PASCAL_RUNTIME_HEAP_BLOCK_MAP_H

#include "pascal/runtime/heap/extent.h"

enum { PAS_PAGE_SHIFT = 12, PAS_ZONE_SHIFT = 30, PAS_ZONE_BYTES = 1 << PAS_ZONE_SHIFT };

typedef struct pas_zone {
    uint64_t starts[PAS_ZONE_BYTES / 8 / 64];
    uintptr_t entered_by[PAS_ZONE_BYTES >> PAS_PAGE_SHIFT];
} pas_zone;

extern pas_zone *pas_zones[1 << (PAS_TAG_SHIFT - PAS_ZONE_SHIFT)];

/* Makes the zone of an address. Only a zone that holds an extent exists. */
void pas_add_zone(uintptr_t address);

/* The slow path of pas_map_block, for a new zone or an object that ends in a later page. */
pas_pointer pas_map_any_block(pas_pointer object, uint64_t bytes);

/* The block whose object starts last at or before the address, or null. It may end before it. */
pas_block *pas_block_before(uintptr_t address);

/* The first block whose object starts from `from` to before `end`, or null. */
pas_block *pas_next_block(uintptr_t from, uintptr_t end);

static inline bool pas_has_zone(uintptr_t address) {
    return pas_zones[address >> PAS_ZONE_SHIFT] != NULL;
}

static inline uint64_t *pas_start_bits(uintptr_t address) {
    return &pas_zones[address >> PAS_ZONE_SHIFT]->starts[address % PAS_ZONE_BYTES / 8 / 64];
}

static inline uint64_t pas_start_bit(uintptr_t address) {
    return (uint64_t)1 << address / 8 % 64;
}

static inline bool pas_is_block_start(uintptr_t address) {
    return address % 8 == 0 && pas_has_zone(address) &&
           (*pas_start_bits(address) & pas_start_bit(address)) != 0;
}

/* Gives the object, so that the slow path can be its caller's last step. */
PAS_INLINE pas_pointer pas_map_block(pas_pointer object, uint64_t bytes) {
    uintptr_t start = (uintptr_t)pas_address(object);
    if (PAS_RARELY(!pas_has_zone(start) || ((start + bytes) ^ start) >> PAS_PAGE_SHIFT != 0)) {
        return pas_map_any_block(object, bytes);
    }
    *pas_start_bits(start) |= pas_start_bit(start);
    return object;
}

static inline void pas_unmap_block(uintptr_t start) {
    *pas_start_bits(start) &= ~pas_start_bit(start);
}

#endif

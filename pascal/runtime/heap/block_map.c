#include "pascal/runtime/heap/block_map.h"

#include "pascal/runtime/state.h"

enum { PAGE_BYTES = 1 << PAS_PAGE_SHIFT };

pas_zone *pas_zones[1 << (PAS_TAG_SHIFT - PAS_ZONE_SHIFT)];

void pas_add_zone(uintptr_t address) {
    pas_zone **zone = &pas_zones[address >> PAS_ZONE_SHIFT];
    if (*zone == NULL && (*zone = pas_map(sizeof **zone)) == NULL) {
        pas_fail("the system is out of memory for the checks of pointers");
    }
}

static uintptr_t *entered_by(uintptr_t address) {
    return &pas_zones[address >> PAS_ZONE_SHIFT]->entered_by[address % PAS_ZONE_BYTES / PAGE_BYTES];
}

pas_pointer pas_map_any_block(pas_pointer object, uint64_t bytes) {
    uintptr_t start = (uintptr_t)pas_address(object);
    pas_add_zone(start);
    *pas_start_bits(start) |= pas_start_bit(start);
    for (uintptr_t page = (start | (PAGE_BYTES - 1)) + 1; page <= start + bytes;
         page += PAGE_BYTES) {
        pas_add_zone(page);
        *entered_by(page) = start;
    }
    return object;
}

static pas_block *block_at(uintptr_t start) {
    return (pas_block *)start - 1;
}

pas_block *pas_block_before(uintptr_t address) {
    if (!pas_has_zone(address)) {
        return NULL;
    }
    uintptr_t page = address - address % PAGE_BYTES;
    const uint64_t *first = pas_start_bits(page);
    const uint64_t *word = pas_start_bits(address);
    uint64_t bits = *word & (2 * pas_start_bit(address) - 1);
    while (bits == 0 && word > first) {
        bits = *--word;
    }
    if (bits == 0) {
        uintptr_t earlier = *entered_by(page);
        return earlier != 0 && pas_is_block_start(earlier) ? block_at(earlier) : NULL;
    }
    uintptr_t last = 64 * (uintptr_t)(word - first) + 63 - (uintptr_t)__builtin_clzll(bits);
    return block_at(page + 8 * last);
}

pas_block *pas_next_block(uintptr_t from, uintptr_t end) {
    for (uintptr_t address = pas_whole_words(from); address < end; address += 8) {
        if (pas_is_block_start(address)) {
            return block_at(address);
        }
    }
    return NULL;
}

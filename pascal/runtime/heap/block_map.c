#include "pascal/runtime/heap/block_map.h"

#include "pascal/runtime/state.h"

enum { PAGE_BYTES = 1 << PAS_PAGE_SHIFT, ZONE_PAGES = 1 << (PAS_ZONE_SHIFT - PAS_PAGE_SHIFT) };

pas_mapped_page *pas_zones[1 << (PAS_TAG_SHIFT - PAS_ZONE_SHIFT)];

void pas_add_zone(uintptr_t address) {
    pas_mapped_page **zone = &pas_zones[address >> PAS_ZONE_SHIFT];
    if (*zone == NULL && (*zone = pas_map(ZONE_PAGES * sizeof **zone)) == NULL) {
        pas_fail("the system is out of memory for the checks of pointers");
    }
}

void pas_map_later_pages(uintptr_t start, uint64_t bytes) {
    for (uintptr_t page = (start | (PAGE_BYTES - 1)) + 1; page <= start + bytes;
         page += PAGE_BYTES) {
        pas_add_zone(page);
        pas_page_of(page)->entered_by = start;
    }
}

static pas_block *block_at(uintptr_t start) {
    return (pas_block *)start - 1;
}

pas_block *pas_block_before(uintptr_t address) {
    if (!pas_has_zone(address)) {
        return NULL;
    }
    const pas_mapped_page *page = pas_page_of(address);
    const uint64_t *word = pas_start_bits(address);
    uint64_t bits = *word & (2 * pas_start_bit(address) - 1);
    while (bits == 0 && word > page->starts) {
        bits = *--word;
    }
    if (bits == 0) {
        bool is_entered = page->entered_by != 0 && pas_is_block_start(page->entered_by);
        return is_entered ? block_at(page->entered_by) : NULL;
    }
    uintptr_t last = 64 * (uintptr_t)(word - page->starts) + 63 - (uintptr_t)__builtin_clzll(bits);
    return block_at(address - address % PAGE_BYTES + 8 * last);
}

pas_block *pas_next_block(uintptr_t from, uintptr_t end) {
    for (uintptr_t address = pas_whole_words(from); address < end; address += 8) {
        if (pas_is_block_start(address)) {
            return block_at(address);
        }
    }
    return NULL;
}

#include "lib/malloc/arena/residency.h"

#include "lib/malloc/arena/map.h"

#define WORD_BYTES (64 * SLICE_BYTES)

static uint64_t *word_of(uintptr_t address) {
    return &map_leaf_of(address)->resident[map_slice_of(address) / 64];
}

/* The bits of the word for `base` that stand for slices from `start` up to `end`. */
static uint64_t mask_of(uintptr_t base, uintptr_t start, uintptr_t end) {
    size_t first = (larger(start, base) - base) / SLICE_BYTES;
    size_t last = (smaller(end, base + WORD_BYTES) - base) / SLICE_BYTES - 1;
    return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

void strata_residency_mark(const char *start, size_t size, bool resident) {
    uintptr_t first = (uintptr_t)start;
    for (uintptr_t base = round_down(first, WORD_BYTES); base < first + size; base += WORD_BYTES) {
        uint64_t mask = mask_of(base, first, first + size);
        uint64_t *word = word_of(base);
        *word = resident ? *word | mask : *word & ~mask;
    }
}

residency strata_residency_of(const char *start, size_t size) {
    residency found = {0, 0, 0};
    uintptr_t first = (uintptr_t)start;
    for (uintptr_t base = round_down(first, WORD_BYTES); base < first + size; base += WORD_BYTES) {
        uint64_t bits = *word_of(base) & mask_of(base, first, first + size);
        if (bits != 0) {
            if (found.bytes == 0) {
                found.first = base + (size_t)__builtin_ctzll(bits) * SLICE_BYTES - first;
            }
            found.bytes += (size_t)__builtin_popcountll(bits) * SLICE_BYTES;
            found.reach = base + (floor_log2(bits) + 1) * SLICE_BYTES - first;
        }
    }
    return found;
}

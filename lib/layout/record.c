/* Record layout. Each field goes at the next multiple of its alignment, the record is aligned as
 * its strictest field, and its size is padded to that, so that the elements of an array of it
 * are aligned too. Variants overlay each other. */
#include <strata/layout.h>

static bool is_valid(strata_extent extent) {
    return extent.alignment != 0 && (extent.alignment & (extent.alignment - 1)) == 0;
}

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

static bool round_up(uint64_t size, uint64_t alignment, uint64_t *rounded) {
    if (size > UINT64_MAX - (alignment - 1)) {
        return false;
    }
    *rounded = (size + alignment - 1) & ~(alignment - 1);
    return true;
}

bool strata_layout_append(strata_extent *record, strata_extent field, uint64_t *offset) {
    uint64_t start = 0;
    if (!is_valid(*record) || !is_valid(field) ||
        !round_up(record->size, field.alignment, &start) || field.size > UINT64_MAX - start) {
        return false;
    }
    record->size = start + field.size;
    record->alignment = larger(record->alignment, field.alignment);
    *offset = start;
    return true;
}

bool strata_layout_overlay(strata_extent *area, strata_extent variant) {
    if (!is_valid(*area) || !is_valid(variant)) {
        return false;
    }
    area->size = larger(area->size, variant.size);
    area->alignment = larger(area->alignment, variant.alignment);
    return true;
}

bool strata_layout_finish(strata_extent *record) {
    return is_valid(*record) && round_up(record->size, record->alignment, &record->size);
}

bool strata_layout_repeat(strata_extent *element, uint64_t count) {
    strata_extent padded = *element;
    if (!strata_layout_finish(&padded) || (count != 0 && padded.size > UINT64_MAX / count)) {
        return false;
    }
    element->size = padded.size * count;
    return true;
}

#include "pascal/upgrade/first_layout.h"

#include <stb/stb_ds.h>

static bool lay_apart(const field *member) {
    return member->variant == NULL || member->type->holds_pointer;
}

struct first_place first_place_of(first_layout *first, const void *member) {
    return hmgets(first->places, member);
}

static void append(first_layout *first, strata_extent *within, const void *member,
                   strata_extent extent) {
    struct first_place placed = {.key = member, .size = extent.size};
    strata_layout_append(within, extent, &placed.offset);
    hmputs(first->places, placed);
}

static strata_extent finished(strata_extent area) {
    area.size += area.size == 0;
    strata_layout_finish(&area);
    return area;
}

static void shift(first_layout *first, field_list list, uint64_t distance) {
    FOR_EACH(member, list.fields) {
        hmgetp(first->places, (const void *)member)->offset += lay_apart(member) ? 0 : distance;
    }
    if (list.part != NULL) {
        hmgetp(first->places, (const void *)list.part)->offset += distance;
        FOR_EACH(each, list.part->variants) {
            shift(first, each->fields, distance);
        }
    }
}

static void append_variants(first_layout *first, strata_extent *within, const variant_part *part) {
    strata_extent area = {0, 1};
    FOR_EACH(each, part->variants) {
        strata_extent own = {0, 1};
        FOR_EACH(member, each->fields.fields) {
            if (!lay_apart(member)) {
                append(first, &own, member, first_extent(first, member->type));
            }
        }
        if (each->fields.part != NULL) {
            append_variants(first, &own, each->fields.part);
        }
        strata_layout_overlay(&area, finished(own));
    }
    append(first, within, part, finished(area));
    FOR_EACH(each, part->variants) {
        shift(first, each->fields, first_place_of(first, part).offset);
    }
}

static strata_extent record_extent(first_layout *first, const type *record) {
    strata_extent whole = {0, 1};
    for (const field *member = record->all_fields; member; member = member->next_in_record) {
        if (lay_apart(member)) {
            append(first, &whole, member, first_extent(first, member->type));
        }
    }
    if (record->fields.part != NULL) {
        append_variants(first, &whole, record->fields.part);
    }
    return finished(whole);
}

window first_window(const type *set) {
    return window_over((range){set->element->low, set->element->high}, sizeof(uint64_t));
}

static uint64_t enumeration_bytes(const type *of) {
    uint64_t bytes = of->host->declared_in->packing.enumeration_bytes;
    bytes += bytes == 0;
    for (; bytes < sizeof(int64_t); bytes *= 2) {
        int64_t count = (int64_t)1 << 8 * bytes;
        if (of->low >= 0 ? of->high < count : of->low >= -count / 2 && of->high < count / 2) {
            break;
        }
    }
    return bytes;
}

static strata_extent measure(first_layout *first, type *of) {
    uint64_t bytes = size_of(first->job, of);
    if (of->kind == TYPE_RECORD) {
        return record_extent(first, of);
    }
    if (of->kind == TYPE_ARRAY) {
        strata_extent extent = first_extent(first, of->element);
        strata_layout_repeat(&extent, (uint64_t)of->index->high - (uint64_t)of->index->low + 1);
        return extent;
    }
    if (of->kind == TYPE_SET) {
        bytes = (uint64_t)first_window(of).bytes;
    } else if (of->kind == TYPE_ENUMERATION && of->host->declared_in != NULL) {
        bytes = enumeration_bytes(of);
    } else if (is_extended(of) || of->real_format == REAL_COMP) {
        bytes = sizeof(long double);
    } else if (of->real_format == REAL_SIX_BYTES) {
        bytes = sizeof(double);
    }
    return (strata_extent){bytes, bytes < sizeof(int64_t) ? bytes : sizeof(int64_t)};
}

/* Whether the fields lie where they did, but for being `moved` bytes further on. */
static bool keeps_fields(first_layout *first, field_list list, uint64_t moved) {
    FOR_EACH(member, list.fields) {
        const field_shape *placed = field_shape_of(first->job, member);
        if (placed->offset != first_place_of(first, member).offset + moved || placed->bits != 0 ||
            placed->is_widened || !is_unchanged(first, member->type)) {
            return false;
        }
    }
    FOR_EACH(each, list.part != NULL ? list.part->variants : NULL) {
        if (!keeps_fields(first, each->fields, moved)) {
            return false;
        }
    }
    return true;
}

bool is_area_unchanged(first_layout *first, const variant_part *part) {
    FOR_EACH(each, part->variants) {
        if (!keeps_fields(first, each->fields,
                          variants_shape_of(first->job, part)->offset -
                              first_place_of(first, part).offset)) {
            return false;
        }
    }
    return true;
}

static bool keeps_parts(first_layout *first, type *of) {
    switch (of->kind) {
    case TYPE_RECORD:
        return keeps_fields(first, of->fields, 0);
    case TYPE_ARRAY:
        return known_shape(first->job, of)->element_bits == 0 && is_unchanged(first, of->element);
    case TYPE_SET:
        return first_window(of).first == known_shape(first->job, of)->window.first;
    default:
        return true;
    }
}

static struct first_type entry_of(first_layout *first, type *of) {
    if (hmgeti(first->types, (const type *)of) < 0) {
        struct first_type made = {.key = of, .extent = measure(first, of)};
        made.is_unchanged = made.extent.size == size_of(first->job, of) && keeps_parts(first, of);
        hmputs(first->types, made);
    }
    return hmgets(first->types, (const type *)of);
}

strata_extent first_extent(first_layout *first, type *of) {
    return entry_of(first, of).extent;
}

bool is_unchanged(first_layout *first, type *of) {
    return entry_of(first, of).is_unchanged;
}

void release_first_layout(first_layout *first) {
    hmfree(first->types);
    hmfree(first->places);
}

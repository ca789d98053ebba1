/* Where the fields of a record lie.
 *
 *   low | fixed part | variants' pointers and files | the area that the variants share | high
 *
 * Each field goes at the next multiple of its alignment, as in C. In Turbo Pascal, a record that
 * holds no pointers follows Free Pascal's further rules: `packed` and {$packrecords} put a limit on
 * that alignment, and `bitpacked` lays ordinals bit against bit, lowest bit first. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"

typedef struct record_layout {
    compilation *job;
    shape *made;
    uint64_t limit; /* on the alignment of a field; 0 for none */
    bool is_bitpacked;
    bool fits;
} record_layout;

/* A fixed part or a variant, as far as it has been laid out. */
typedef struct field_area {
    uint64_t bits;
    uint64_t alignment;
} field_area;

static uint64_t bytes_in(field_area area) {
    return (area.bits + 7) / 8;
}

static uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

static uint64_t limited(const record_layout *layout, uint64_t alignment) {
    return layout->limit != 0 && layout->limit < alignment ? layout->limit : alignment;
}

/* An area is aligned for a field only as far as the field's offset in it is. */
static void align_for(field_area *area, uint64_t offset, uint64_t alignment) {
    while (offset % alignment != 0) {
        alignment /= 2;
    }
    area->alignment = alignment > area->alignment ? alignment : area->alignment;
}

static void grow(record_layout *layout, field_area *area, uint64_t bits) {
    layout->fits &= bits <= 8 * LIMIT_STORAGE_BYTES;
    area->bits = layout->fits ? bits : 0;
}

static void place_bits(record_layout *layout, field_area *area, field *member, const shape *own) {
    bool is_packed = is_ordinal(member->type);
    uint64_t start = is_packed ? area->bits : 8 * bytes_in(*area);
    uint64_t bits =
        is_packed ? (uint64_t)packed_bits(layout->job, member->type) : 8 * own->extent.size;
    bool has_address = start % 8 == 0 && bits == 8 * own->extent.size;
    member->offset = start / 8;
    member->first_bit = (int)(start % 8);
    member->bits = has_address ? 0 : (int)bits;
    grow(layout, area, start + bits);
    align_for(area, start % 8, own->field_alignment);
}

static void place(record_layout *layout, field_area *area, field *member) {
    type *stored = member->is_widened ? layout->job->program->integer_type : member->type;
    const shape *own = shape_of(layout->job, stored);
    shape_of(layout->job, member->type);
    layout->made->is_irregular |=
        member->is_widened || own->field_alignment != own->extent.alignment;
    if (layout->is_bitpacked) {
        place_bits(layout, area, member, own);
        return;
    }
    member->offset = round_up(bytes_in(*area), limited(layout, own->field_alignment));
    grow(layout, area, 8 * (member->offset + own->extent.size));
    align_for(area, member->offset, own->field_alignment);
}

/* In ISO Pascal an empty area takes a byte, as C has no empty struct. */
static uint64_t padded_size(record_layout *layout, field_area area) {
    bool may_be_empty = layout->made->type->is_loose;
    layout->made->is_irregular |= may_be_empty && area.bits == 0;
    uint64_t bytes = area.bits == 0 && !may_be_empty ? 1 : bytes_in(area);
    return round_up(bytes, limited(layout, area.alignment));
}

/* Moves the fields of a variant from the start of their own area to their place in `whole`. */
static void shift_shared(field_area *whole, field_list list, uint64_t distance) {
    FOR_EACH(member, list.fields) {
        if (!lies_apart(member)) {
            member->offset += distance;
            align_for(whole, member->offset, member->type->shape->field_alignment);
        }
    }
    if (list.part == NULL) {
        return;
    }
    list.part->offset += distance;
    if (list.part->selector != NULL) {
        list.part->selector->offset += distance;
    }
    FOR_EACH(each, list.part->variants) {
        shift_shared(whole, each->fields, distance);
    }
}

static bool is_integer_subrange(const type *of) {
    return of->kind == TYPE_INTEGER && of->host != of;
}

/* Widens each subrange of one variant that stands where a like variant has an `integer`. */
static void match_integers(const variant *own, const variant *other) {
    const field *twin = other->fields.fields;
    field *member = own->fields.fields;
    for (; member != NULL && twin != NULL; member = member->next, twin = twin->next) {
    }
    if (member != NULL || twin != NULL) {
        return;
    }
    twin = other->fields.fields;
    for (member = own->fields.fields; member != NULL; member = member->next, twin = twin->next) {
        member->is_widened |= is_integer_subrange(member->type) &&
                              twin->type->kind == TYPE_INTEGER && !is_integer_subrange(twin->type);
    }
}

/* Programs for ISO Pascal convert values by writing one variant and reading another, and count on
 * an unpacked subrange's being as wide as `integer`. So one that ends its variant is stored as an
 * `integer` where the shared area has room for that. */
static void widen_last_fields(const variant_part *part, uint64_t area_bytes) {
    FOR_EACH(each, part->variants) {
        FOR_EACH(member, each->fields.fields) {
            member->is_widened |= member->next == NULL && each->fields.part == NULL &&
                                  is_integer_subrange(member->type) &&
                                  member->offset % sizeof(int64_t) == 0 &&
                                  member->offset + sizeof(int64_t) <= area_bytes;
        }
    }
}

static void place_variant_part(record_layout *layout, field_area *within, variant_part *part);

static field_area place_variants(record_layout *layout, const variant_part *part) {
    field_area shared = {0, 1};
    FOR_EACH(each, part->variants) {
        field_area own = {0, shared.alignment};
        FOR_EACH(member, each->fields.fields) {
            if (!lies_apart(member)) {
                place(layout, &own, member);
            }
        }
        if (each->fields.part != NULL) {
            place_variant_part(layout, &own, each->fields.part);
        }
        shared = (field_area){own.bits > shared.bits ? own.bits : shared.bits, own.alignment};
    }
    return shared;
}

static void place_variant_part(record_layout *layout, field_area *within, variant_part *part) {
    const type *record = layout->made->type;
    bool widens = !record->is_loose && !record->packed && !layout->job->options->strict;
    if (layout->job->options->strict) {
        part->selector = NEW(&layout->job->memory, field);
        *part->selector = (field){.type = layout->job->plan->selector_type, .selects = part};
        place(layout, within, part->selector);
    }
    FOR_EACH(each, widens && part->tag == NULL ? part->variants : NULL) {
        match_integers(each, part->variants);
        match_integers(part->variants, each);
    }
    field_area shared = place_variants(layout, part);
    part->size = padded_size(layout, shared);
    part->offset =
        round_up(bytes_in(*within), layout->limit != 0 ? layout->limit : shared.alignment);
    grow(layout, within, 8 * (part->offset + part->size));
    if (widens) {
        widen_last_fields(part, part->size);
    }
    if (layout->limit == 0) {
        align_for(within, part->offset, shared.alignment);
    }
    FOR_EACH(each, part->variants) {
        shift_shared(within, each->fields, part->offset);
    }
}

bool shape_record(compilation *job, shape *made) {
    type *record = made->type;
    record_layout layout = {.job = job, .made = made, .fits = true};
    if (record->is_loose && !record->holds_pointer && !record->holds_file) {
        layout.limit = record->packed ? 1 : record->packing.record_alignment;
        layout.is_bitpacked = record->is_bitpacked;
    }
    field_area whole = {0, 1};
    for (field *member = record->all_fields; member != NULL; member = member->next_in_record) {
        if (lies_apart(member)) {
            place(&layout, &whole, member);
        }
    }
    if (record->fields.part != NULL) {
        place_variant_part(&layout, &whole, record->fields.part);
    }
    made->extent.size = padded_size(&layout, whole);
    made->field_alignment = whole.alignment;
    made->is_irregular |= layout.limit != 0;
    return layout.fits;
}

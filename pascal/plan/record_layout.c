/* Record layout: the offset of each field, with its alignment and padding.
 *
 *   low | fixed part | variants' pointers and files | the area that the variants share | high
 *
 * Each field goes at the next multiple of its alignment, as in C. In Turbo Pascal, a record that
 * holds no pointers follows Free Pascal's further rules: `packed` and {$packrecords} put a limit on
 * that alignment, and `bitpacked` lays ordinals bit against bit, lowest bit first.
 *
 * Variants lie over each other, and their area is as large as the largest. Pointers and files stay
 * out of it, so that a collector can trust a pointer whichever variant is active. */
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
    field_shape *placed = field_shape_of(layout->job, member);
    placed->offset = start / 8;
    placed->first_bit = (int)(start % 8);
    placed->bits = has_address ? 0 : (int)bits;
    grow(layout, area, start + bits);
    align_for(area, start % 8, own->field_alignment);
}

/* The textbook's step: round the size so far up to the field's alignment, and put the field there.
 */
static void place(record_layout *layout, field_area *area, field *member) {
    field_shape *placed = field_shape_of(layout->job, member);
    type *stored = placed->is_widened ? layout->job->program->integer_type : member->type;
    const shape *own = shape_of(layout->job, stored);
    shape_of(layout->job, member->type);
    layout->made->is_irregular |=
        placed->is_widened || own->field_alignment != own->extent.alignment;
    if (layout->is_bitpacked) {
        place_bits(layout, area, member, own);
        return;
    }
    placed->offset = round_up(bytes_in(*area), limited(layout, own->field_alignment));
    grow(layout, area, 8 * (placed->offset + own->extent.size));
    align_for(area, placed->offset, own->field_alignment);
}

/* In ISO Pascal an empty area takes a byte, as C has no empty struct. */
static uint64_t padded_size(record_layout *layout, field_area area) {
    bool may_be_empty = layout->made->type->is_loose;
    layout->made->is_irregular |= may_be_empty && area.bits == 0;
    uint64_t bytes = area.bits == 0 && !may_be_empty ? 1 : bytes_in(area);
    return round_up(bytes, limited(layout, area.alignment));
}

/* Moves the fields of a variant from the start of their own area to their place in `whole`. */
static void shift_shared(const compilation *job, field_area *whole, field_list list,
                         uint64_t distance) {
    FOR_EACH(member, list.fields) {
        if (!lies_apart(job, member)) {
            field_shape *placed = field_shape_of(job, member);
            placed->offset += distance;
            align_for(whole, placed->offset, known_shape(job, member->type)->field_alignment);
        }
    }
    if (list.part == NULL) {
        return;
    }
    variants_shape *inner = variants_shape_of(job, list.part);
    inner->offset += distance;
    if (inner->selector != NULL) {
        field_shape_of(job, inner->selector)->offset += distance;
    }
    FOR_EACH(each, list.part->variants) {
        shift_shared(job, whole, each->fields, distance);
    }
}

static bool is_integer_subrange(const type *of) {
    return of->kind == TYPE_INTEGER && of->host != of;
}

/* Widens each subrange of one variant that stands where a like variant has an `integer`. */
static void match_integers(const compilation *job, const variant *own, const variant *other) {
    const field *twin = other->fields.fields;
    field *member = own->fields.fields;
    for (; member != NULL && twin != NULL; member = member->next, twin = twin->next) {
    }
    if (member != NULL || twin != NULL) {
        return;
    }
    twin = other->fields.fields;
    for (member = own->fields.fields; member != NULL; member = member->next, twin = twin->next) {
        field_shape_of(job, member)->is_widened |= is_integer_subrange(member->type) &&
                                                   twin->type->kind == TYPE_INTEGER &&
                                                   !is_integer_subrange(twin->type);
    }
}

/* Programs for ISO Pascal convert values by writing one variant and reading another, and count on
 * an unpacked subrange's being as wide as `integer`. So one that ends its variant is stored as an
 * `integer` where the shared area has room for that. */
static void widen_last_fields(const compilation *job, const variant_part *part,
                              uint64_t area_bytes) {
    FOR_EACH(each, part->variants) {
        FOR_EACH(member, each->fields.fields) {
            field_shape *placed = field_shape_of(job, member);
            placed->is_widened |= member->next == NULL && each->fields.part == NULL &&
                                  is_integer_subrange(member->type) &&
                                  placed->offset % sizeof(int64_t) == 0 &&
                                  placed->offset + sizeof(int64_t) <= area_bytes;
        }
    }
}

static void place_variant_part(record_layout *layout, field_area *within, variant_part *part);

/* Lays out each variant from offset 0, and gives the largest. */
static field_area place_variants(record_layout *layout, const variant_part *part) {
    field_area shared = {0, 1};
    FOR_EACH(each, part->variants) {
        field_area own = {0, shared.alignment};
        FOR_EACH(member, each->fields.fields) {
            if (!lies_apart(layout->job, member)) {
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

/* The area's alignment is known only once its variants are laid out, so they are moved afterwards.
 */
static void place_variant_part(record_layout *layout, field_area *within, variant_part *part) {
    compilation *job = layout->job;
    const type *record = layout->made->type;
    variants_shape *area = variants_shape_of(job, part);
    bool widens = !record->is_loose && !record->packed && !job->options->strict;
    if (job->options->strict) {
        struct field *selector = NEW(&job->memory, struct field);
        selector->type = job->plan->selector_type;
        selector->selects = part;
        selector->number = ++job->field_count;
        area->selector = selector;
        place(layout, within, selector);
    }
    FOR_EACH(each, widens && part->tag == NULL ? part->variants : NULL) {
        match_integers(job, each, part->variants);
        match_integers(job, part->variants, each);
    }
    field_area shared = place_variants(layout, part);
    area->size = padded_size(layout, shared);
    area->offset =
        round_up(bytes_in(*within), layout->limit != 0 ? layout->limit : shared.alignment);
    grow(layout, within, 8 * (area->offset + area->size));
    if (widens) {
        widen_last_fields(job, part, area->size);
    }
    if (layout->limit == 0) {
        align_for(within, area->offset, shared.alignment);
    }
    FOR_EACH(each, part->variants) {
        shift_shared(job, within, each->fields, area->offset);
    }
}

/* The size is padded to the alignment, so that each element of an array of them is aligned. */
bool shape_record(compilation *job, shape *made) {
    type *record = made->type;
    record_layout layout = {.job = job, .made = made, .fits = true};
    if (record->is_loose && !record->holds_pointer && !record->holds_file) {
        layout.limit = record->packed ? 1 : record->packing.record_alignment;
        layout.is_bitpacked = record->is_bitpacked;
    }
    field_area whole = {0, 1};
    for (field *member = record->all_fields; member != NULL; member = member->next_in_record) {
        if (lies_apart(job, member)) {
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

#include "pascal/upgrade/convert.h"

#include "pascal/runtime/values/stored.h"

#include <math.h>
#include <stb/stb_ds.h>
#include <string.h>
#include <strings.h>

static int64_t old_ordinal(converter *c, type *of, const uint8_t *from) {
    return pas_bits_at(from, 0, 8 * (int64_t)first_extent(&c->first, of).size, of->low < 0);
}

static void convert_ordinal(converter *c, type *of, const uint8_t *from, uint8_t *to,
                            int64_t first_bit, int64_t bits) {
    int64_t value = old_ordinal(c, of, from);
    pas_store_bits(to, first_bit, bits, value);
    c->inexact += pas_bits_at(to, first_bit, bits, of->low < 0) != value;
}

static void convert_real(converter *c, const type *of, const uint8_t *from, uint8_t *to) {
    if (of->real_format == REAL_SIX_BYTES) {
        double value = 0;
        pas_real48 stored;
        memcpy(&value, from, sizeof value);
        c->inexact += !pas_encode_real48(value, &stored) || pas_from_real48(stored) != value;
        memcpy(to, &stored, sizeof stored);
    } else if (of->real_format == REAL_COMP) {
        long double value = pas_load_extended(from);
        int64_t whole = value >= -0x1p63L && rintl(value) < 0x1p63L ? (int64_t)rintl(value) : 0;
        c->inexact += (long double)whole != value;
        memcpy(to, &whole, sizeof whole);
    } else {
        memcpy(to, from, sizeof(pas_stored_extended));
    }
}

static void convert_set(const converter *c, const type *of, const uint8_t *from, uint8_t *to) {
    for (int64_t member = of->element->low; member <= of->element->high; member++) {
        int64_t is_in = pas_bits_at(from, member - first_window(of).first, 1, false);
        pas_store_bits(to, member - known_shape(c->first.job, of)->window.first, 1, is_in);
    }
}

static void convert_array(converter *c, const type *of, const uint8_t *from, uint8_t *to) {
    uint64_t old_bytes = first_extent(&c->first, of->element).size;
    int64_t bits = known_shape(c->first.job, of)->element_bits;
    for (int64_t i = 0; i <= of->index->high - of->index->low; i++, from += old_bytes) {
        if (bits != 0) {
            convert_ordinal(c, of->element, from, to, i * bits, bits);
        } else {
            convert_value(c, of->element, from,
                          to + (uint64_t)i * known_shape(c->first.job, of->element)->extent.size);
        }
    }
}

static bool is_asked_for(const converter *c, field_list list) {
    FOR_EACH(member, list.fields) {
        for (size_t i = 0; i < arrlenu(c->variants); i++) {
            if (strcasecmp(c->variants[i], member->identifier.name->text) == 0) {
                return true;
            }
        }
    }
    FOR_EACH(each, list.part != NULL ? list.part->variants : NULL) {
        if (is_asked_for(c, each->fields)) {
            return true;
        }
    }
    return false;
}

/* Null where the tag selects no variant, or nothing says which is meant. */
static const variant *active_variant(converter *c, const variant_part *part, const uint8_t *from) {
    FOR_EACH(each, part->variants) {
        if (is_asked_for(c, each->fields) || (part->tag == NULL && part->variants->next == NULL)) {
            return each;
        }
    }
    if (part->tag == NULL) {
        c->undecided = c->undecided != NULL ? c->undecided : part;
        return NULL;
    }
    return variant_for(
        part, old_ordinal(c, part->tag_type, from + first_place_of(&c->first, part->tag).offset));
}

/* `from` and `to` are the starts of the record. */
static void convert_fields(converter *c, field_list list, const uint8_t *from, uint8_t *to) {
    FOR_EACH(member, list.fields) {
        const field_shape *placed = field_shape_of(c->first.job, member);
        const uint8_t *old = from + first_place_of(&c->first, member).offset;
        if (placed->bits != 0 || placed->is_widened) {
            convert_ordinal(c, member->type, old, to + placed->offset, placed->first_bit,
                            placed->bits != 0 ? placed->bits : 64);
        } else {
            convert_value(c, member->type, old, to + placed->offset);
        }
    }
    const variant_part *part = list.part;
    if (part != NULL && is_area_unchanged(&c->first, part)) {
        const variants_shape *now = variants_shape_of(c->first.job, part);
        struct first_place area = first_place_of(&c->first, part);
        memcpy(to + now->offset, from + area.offset, area.size < now->size ? area.size : now->size);
    } else if (part != NULL) {
        const variant *active = active_variant(c, part, from);
        convert_fields(c, active != NULL ? active->fields : (field_list){0}, from, to);
    }
}

void convert_value(converter *c, type *of, const uint8_t *from, uint8_t *to) {
    uint64_t bytes = size_of(c->first.job, of);
    if (is_unchanged(&c->first, of)) {
        memcpy(to, from, bytes);
    } else if (is_ordinal(of)) {
        convert_ordinal(c, of, from, to, 0, 8 * (int64_t)bytes);
    } else if (of->kind == TYPE_REAL) {
        convert_real(c, of, from, to);
    } else if (of->kind == TYPE_SET) {
        convert_set(c, of, from, to);
    } else if (of->kind == TYPE_ARRAY) {
        convert_array(c, of, from, to);
    } else {
        convert_fields(c, of->fields, from, to);
    }
}

/* The size and layout of each type. There is one layout per type, on every heap. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"
#include "pascal/runtime/values/stored.h"

static strata_extent scalar_extent(const compilation *job, uint64_t bytes) {
    uint64_t widest = job->options->widest_alignment;
    return (strata_extent){bytes, widest != 0 && widest < bytes ? widest : bytes};
}

static strata_extent address_extent(const compilation *job) {
    uint64_t bytes = job->options->pointer_bytes;
    return scalar_extent(job, bytes != 0 ? bytes : sizeof(void *));
}

/* A variable that is an `extended` and nothing more is C's own type, which has padding. */
strata_extent slot_extent(const compilation *job, const slot *placed) {
    strata_extent extent =
        placed->is_reference ? address_extent(job) : known_shape(job, placed->type)->extent;
    if (!placed->is_reference && is_extended(placed->type)) {
        extent =
            (strata_extent){sizeof(pas_extended), scalar_extent(job, sizeof(int64_t)).alignment};
    }
    if (placed->symbol != NULL && placed->symbol->is_overlaid) {
        extent.alignment = scalar_extent(job, sizeof(int64_t)).alignment;
    }
    return extent;
}

/* An ordinal takes the first of these that holds its values. */
static const struct representation {
    uint64_t bytes;
    range values;
} representations[] = {
    {1, {0, UINT8_MAX}},         {1, {INT8_MIN, INT8_MAX}},   {2, {0, UINT16_MAX}},
    {2, {INT16_MIN, INT16_MAX}}, {4, {INT32_MIN, INT32_MAX}}, {4, {0, UINT32_MAX}},
    {8, {INT64_MIN, INT64_MAX}},
};

static bool represents(const struct representation *candidate, const type *ordinal) {
    return ordinal->low >= candidate->values.low && ordinal->high <= candidate->values.high &&
           ordinal->least_bytes <= candidate->bytes &&
           !(ordinal->is_c_boolean && candidate->values.low == 0);
}

/* Free Pascal makes a subrange of integers signed where it can, which shows when one wraps. */
static void shape_ordinal(shape *made) {
    const type *of = made->type;
    const struct representation *each = representations;
    while (!represents(each, of)) {
        each++;
    }
    if (of->is_loose && of->kind == TYPE_INTEGER && each->bytes <= 2 &&
        each[1].bytes == each->bytes && represents(&each[1], of)) {
        each++;
    }
    made->extent.size = made->field_alignment = each->bytes;
    made->representable = each->values;
}

static void shape_real(shape *made) {
    const type *of = made->type;
    bool is_six_bytes = of->real_format == REAL_SIX_BYTES;
    made->field_alignment = is_six_bytes         ? 1
                            : is_fixed_point(of) ? sizeof(int64_t)
                                                 : of->real_bytes;
    made->extent.size = is_six_bytes      ? sizeof(pas_real48)
                        : is_extended(of) ? sizeof(pas_stored_extended)
                                          : made->field_alignment;
}

window window_over(range values, int64_t unit_bytes) {
    int64_t first = values.low & -(8 * unit_bytes);
    uint64_t units = ((uint64_t)values.high - (uint64_t)first) / (8 * (uint64_t)unit_bytes) + 1;
    return (window){first, (int64_t)units * unit_bytes};
}

/* Free Pascal has sets within 0..255 only. Any other takes whole words, as ISO Pascal's do. */
static window window_of_set(const type *set) {
    range values = {set->element->low, set->element->high};
    if (!set->is_loose || values.low < 0 || values.high > UINT8_MAX) {
        return window_over(values, sizeof(uint64_t));
    }
    if (set->packing.set_bytes == 0) {
        return (window){0, values.high < 32 ? 4 : 32};
    }
    window made = window_over(values, set->packing.set_bytes);
    made.bytes += made.bytes == 3;
    return made;
}

static void shape_set(shape *made) {
    made->window = window_of_set(made->type);
    uint64_t size = made->extent.size = (uint64_t)made->window.bytes;
    made->field_alignment = size > 4 ? 8 : size;
}

int packed_bits(compilation *job, type *of) {
    uint64_t reach =
        (uint64_t)(of->low < 0 && -(of->low + 1) > of->high ? -(of->low + 1) : of->high);
    if (of->kind == TYPE_BOOLEAN || (of->low >= 0 && reach <= 1)) {
        return 1;
    }
    if (size_of(job, of) == sizeof(int64_t) && reach > INT64_MAX / 2) {
        return 64;
    }
    return (reach != 0 ? 64 - __builtin_clzll(reach) : 0) + (of->low < 0);
}

/* Free Pascal aligns a bitpacked array for the loads that reach any one element. */
static uint64_t load_bytes(int bits) {
    if (bits == 1 || bits == 2 || bits == 4 || bits == 8) {
        return 1;
    }
    return bits <= 10 || bits == 12 || bits == 16 ? 2 : bits <= 32 ? 4 : 8;
}

static bool shape_array(compilation *job, shape *made) {
    type *element = made->type->element;
    const type *index = made->type->index;
    uint64_t last = index->high < index->low ? 0 : (uint64_t)index->high - (uint64_t)index->low;
    const shape *each = shape_of(job, element);
    made->extent = each->extent;
    made->field_alignment = each->field_alignment;
    if (last >= LIMIT_STORAGE_BYTES || !strata_layout_repeat(&made->extent, last + 1)) {
        return false;
    }
    if (made->type->is_bitpacked && is_ordinal(element)) {
        int bits = packed_bits(job, element);
        made->element_bits = (uint64_t)bits != 8 * each->extent.size ? bits : 0;
        made->extent.size = ((last + 1) * (uint64_t)bits + 7) / 8;
        made->field_alignment = load_bytes(bits);
    }
    return true;
}

/* Sets the size and the alignment as a field. */
static bool measure(compilation *job, shape *made) {
    type *of = made->type;
    made->extent.size = made->field_alignment = address_extent(job).size;
    if (is_ordinal(of)) {
        shape_ordinal(made);
    } else if (of->kind == TYPE_REAL) {
        shape_real(made);
    } else if (of->kind == TYPE_SET) {
        shape_set(made);
    } else if (of->kind == TYPE_ROUTINE) {
        made->extent.size *= job->options->dynamic_scope ? 3 : 2;
    } else if (of->kind == TYPE_ARRAY) {
        return shape_array(job, made);
    } else if (of->kind == TYPE_RECORD) {
        return shape_record(job, made);
    } else if (of->kind == TYPE_CONFORMANT) {
        shape_of(job, of->element);
    }
    return true;
}

/* Heaps and frames align to a word at most, and an element only as well as its size allows. */
static void settle_alignment(const compilation *job, shape *made) {
    uint64_t wanted = made->field_alignment = scalar_extent(job, made->field_alignment).alignment;
    wanted = wanted < sizeof(int64_t) ? wanted : sizeof(int64_t);
    bool is_odd_array = made->type->kind == TYPE_ARRAY && made->element_bits == 0 &&
                        known_shape(job, made->type->element)->extent.alignment < wanted;
    made->extent.alignment = made->extent.size % wanted == 0 && !is_odd_array ? wanted : 1;
}

const shape *shape_of(compilation *job, type *of) {
    shape *made = known_shape(job, of);
    if (made != NULL) {
        return made;
    }
    made = new_shape(job, of);
    made->type = of;
    bool fits = measure(job, made);
    settle_alignment(job, made);
    if (!fits || made->extent.size > LIMIT_STORAGE_BYTES) {
        report(job, of->where, "this type is too large: it passes the limit of 1 TiB");
        made->extent = (strata_extent){1, 1};
    }
    made->has_initialise =
        (of->holds_pointer || of->holds_file) && made->extent.size > CLEARED_WHOLE_BYTES;
    *job->plan->next_shape = made;
    job->plan->next_shape = &made->next;
    return made;
}

uint64_t size_of(compilation *job, type *of) {
    return shape_of(job, of)->extent.size;
}

type *fixed_element(type *of) {
    while (of->kind == TYPE_CONFORMANT) {
        of = of->element;
    }
    return of;
}

void plan_object(compilation *job, type *of) {
    shape_of(job, of);
    known_shape(job, of)->is_object = true;
}

/* The list grows as it is walked. */
void plan_owned_objects(compilation *job) {
    FOR_EACH(each, job->plan->shapes) {
        if (each->type->pointer == POINTER_UNIQUE || is_counted(each->type)) {
            plan_object(job, each->type->element);
        }
    }
}

type *runtime_type(compilation *job, const char *name, uint64_t words) {
    struct type *made = new_type(job, TYPE_RUNTIME, (span){0, 0});
    made->name = name;
    shape *stored = new_shape(job, made);
    stored->extent = address_extent(job);
    stored->extent.size *= words;
    stored->field_alignment = stored->extent.alignment;
    return made;
}

type *integer_subrange(compilation *job, range values, span where) {
    struct type *made = new_type(job, TYPE_INTEGER, where);
    made->low = values.low;
    made->high = values.high;
    return made;
}

type *words_type(compilation *job, uint64_t count) {
    struct type *made = new_type(job, TYPE_ARRAY, (span){0, 0});
    made->index = integer_subrange(job, (range){1, (int64_t)count}, (span){0, 0});
    made->element = job->plan->address_type;
    return made;
}

type *thunk_type(compilation *job, type *result) {
    struct type *made = new_type(job, TYPE_ROUTINE, (span){0, 0});
    struct symbol *place = NEW(&job->memory, struct symbol);
    place->kind = SYMBOL_VARIABLE;
    place->type = result;
    place->role = ROLE_VAR;
    made->parameters = place;
    return made;
}

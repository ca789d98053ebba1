/* The size and layout of each type. There is one layout per type, on every heap. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"

static strata_extent scalar_extent(const unit *job, uint64_t bytes) {
    uint64_t widest = job->options->widest_alignment;
    return (strata_extent){bytes, widest != 0 && widest < bytes ? widest : bytes};
}

static strata_extent address_extent(const unit *job) {
    uint64_t bytes = job->options->pointer_bytes;
    return scalar_extent(job, bytes != 0 ? bytes : sizeof(void *));
}

strata_extent slot_extent(const unit *job, const slot *placed) {
    strata_extent extent = placed->is_reference ? address_extent(job) : placed->type->shape->extent;
    if (placed->symbol != NULL && placed->symbol->is_overlaid) {
        extent.alignment = scalar_extent(job, sizeof(int64_t)).alignment;
    }
    return extent;
}

/* An ordinal takes the smallest of these that holds its values. */
static const struct representation {
    uint64_t bytes;
    range values;
} representations[] = {
    {1, {0, UINT8_MAX}},         {1, {INT8_MIN, INT8_MAX}},   {2, {0, UINT16_MAX}},
    {2, {INT16_MIN, INT16_MAX}}, {4, {INT32_MIN, INT32_MAX}}, {4, {0, UINT32_MAX}},
    {8, {INT64_MIN, INT64_MAX}},
};

static void shape_ordinal(const unit *job, shape *made) {
    const struct representation *each = representations;
    while (made->type->low < each->values.low || made->type->high > each->values.high ||
           made->type->least_bytes > each->bytes) {
        each++;
    }
    made->extent = scalar_extent(job, each->bytes);
    made->representable = each->values;
}

window window_over(range values) {
    int64_t first = values.low & ~(int64_t)63;
    return (window){first, (int64_t)(((uint64_t)values.high - (uint64_t)first) / 64 + 1)};
}

typedef struct record_layout {
    unit *job;
    bool fits;
} record_layout;

static void place(record_layout *layout, strata_extent *within, field *member) {
    strata_extent extent = shape_of(layout->job, member->type)->extent;
    layout->fits &= strata_layout_append(within, extent, &member->offset);
}

/* C has no empty struct, so one that would be gets a byte. */
static void finish(record_layout *layout, strata_extent *record) {
    record->size += record->size == 0;
    layout->fits &= strata_layout_finish(record);
}

static void shift_shared(field_list list, uint64_t distance) {
    FOR_EACH(member, list.fields) {
        member->offset += lies_apart(member) ? 0 : distance;
    }
    if (list.part == NULL) {
        return;
    }
    list.part->offset += distance;
    if (list.part->selector != NULL) {
        list.part->selector->offset += distance;
    }
    FOR_EACH(each, list.part->variants) {
        shift_shared(each->fields, distance);
    }
}

static void place_variant_part(record_layout *layout, strata_extent *within, variant_part *part) {
    if (layout->job->options->strict) {
        part->selector = NEW(&layout->job->memory, field);
        *part->selector = (field){.type = layout->job->plan->selector_type, .selects = part};
        place(layout, within, part->selector);
    }
    strata_extent area = {0, 1};
    FOR_EACH(each, part->variants) {
        strata_extent own = {0, 1};
        FOR_EACH(member, each->fields.fields) {
            if (!lies_apart(member)) {
                place(layout, &own, member);
            }
        }
        if (each->fields.part != NULL) {
            place_variant_part(layout, &own, each->fields.part);
        }
        finish(layout, &own);
        layout->fits &= strata_layout_overlay(&area, own);
    }
    finish(layout, &area);
    layout->fits &= strata_layout_append(within, area, &part->offset);
    part->size = area.size;
    FOR_EACH(each, part->variants) {
        shift_shared(each->fields, part->offset);
    }
}

/* low | fixed part | variants' pointers and files | the area that the variants share | high */
static bool shape_record(unit *job, shape *made) {
    record_layout layout = {job, true};
    made->extent = (strata_extent){0, 1};
    for (field *member = made->type->all_fields; member != NULL; member = member->next_in_record) {
        if (lies_apart(member)) {
            place(&layout, &made->extent, member);
        }
    }
    if (made->type->fields.part != NULL) {
        place_variant_part(&layout, &made->extent, made->type->fields.part);
    }
    finish(&layout, &made->extent);
    return layout.fits;
}

static bool shape_array(unit *job, shape *made) {
    const type *index = made->type->index;
    uint64_t last = (uint64_t)index->high - (uint64_t)index->low;
    made->extent = shape_of(job, made->type->element)->extent;
    bool is_empty_string = index->high < index->low;
    return is_empty_string ||
           (last < LIMIT_STORAGE_BYTES && strata_layout_repeat(&made->extent, last + 1));
}

static bool measure(unit *job, shape *made) {
    type *of = made->type;
    bool is_number_or_set = of->kind == TYPE_REAL || of->kind == TYPE_SET;
    made->extent = is_number_or_set ? scalar_extent(job, sizeof(double)) : address_extent(job);
    if (is_ordinal(of)) {
        shape_ordinal(job, made);
    } else if (of->kind == TYPE_REAL && of->real_bytes != sizeof(double)) {
        made->extent.size = of->real_bytes;
        made->extent.alignment =
            of->real_bytes == sizeof(float) ? sizeof(float) : made->extent.alignment;
    } else if (of->kind == TYPE_SET) {
        made->window = window_over((range){of->element->low, of->element->high});
        made->extent.size *= (uint64_t)made->window.count;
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

plan *plan_of(unit *job) {
    if (job->plan == NULL) {
        job->plan = NEW(&job->memory, plan);
        job->plan->next_shape = &job->plan->shapes;
    }
    return job->plan;
}

const shape *shape_of(unit *job, type *of) {
    if (of->shape != NULL) {
        return of->shape;
    }
    shape *made = of->shape = NEW(&job->memory, shape);
    made->type = of;
    if (!measure(job, made) || made->extent.size > LIMIT_STORAGE_BYTES) {
        report(job, of->where, "this type is too large: it passes the limit of 1 TiB");
        made->extent = (strata_extent){1, 1};
    }
    made->has_initialise =
        (of->holds_pointer || of->holds_file) && made->extent.size > CLEARED_WHOLE_BYTES;
    *job->plan->next_shape = made;
    job->plan->next_shape = &made->next;
    return made;
}

uint64_t size_of(unit *job, type *of) {
    return shape_of(job, of)->extent.size;
}

uint64_t type_bytes(unit *job, type *of) {
    plan_of(job);
    return size_of(job, of);
}

int64_t wrapped_value(unit *job, type *ordinal, int64_t value) {
    uint64_t spare_bits = 64 - 8 * type_bytes(job, ordinal);
    uint64_t raised = (uint64_t)value << spare_bits;
    return ordinal->shape->representable.low < 0 ? (int64_t)raised >> spare_bits
                                                 : (int64_t)(raised >> spare_bits);
}

type *fixed_element(type *of) {
    while (of->kind == TYPE_CONFORMANT) {
        of = of->element;
    }
    return of;
}

void plan_object(unit *job, type *of) {
    shape_of(job, of);
    of->shape->is_object = true;
}

/* The list grows as it is walked. */
void plan_owned_objects(unit *job) {
    FOR_EACH(each, job->plan->shapes) {
        if (each->type->pointer == POINTER_UNIQUE || is_counted(each->type)) {
            plan_object(job, each->type->element);
        }
    }
}

type *runtime_type(unit *job, const char *name, uint64_t words) {
    type *made = new_type(job, TYPE_RUNTIME, (span){0, 0});
    made->name = name;
    made->shape = NEW(&job->memory, shape);
    made->shape->extent = address_extent(job);
    made->shape->extent.size *= words;
    return made;
}

type *words_type(unit *job, uint64_t count) {
    type *made = new_type(job, TYPE_ARRAY, (span){0, 0});
    made->index = new_type(job, TYPE_INTEGER, (span){0, 0});
    made->index->low = 1;
    made->index->high = (int64_t)count;
    made->element = job->plan->address_type;
    return made;
}

type *thunk_type(unit *job, type *result) {
    type *made = new_type(job, TYPE_ROUTINE, (span){0, 0});
    made->parameters = NEW(&job->memory, symbol);
    *made->parameters = (symbol){.kind = SYMBOL_VARIABLE, .type = result, .role = ROLE_VAR};
    return made;
}

/* The record types of a Pascal program, each with a tighter order of its fields if there is one. */
#include "pascal/plan/planner.h"
#include "pascal/report/reporter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_sources(const void *left, const void *right) {
    uint32_t first = (*(type *const *)left)->where.start;
    uint32_t second = (*(type *const *)right)->where.start;
    return (first > second) - (first < second);
}

/* The list of shapes grows as it is walked. A task's arguments are a record with no field list. */
static type **declared_records(compilation *job) {
    type **records = NULL;
    FOR_EACH(each, job->plan->shapes) {
        type *of = each->type;
        if (points_to_object(of) || (of->kind == TYPE_FILE && of->element != NULL)) {
            shape_of(job, of->element);
        }
        if (of->kind == TYPE_RECORD && (of->fields.fields != NULL || of->fields.part != NULL)) {
            arrput(records, of);
        }
    }
    if (records != NULL) {
        qsort(records, arrlenu(records), sizeof *records, compare_sources);
    }
    return records;
}

static void add_selectors(const compilation *job, report_area *area, const variant_part *part) {
    const field *selector = part != NULL ? variants_shape_of(job, part)->selector : NULL;
    if (selector == NULL) {
        return;
    }
    report_variable shown = {.name = "(active variant)",
                             .type = "",
                             .role = "kept by --strict",
                             .offset = field_shape_of(job, selector)->offset,
                             .size = known_shape(job, selector->type)->extent.size};
    arrput(area->variables, shown);
    FOR_EACH(each, part->variants) {
        add_selectors(job, area, each->fields.part);
    }
}

static const char *role_of(const compilation *job, const field *member) {
    if (member->selects != NULL) {
        return "tag";
    }
    if (member->variant == NULL) {
        return NULL;
    }
    return lies_apart(job, member) ? "in a variant, with storage of its own" : "in a variant";
}

static void add_fields(const pascal_study *study, report_area *area, const type *record) {
    for (const field *member = record->all_fields; member != NULL;
         member = member->next_in_record) {
        const field_shape *placed = field_shape_of(study->job, member);
        report_variable shown = {.name = written_name(study, &member->identifier),
                                 .type = written_type(study, member->type),
                                 .role = role_of(study->job, member),
                                 .offset = placed->offset,
                                 .size = known_shape(study->job, member->type)->extent.size};
        if (placed->bits != 0) {
            int last_bit = placed->first_bit + placed->bits - 1;
            shown.size = (uint64_t)last_bit / 8 + 1;
            shown.role =
                pool_format(study->report->pool, "bits %d..%d", placed->first_bit, last_bit);
        }
        arrput(area->variables, shown);
    }
    add_selectors(study->job, area, record->fields.part);
}

static bool can_move(const field *member) {
    return member != NULL && member->variant == NULL && member->selects == NULL;
}

typedef struct moved_field {
    struct field copy;
    uint64_t alignment, offset;
} moved_field;

static int compare_alignments(const void *left, const void *right) {
    const moved_field *first = left;
    const moved_field *second = right;
    if (first->alignment != second->alignment) {
        return first->alignment > second->alignment ? -1 : 1;
    }
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* With the widest alignment first, the fixed part has no padding inside. The plan measures a copy
 * of the type in that order. */
static void find_tighter_order(const pascal_study *study, report_area *area, const type *record) {
    compilation *job = study->job;
    moved_field *moved = NULL;
    field *rest = record->all_fields;
    for (; can_move(rest); rest = rest->next_in_record) {
        moved_field added = {*rest, shape_of(job, rest->type)->extent.alignment,
                             field_shape_of(job, rest)->offset};
        added.copy.number = ++job->field_count;
        memcpy(arraddnptr(moved, 1), &added, sizeof added);
    }
    if (moved == NULL) {
        return;
    }
    qsort(moved, arrlenu(moved), sizeof *moved, compare_alignments);
    for (size_t index = 0; index < arrlenu(moved); index++) {
        moved[index].copy.next_in_record =
            index + 1 < arrlenu(moved) ? &moved[index + 1].copy : rest;
    }
    struct type *copy = NEW(&job->memory, struct type);
    memcpy(copy, record, sizeof *copy);
    copy->number = ++job->type_count;
    copy->all_fields = &moved->copy;
    area->tighter_size = size_of(job, copy);
    for (size_t index = 0; area->tighter_size < area->size && index < arrlenu(moved); index++) {
        arrput(area->tighter_order, written_name(study, &moved[index].copy.identifier));
    }
    arrfree(moved);
}

void add_pascal_types(const pascal_study *study) {
    text_pool *pool = study->report->pool;
    type **records = declared_records(study->job);
    for (size_t index = 0; index < arrlenu(records); index++) {
        const type *record = records[index];
        report_area area = {.unit = study->report->routines[0].name,
                            .kind = "type",
                            .source = source_of(study, record->where),
                            .size = known_shape(study->job, record)->extent.size};
        area.name = record->name != NULL
                        ? pool_copy(pool, record->name)
                        : pool_format(pool, "record@%" PRIu64, line_of(study, record->where));
        area.title = pool_format(pool, "Record type %s", area.name);
        add_fields(study, &area, record);
        find_tighter_order(study, &area, record);
        add_pascal_area(study, area);
    }
    arrfree(records);
}

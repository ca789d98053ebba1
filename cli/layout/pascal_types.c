/* The record types of a Pascal program, each with a tighter order of its fields if there is one. */
#include "cli/layout/pascal.h"
#include "pascal/plan/planner.h"

#include <inttypes.h>
#include <stdlib.h>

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

static void add_selectors(report_area *area, const variant_part *part) {
    if (part == NULL || part->selector == NULL) {
        return;
    }
    report_variable shown = {.name = "(active variant)",
                             .type = "",
                             .role = "kept by --strict",
                             .offset = part->selector->offset,
                             .size = part->selector->type->shape->extent.size};
    arrput(area->variables, shown);
    FOR_EACH(each, part->variants) {
        add_selectors(area, each->fields.part);
    }
}

static const char *role_of(const field *member) {
    if (member->selects != NULL) {
        return "tag";
    }
    if (member->variant == NULL) {
        return NULL;
    }
    return lies_apart(member) ? "in a variant, with room of its own" : "in a variant";
}

static void add_fields(const pascal_study *study, report_area *area, const type *record) {
    for (const field *member = record->all_fields; member != NULL;
         member = member->next_in_record) {
        report_variable shown = {.name = written_name(study, &member->identifier),
                                 .type = written_type(study, member->type),
                                 .role = role_of(member),
                                 .offset = member->offset,
                                 .size = member->type->shape->extent.size};
        if (member->bits != 0) {
            int last_bit = member->first_bit + member->bits - 1;
            shown.size = (uint64_t)last_bit / 8 + 1;
            shown.role =
                pool_format(study->report->pool, "bits %d..%d", member->first_bit, last_bit);
        }
        arrput(area->variables, shown);
    }
    add_selectors(area, record->fields.part);
}

static bool can_move(const field *member) {
    return member != NULL && member->variant == NULL && member->selects == NULL;
}

static int compare_alignments(const void *left, const void *right) {
    const field *first = left;
    const field *second = right;
    uint64_t first_alignment = first->type->shape->extent.alignment;
    uint64_t second_alignment = second->type->shape->extent.alignment;
    if (first_alignment != second_alignment) {
        return first_alignment > second_alignment ? -1 : 1;
    }
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* With the widest alignment first, the fixed part has no padding inside. The compiler measures a
 * copy of the type in that order. */
static void find_tighter_order(const pascal_study *study, report_area *area, const type *record) {
    field *moved = NULL;
    field *rest = record->all_fields;
    for (; can_move(rest); rest = rest->next_in_record) {
        arrput(moved, *rest);
    }
    if (moved == NULL) {
        return;
    }
    qsort(moved, arrlenu(moved), sizeof *moved, compare_alignments);
    for (size_t index = 0; index < arrlenu(moved); index++) {
        moved[index].next_in_record = index + 1 < arrlenu(moved) ? &moved[index + 1] : rest;
    }
    type *copy = NEW(&study->job->memory, type);
    *copy = *record;
    copy->all_fields = moved;
    copy->shape = NULL;
    area->tighter_size = size_of(study->job, copy);
    for (size_t index = 0; area->tighter_size < area->size && index < arrlenu(moved); index++) {
        arrput(area->tighter_order, written_name(study, &moved[index].identifier));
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
                            .size = record->shape->extent.size};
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

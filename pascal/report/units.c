/* The code of each Turbo Pascal unit. Its bytes are the C compiler's to place, so its range is one
 * of source lines. */
#include "pascal/report/reporter.h"

#include "pascal/runtime/control/excerpt.h"

/* What an included file adds has lines of its own, and stays out of the range. */
static void cover(const pascal_study *study, const module *home, report_area *area, span piece) {
    pas_source source = whole_source(study->job);
    if (pas_file_at(source, piece.start).start !=
        pas_file_at(source, home->identifier.where.start).start) {
        return;
    }
    uint64_t line = line_of(study, piece);
    area->first_line = area->first_line == 0 || line < area->first_line ? line : area->first_line;
    area->last_line = line > area->last_line ? line : area->last_line;
}

static void add_part(const pascal_study *study, const module *home, report_area *area,
                     const statement *part, const char *name) {
    if (part != NULL) {
        arrput(area->code, name);
        cover(study, home, area, part->where);
        cover(study, home, area, home->end);
    }
}

static report_area start_area(const pascal_study *study, const module *home) {
    const char *name = written_name(study, &home->identifier);
    return (report_area){.name = name,
                         .unit = name,
                         .kind = "unit",
                         .is_unit = true,
                         .size = unit_plan_of(study->job, home)->data.size,
                         .title = pool_format(study->report->pool, "Unit %s", name),
                         .source = source_of(study, home->identifier.where)};
}

report_area *start_unit_areas(const pascal_study *study) {
    const program *whole = study->job->program;
    report_area *areas = NULL;
    for (const module *each = whole->first_started; each != NULL; each = each->next_started) {
        arrput(areas, each->is_library ? (report_area){0} : start_area(study, each));
    }
    if (areas == NULL) {
        return NULL;
    }
    FOR_EACH(each, whole->routines) {
        if (is_users_unit(each->module) && each->kind == ROUTINE_DECLARED) {
            report_area *area = &areas[each->module->number - 1];
            arrput(area->code, shown_routine(study, each)->name);
            cover(study, each->module, area, each->body->where);
            cover(study, each->module, area, each->end);
        }
    }
    for (const module *each = whole->first_started; each != NULL; each = each->next_started) {
        if (!each->is_library) {
            report_area *area = &areas[each->number - 1];
            add_part(study, each, area, each->initialisation, "(initialization)");
            add_part(study, each, area, each->finalisation, "(finalization)");
        }
    }
    return areas;
}

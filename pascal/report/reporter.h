/* What the parts of the report on Pascal share. They only read the compiler's plan. */
#ifndef PASCAL_REPORT_REPORTER_H
#define PASCAL_REPORT_REPORTER_H

#include "model/storage_report.h"
#include "pascal/plan/plan.h"

typedef struct pascal_study {
    storage_report *report;
    compilation *job;

    size_t *routine_places; /* among the report's, by number; unused built-in ones have none */

} pascal_study;

/* names.c. The strings live in the report's pool. */

uint64_t line_of(const pascal_study *study, span where);
const char *source_of(const pascal_study *study, span where); /* FILE:LINE */
const char *written_name(const pascal_study *study, const identifier *id);
const char *written_type(const pascal_study *study, const type *of);

/* routines.c. The program is the report's first routine. */
void add_pascal_routines(pascal_study *study);

static inline storage_routine *shown_routine(const pascal_study *study, const routine *of) {
    return &study->report->routines[study->routine_places[of->number]];
}

/* units.c. An area for each of the user's Turbo Pascal units, by its number less 1, with its
 * code and no variables yet. That of a built-in unit has no name. */
report_area *start_unit_areas(const pascal_study *study);

/* variables.c. It needs the routines' names and places. */
void add_pascal_variables(const pascal_study *study);

/* types.c. It lays types out again in other orders, so it comes last. */
void add_pascal_types(const pascal_study *study);

static inline void add_pascal_area(const pascal_study *study, report_area area) {
    arrput(study->report->areas, area);
}

#endif

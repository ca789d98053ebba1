/* What the parts of the report on Pascal share. They only read the compiler's plan. */
#ifndef CLI_LAYOUT_PASCAL_H
#define CLI_LAYOUT_PASCAL_H

#include "cli/layout/report.h"
#include "pascal/plan/plan.h"

typedef struct pascal_study {
    layout_report *report;
    compilation *job;
    uint32_t *line_starts;
    size_t *routine_places; /* among the report's, by number; unused built-in ones have none */
    bool is_good;
} pascal_study;

/* pascal_words.c. The strings live in the report's pool. */
void find_lines(pascal_study *study);
uint64_t line_of(const pascal_study *study, span where);
const char *source_of(const pascal_study *study, span where); /* FILE:LINE */
const char *written_name(const pascal_study *study, const identifier *id);
const char *written_type(const pascal_study *study, const type *of);

/* pascal_routines.c. The program is the report's first routine. */
bool add_pascal_routines(pascal_study *study);

static inline report_routine *shown_routine(const pascal_study *study, const routine *of) {
    return &study->report->routines[study->routine_places[of->number]];
}

/* pascal_units.c. An area for each of the user's Turbo Pascal units, by its number less 1, with its
 * code and no variables yet. That of a built-in unit has no name. */
report_area *start_unit_areas(const pascal_study *study);

/* pascal_variables.c. It needs the routines' names and places. */
void add_pascal_variables(const pascal_study *study);

/* pascal_types.c. It lays types out again in other orders, so it comes last. */
void add_pascal_types(const pascal_study *study);

/* pascal_padding.c. Sorts the variables, notes which overlay which, counts the padding, and adds
 * the area to the report. */
void add_pascal_area(const pascal_study *study, report_area area);

#endif

/* All that is known of a stopped process's heap, from which a report's lists are made. */
#ifndef CLI_CHECK_HEAP_SURVEY_H
#define CLI_CHECK_HEAP_SURVEY_H

#include "cli/check/heap/paths.h"
#include "cli/check/report/suppressions.h"
#include "cli/check/report/values.h"

typedef struct heap_survey {
    heap_graph graph;
    site_table sites;
    stopped_thread *threads;
    root *roots;
    heap_paths paths;
} heap_survey;

/* An stb_ds table: what each site held at a report. */
typedef struct site_amount {
    size_t key;
    amount value;
} site_amount;

/* Each sets its list in the report, and its figures in the report's "totals". */

void list_lost(const heap_survey *survey, const suppression *suppressions, json_t *report);

/* It also lists the growth since `previous`, unless that is NULL, and replaces it. */
void list_held(const heap_survey *survey, site_amount **previous, json_t *report);

#endif

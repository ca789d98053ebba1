/* The parts of a report that the text and the page both show. The caller releases each array. */
#ifndef CLI_LAYOUT_SUMMARY_H
#define CLI_LAYOUT_SUMMARY_H

#include "cli/layout/report.h"

typedef struct report_total {
    const char *name;
    const char *value;
    const char *detail; /* may be empty */
} report_total;

typedef struct path_step {
    const char *size;
    const char *name;
    const char *remarks;
} path_step;

report_total *report_totals(const layout_report *report);

/* Whether each entry point is shown with its path. */
bool shows_entries(const layout_report *report);

/* The steps add up to the entry's need. */
path_step *path_steps(const layout_report *report, const report_entry *entry);

/* A sentence for each cycle, each reason for no bound and each note. */
const char **graph_remarks(const layout_report *report);

#endif

/* A report as a page, which viewer/report draws. */
#ifndef CLI_CHECK_REPORT_PAGE_H
#define CLI_CHECK_REPORT_PAGE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void print_report_page(const json_t *report, FILE *out);

/* Whether the arguments of `strata view` name a report in JSON, or heap profiles. */
bool names_report(int argc, char **argv);

/* `strata view` for those. Returns the exit code. */
int view_report_command(int argc, char **argv);

#endif

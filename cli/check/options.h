/* The command line of `strata check`. */
#ifndef CLI_CHECK_OPTIONS_H
#define CLI_CHECK_OPTIONS_H

#include "cli/check/report/suppressions.h"

#include <stdint.h>

typedef enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML } report_format;

typedef struct check_options {
    char **command; /* NULL after --help */
    const char *output;
    report_format format;
    suppression *suppressions;
    double interval; /* in seconds, or 0 */
    int signal;      /* that --signal names, or 0 */
    uint64_t guard_budget, depth, top;
} check_options;

/* Returns an exit code. */
int read_check_options(int argc, char **argv, check_options *options);

#endif

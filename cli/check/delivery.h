/* Where the reports go, and what they add up to. */
#ifndef CLI_CHECK_DELIVERY_H
#define CLI_CHECK_DELIVERY_H

#include "cli/check/examine.h"
#include "support/output_file.h"

typedef struct delivery {
    const check_options *options;
    pid_t first;      /* the command's own process */
    output_file file; /* claimed for its first report */
    bool is_claimed;
    json_t *children;  /* a summary of each child's last report */
    bool has_findings; /* an error or a loss, in any last report */
    bool has_failed;   /* a report could not be written */
} delivery;

/* Returns false after printing why the output may not be written. */
bool delivery_open(delivery *out, const check_options *options);
void delivery_close(delivery *out);

/* Passes on the process's new errors, if they are shown as they happen. */
void deliver_errors(delivery *out, checked_process *process);

/* Passes on the process's report, and takes it. */
void deliver_report(delivery *out, checked_process *process);

#endif

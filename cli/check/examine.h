/* What the command knows of each checked process, and how it answers one. */
#ifndef CLI_CHECK_EXAMINE_H
#define CLI_CHECK_EXAMINE_H

#include "cli/check/heap/survey.h"
#include "cli/check/options.h"

/* The arrays and tables are stb_ds's. */
typedef struct checked_process {
    pid_t id;
    uint64_t secret;
    const checker_state *state; /* in its own address space */
    code_epoch *epochs;
    json_t *command, *errors;
    json_t *history; /* the totals of each report */
    json_t *report;  /* the latest, until it is delivered */
    struct {
        size_t key;
        bool value; /* whether it is suppressed */
    } * known_errors;
    size_t suppressed_errors, errors_printed;
    site_amount *held_before;
    const char *obstacle; /* why it could not be examined */
    bool has_ended;       /* its last report has been made */
} checked_process;

checked_process *new_checked_process(pid_t id, uint64_t secret);
void free_checked_process(checked_process *process);

/* Returns the answer. It may add errors and set the report. `seconds` is the time since the run
 * began. */
int examine(checked_process *process, const checker_request *request, const check_options *options,
            double seconds);

/* Sets the report of a process that has ended unexamined. */
void report_errors_only(checked_process *process, const char *reason);

#endif

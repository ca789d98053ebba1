/* What the parts of the report on `.calls`, `.ci` and ELF files share. */
#ifndef CLI_LAYOUT_GRAPH_STUDY_H
#define CLI_LAYOUT_GRAPH_STUDY_H

#include "cli/layout/report.h"
#include "formats/firmware/firmware.h"

enum { UNREACHED = -1, REACHED = 0 };

/* Until the routines are copied to the report, an entry holds its routine's place in the table. */
typedef struct graph_study {
    layout_report *report;
    const layout_options *options;
    routine_table table;
    bool has_firmware;
    firmware_facts firmware;
    bool is_library;    /* any of its functions may be called */
    ptrdiff_t *numbers; /* of each routine in the report, or UNREACHED */
} graph_study;

/* call_graph.c. Negative, after printing an error, if the name is not one routine's. */
ptrdiff_t routine_for_option(graph_study *study, const char *option, const char *name);

/* firmware_entries.c. Adds the tasks, the handlers and the start, to the entries that were named.
 */
bool add_firmware_entries(graph_study *study);

/* firmware_calls.c. The first returns false if --recursion-depth names what is not there. The
 * second copies the calls of the routines that are reached, and what keeps them from a bound. */
bool check_depths(graph_study *study);
void copy_calls(graph_study *study);
void report_obstacle_at(graph_study *study, size_t routine, obstacle found);

#endif

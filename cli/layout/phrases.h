/* The words that the text, the page and the messages share. The strings live in the report's pool.
 */
#ifndef CLI_LAYOUT_PHRASES_H
#define CLI_LAYOUT_PHRASES_H

#include "cli/layout/report.h"

const char *doubt_name(doubt kind);

/* "recursion, indirect call" */
const char *doubts_phrase(const layout_report *report, unsigned doubts);

/* "63 bytes", or "no bound (recursion); the known part is 63 bytes" */
const char *bound_phrase(const layout_report *report, uint64_t bytes, unsigned doubts);

/* "23-37", or "-" for an empty record. */
const char *range_phrase(const layout_report *report, uint64_t offset, uint64_t size);
void add_range(char **buffer, uint64_t offset, uint64_t size);

/* A frame's `size`, or "?" if it is not known, or "16+" if it may grow. */
const char *frame_phrase(const layout_report *report, const report_routine *routine, uint64_t size);

const char *names_phrase(const layout_report *report, const size_t *routines, const char *joint);
void add_names(char **buffer, const layout_report *report, const size_t *routines,
               const char *joint);

/* "a -> b -> a", with the size of its group if that is larger. */
const char *cycle_phrase(const layout_report *report, const report_cycle *cycle);

/* "Entry point main", or "Interrupt tick (priority 2)" */
const char *entry_phrase(const layout_report *report, const report_entry *entry);

/* "main 80 + tick 52" */
const char *sum_phrase(const layout_report *report);

/* What else there is to say of a routine on a path: its source, its doubts, its recursion. */
const char *routine_remarks(const layout_report *report, const report_routine *routine);

/* A variable's role, what it overlays, and where gfortran puts it if that is elsewhere. */
const char *variable_remarks(const layout_report *report, const report_variable *variable);

/* "24 bytes, with 10 of padding" */
const char *area_size_phrase(const layout_report *report, const report_area *area);

/* "A tighter order takes 16 bytes: d, l, a, b" */
const char *tighter_phrase(const layout_report *report, const report_area *area);

/* The two ranges of a Turbo Pascal unit. */
const char *code_phrase(const layout_report *report, const report_area *area);
const char *data_phrase(const layout_report *report, const report_area *area);

#endif

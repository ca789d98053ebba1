/* What the parts of the page share. */
#ifndef CLI_LAYOUT_MARKUP_H
#define CLI_LAYOUT_MARKUP_H

#include "cli/layout/report.h"

/* Writes `markup`, with the next argument in place of each mark: %s is a string, which is escaped,
 * %u a uint64_t, and %p a double, written as a percentage. */
void put_markup(FILE *out, const char *markup, ...);

/* Says that `count` more things are left off the page, unless there are none. */
void put_left_out(FILE *out, size_t count, const char *things);

void draw_overlay(const layout_report *report, FILE *out);
void draw_areas(const layout_report *report, FILE *out);

#endif

#ifndef CLI_LAYOUT_OUTPUT_H
#define CLI_LAYOUT_OUTPUT_H

#include "cli/layout/report.h"

/* Writes the report where and how its options ask. Prints an error and returns false if it cannot.
 */
bool write_report(const layout_report *report);

#endif

/* A moment, Pascal's tdatetime, counts days from the 30th of December 1899. Its fraction is the
 * time of day whatever its sign, so -1.25 is six in the morning of the 29th. */
#ifndef PASCAL_RUNTIME_SYSTEM_CALENDAR_H
#define PASCAL_RUNTIME_SYSTEM_CALENDAR_H

#include "pascal/runtime/core.h"

typedef enum {
    PAS_YEAR,
    PAS_MONTH,
    PAS_DAY,
    PAS_HOUR,
    PAS_MINUTE,
    PAS_SECOND,
    PAS_MILLISECOND,
    PAS_WEEKDAY, /* Sunday is 1 */
    PAS_MOMENT_PARTS
} pas_moment_part_name;

/* To the nearest millisecond. Before the year 1, the year, the month and the day are all 0. */
void pas_split_moment(pas_at at, double moment, int parts[PAS_MOMENT_PARTS]);

#endif

#include "pascal/runtime/system/calendar.h"

#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <math.h>
#include <time.h>

enum {
    DAY_SECONDS = 24 * 60 * 60,
    DAY_MILLISECONDS = 1000 * DAY_SECONDS,
    FIRST_DAY = -693593, /* 0001-01-01 */
    UNIX_DAY = 25569,    /* 1970-01-01 */
    LAST_DAY = 2958465,  /* 9999-12-31 */
};

void pas_split_moment(pas_at at, double moment, int parts[PAS_MOMENT_PARTS]) {
    if (!(fabs(moment) < INT32_MAX)) {
        pas_fault(at, "%.15g is no date: it lies millions of years away", moment);
    }
    int64_t whole = (int64_t)moment;
    int64_t elapsed = (int64_t)(fabs(moment) * DAY_MILLISECONDS + 0.5) -
                      (whole < 0 ? -whole : whole) * DAY_MILLISECONDS;
    int64_t day = whole + elapsed / DAY_MILLISECONDS;
    elapsed %= DAY_MILLISECONDS;
    time_t seconds = ((day < LAST_DAY ? day : LAST_DAY) - UNIX_DAY) * DAY_SECONDS + elapsed / 1000;
    struct tm split;
    gmtime_r(&seconds, &split);
    parts[PAS_YEAR] = day >= FIRST_DAY ? split.tm_year + 1900 : 0;
    parts[PAS_MONTH] = day >= FIRST_DAY ? split.tm_mon + 1 : 0;
    parts[PAS_DAY] = day >= FIRST_DAY ? split.tm_mday : 0;
    parts[PAS_HOUR] = split.tm_hour;
    parts[PAS_MINUTE] = split.tm_min;
    parts[PAS_SECOND] = split.tm_sec;
    parts[PAS_MILLISECOND] = (int)(elapsed % 1000);
    parts[PAS_WEEKDAY] = split.tm_wday + 1;
}

int64_t pas_moment_part(pas_at at, double moment, int64_t part) {
    int parts[PAS_MOMENT_PARTS];
    pas_split_moment(at, moment, parts);
    return parts[part];
}

int64_t pas_local_seconds(pas_at at, int64_t universal) {
    (void)at;
    struct tm split = {0};
    localtime_r(&(time_t){universal}, &split);
    return universal + split.tm_gmtoff;
}

int64_t pas_universal_seconds(pas_at at, int64_t local) {
    (void)at;
    struct tm split = {0};
    gmtime_r(&(time_t){local}, &split);
    split.tm_isdst = -1;
    return mktime(&split);
}

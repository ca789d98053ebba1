/* The heap profiles that libstrata-malloc writes, in pprof's text format, as a report. */
#ifndef CLI_CHECK_REPORT_PROFILE_H
#define CLI_CHECK_REPORT_PROFILE_H

#include <jansson.h>

#define PROFILE_START "heap profile:"

/* The profiles are of one process. The latest gives "held", the change since the earliest "growth",
 * and all of them "history". Returns NULL after printing an error. */
json_t *report_of_profiles(char *const *paths, size_t count);

#endif

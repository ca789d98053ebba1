/* What `strata run` and `strata view` do before they start a Pascal program. */
#ifndef CLI_RUN_LAUNCH_H
#define CLI_RUN_LAUNCH_H

#include "cli/build/pascal_request.h"

#include <limits.h>

typedef struct launch {
    char executable[PATH_MAX];
    char source[PATH_MAX];
    char **arguments; /* the first is the source's full name, as a script's is */
} launch;

/* Compiles the program or finds it in the cache, and protects the files that it and its arguments
 * name. `outcome` may be null. Returns false after printing why it cannot run. */
bool prepare_launch(const pascal_request *request, launch *prepared, pascal_outcome *outcome);

#endif

/* One run of a command under the checker. */
#ifndef CLI_CHECK_SESSION_H
#define CLI_CHECK_SESSION_H

#include "cli/check/options.h"

/* Returns the exit code. */
int run_checked(const check_options *options);

#endif

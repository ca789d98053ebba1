/* `strata replay --leaks`: the blocks that a trace never releases, by the stack that made them. */
#ifndef CLI_REPLAY_LEAKS_H
#define CLI_REPLAY_LEAKS_H

#include <stdbool.h>

/* Returns the exit code. */
int report_leaks(const char *path, bool wants_json);

#endif

/* The command line of `strata replay`. */
#ifndef CLI_REPLAY_OPTIONS_H
#define CLI_REPLAY_OPTIONS_H

#include "cli/replay/report.h"

typedef struct replay_options {
    const char *path;
    uint64_t limit;
    bool wants_fit;
    bool wants_leaks;
    bool wants_json;
    bool is_arm32;
    size_t heap_count;
    replay_subject heaps[MOST_HEAPS]; /* with only a name and an allocator */
} replay_options;

/* Returns false if the command is over, and then stores its exit code. */
bool replay_options_read(int argc, char **argv, replay_options *options, int *exit_code);

#endif

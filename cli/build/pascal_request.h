/* The command line that `strata run` and `strata build` share. */
#ifndef CLI_BUILD_PASCAL_REQUEST_H
#define CLI_BUILD_PASCAL_REQUEST_H

#include "pascal/compiler.h"

typedef struct pascal_request {
    const char *path;
    pascal_options options;
    bool has_frames;    /* --frames was given */
    const char *output; /* build: null for the default */
    bool emits_text;    /* build */
    const char *trace;  /* run */
    char **arguments;   /* run: what follows `--`, with a free place before it */
} pascal_request;

enum { REQUEST_READ = -1 };

/* Returns REQUEST_READ, or the exit code after printing help or a usage error. `usage` is the
 * subcommand's own part of the help. */
int read_pascal_request(int argc, char **argv, const char *usage, pascal_request *request);

#endif

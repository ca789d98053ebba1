/* Runs a program while draining its trace and compressing it into a file. */
#ifndef CLI_RECORD_TRACE_CAPTURE_H
#define CLI_RECORD_TRACE_CAPTURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct trace_capture {
    const char *path;       /* the trace to write */
    const char *executable; /* looked for on PATH */
    char *const *arguments; /* from its name to a null */
    /* A shared library to preload, which records the program's calls of malloc. If this is NULL,
     * the program is linked with libstrata and reports for itself. */
    const void *recorder;
    size_t recorder_size;
} trace_capture;

/* The program has this process's streams, and is passed the signals sent to end it. Returns its
 * exit code, or 128 plus the signal that killed it. Failures are printed on standard error, and
 * give 127 if the program is not found, 126 if it cannot start, and 1 if it succeeded but the trace
 * is incomplete. */
int trace_capture_run(const trace_capture *capture);

#endif

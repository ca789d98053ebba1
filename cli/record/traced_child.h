/* A child process that writes its trace to a ring in shared memory. */
#ifndef CLI_RECORD_TRACED_CHILD_H
#define CLI_RECORD_TRACED_CHILD_H

#include "cli/record/trace_capture.h"
#include "lib/internal/tracing.h"
#include "support/child.h"

typedef struct traced_child {
    child_process process;
    bool has_process; /* child_start has been called */
    trace_ring *ring;
    int ring_file;
    int recorder_file; /* -1 if the program reports for itself */
} traced_child;

/* Returns 0 once the program is running, or else an errno value. */
int traced_child_start(traced_child *child, const trace_capture *capture);

/* Follows every start, whatever its result. */
void traced_child_close(traced_child *child);

#endif

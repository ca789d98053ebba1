/* A child process that writes its trace to a ring. There is one at a time. */
#ifndef FORMATS_TRACED_CHILD_H
#define FORMATS_TRACED_CHILD_H

#include "formats/trace_capture.h"
#include "lib/trace/ring.h"

#include <sys/types.h>

typedef struct traced_child {
    pid_t process;
    trace_ring *ring;
    int ring_file;
    int recorder_file;
} traced_child;

/* Returns 0 once the program is running, or else an errno value. */
int traced_child_start(traced_child *child, const trace_capture *capture);

/* Waits up to `milliseconds`, passing signals on. Returns whether the child has ended, and if so
 * stores its wait status. */
bool traced_child_wait(const traced_child *child, long milliseconds, int *status);

/* Follows every start, whatever its result. */
void traced_child_close(traced_child *child);

#endif

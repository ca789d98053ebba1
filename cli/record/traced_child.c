#include "cli/record/traced_child.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool make_ring(traced_child *child) {
    child->ring_file = child_make_file("strata-ring", NULL, sizeof(trace_ring));
    if (child->ring_file < 0) {
        return false;
    }
    void *ring =
        mmap(NULL, sizeof(trace_ring), PROT_READ | PROT_WRITE, MAP_SHARED, child->ring_file, 0);
    if (ring == MAP_FAILED) {
        return false;
    }
    child->ring = ring;
    child->ring->magic = TRACE_RING_MAGIC;
    child->ring->drainer = getpid();
    return true;
}

/* Runs in the new process, and names the files in its environment. */
static bool name_files(const void *context) {
    const traced_child *child = context;
    child->ring->owner = getpid();
    if (child->recorder_file < 0) {
        return child_name_file(TRACE_RING_FOR_LIBRARY, child->ring_file, NULL);
    }
    return child_name_file(TRACE_RING_FOR_RECORDER, child->ring_file, NULL) &&
           child_name_file("LD_PRELOAD", child->recorder_file, getenv("LD_PRELOAD"));
}

int traced_child_start(traced_child *child, const trace_capture *capture) {
    *child = (traced_child){.ring_file = -1, .recorder_file = -1};
    if (!make_ring(child)) {
        return errno;
    }
    if (capture->recorder != NULL) {
        child->recorder_file =
            child_make_file("strata-recorder", capture->recorder, capture->recorder_size);
        if (child->recorder_file < 0) {
            return errno;
        }
    }
    child->has_process = true;
    child_program program = {capture->executable, capture->arguments, name_files, child};
    return child_start(&child->process, &program);
}

void traced_child_close(traced_child *child) {
    if (child->ring != NULL) {
        munmap(child->ring, sizeof *child->ring);
    }
    close(child->ring_file);
    close(child->recorder_file);
    if (child->has_process) {
        child_close(&child->process);
    }
}

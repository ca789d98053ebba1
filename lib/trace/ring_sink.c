/* The program's side of a ring. */
#include "lib/os/shared_file.h"
#include "lib/trace/ring.h"
#include "lib/trace/sink.h"

#include <errno.h>

static trace_ring *ring;
static uint64_t written;
static uint64_t room_until; /* BEHIND holds up to here, whatever the drainer does */

/* Returns false if the drainer has gone. */
static bool wait_for_room(size_t size) {
    for (;;) {
        room_until = atomic_load_explicit(&ring->drained, memory_order_acquire) + TRACE_RING_BYTES;
        if (written + size <= room_until) {
            return true;
        }
        if (strata_os_parent_process() != ring->drainer) {
            return false;
        }
        int saved_errno = errno;
        strata_os_pause();
        errno = saved_errno;
    }
}

static bool write_to_ring(const uint8_t *event, size_t size) {
    if (written + size > room_until && !wait_for_room(size)) {
        return false;
    }
    uint8_t *bytes = ring->bytes;
    uint64_t end = written;
    for (size_t index = 0; index < size; index++) {
        bytes[end++ % TRACE_RING_BYTES] = event[index];
    }
    written = end;
    atomic_store_explicit(&ring->written, end, memory_order_release);
    return true;
}

const trace_sink *strata_trace_ring_sink(const char *path) {
    static const trace_sink sink = {write_to_ring, NULL};
    ring = path == NULL ? NULL : strata_os_file_map_existing(path, sizeof *ring);
    if (ring == NULL) {
        return NULL;
    }
    /* An image that matches belongs to another copy of the library in this program. */
    if (ring->magic != TRACE_RING_MAGIC || ring->owner != strata_os_process() ||
        ring->image == strata_os_program_image()) {
        strata_os_file_unmap(ring, sizeof *ring);
        return NULL;
    }
    ring->image = strata_os_program_image();
    written = atomic_load(&ring->written);
    return &sink;
}

/* Writes a file through a window that slides along it.
 *
 * Invariant, true at every instant, since the program may be killed.
 * OPEN_ENDED: the whole events are followed by a zero byte, and by more bytes than an event takes.
 */
#include "lib/internal/trace_format.h"
#include "lib/os/shared_file.h"
#include "lib/trace/sink.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

/* A multiple of every page size. */
enum { WINDOW_STEP = 256 << 10, WINDOW_BYTES = WINDOW_STEP + 4 * TRACE_LONGEST_EVENT };

static os_shared_file file;
static uint8_t *window;
static uint64_t window_offset;
static size_t filled;

static bool slide_window(void) {
    int saved_errno = errno;
    uint8_t *next = strata_os_file_map(&file, window_offset + WINDOW_STEP, WINDOW_BYTES);
    if (next != NULL) {
        strata_os_file_unmap(window, WINDOW_BYTES);
        window = next;
        window_offset += WINDOW_STEP;
        filled -= WINDOW_STEP;
    }
    errno = saved_errno;
    return next != NULL;
}

static uint8_t *buffer_in_file(void) {
    return filled < WINDOW_STEP || slide_window() ? window + filled : NULL;
}

static uint8_t *commit_to_file(uint8_t kind, uint8_t length) {
    window[filled + 1] = length;
    atomic_thread_fence(memory_order_release);
    window[filled] = kind; /* OPEN_ENDED: the kind goes last */
    filled += TRACE_PREFIX_BYTES + length;
    return buffer_in_file();
}

static void finish_file(void) {
    if (commit_to_file(TRACE_END, 1) != NULL) { /* its one field is the buffer's 0 */
        strata_os_file_unmap(window, WINDOW_BYTES);
        strata_os_file_finish(&file, window_offset + filled);
    }
}

const trace_sink *strata_trace_file_sink(const char *path) {
    static const trace_sink sink = {buffer_in_file, commit_to_file, finish_file};
    if (!strata_os_file_create(&file, path)) {
        return NULL;
    }
    window = strata_os_file_map(&file, 0, WINDOW_BYTES);
    if (window == NULL) {
        int cause = errno;
        strata_os_file_finish(&file, 0);
        errno = cause;
        return NULL;
    }
    memcpy(window, TRACE_HEADER, TRACE_HEADER_BYTES);
    filled = TRACE_HEADER_BYTES;
    return &sink;
}

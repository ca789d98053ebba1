/* Where a trace's events go. Either kind of sink is a shared mapping, so an event outlives the
 * program from the moment that it is written. A process has at most one. */
#ifndef LIB_TRACE_SINK_H
#define LIB_TRACE_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct trace_sink {
    /* Writes one whole event. Returns false if no more can be written. */
    bool (*write)(const uint8_t *event, size_t size);
    /* Ends the trace as the program exits. NULL if that is not the program's job. */
    void (*finish)(void);
} trace_sink;

/* An uncompressed trace file. Returns NULL, with errno set, if it cannot be written. */
const trace_sink *strata_trace_file_sink(const char *path);

/* The ring at `path`. Returns NULL if that is NULL, or the ring is not this program's to take. */
const trace_sink *strata_trace_ring_sink(const char *path);

#endif

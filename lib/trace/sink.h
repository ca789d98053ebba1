/* Where a trace's events go. Either kind of sink is a shared mapping, so an event outlives the
 * program from the moment that it is written. A process has at most one. */
#ifndef LIB_TRACE_SINK_H
#define LIB_TRACE_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An event is built in place: its fields go into the buffer, after two bytes that `commit` fills.
 */
typedef struct trace_sink {
    /* A buffer for the longest event, or NULL if no more can be written. */
    uint8_t *(*buffer)(void);
    /* Makes an event of the buffer's first `length` bytes of fields, and returns the next buffer.
     */
    uint8_t *(*commit)(uint8_t kind, uint8_t length);
    /* Ends the trace as the program exits. NULL if that is not the program's job. */
    void (*finish)(void);
} trace_sink;

/* An uncompressed trace file. Returns NULL, with errno set, if it cannot be written. */
const trace_sink *strata_trace_file_sink(const char *path);

/* The ring at `path`. Returns NULL if that is NULL, or the ring is not this program's to take. */
const trace_sink *strata_trace_ring_sink(const char *path);

#endif

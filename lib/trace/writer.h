/* Turns a process's events into one stream, in an order that could have happened: a block is
 * reported after it is allocated and before it is released, and a call that does both holds the
 * lock throughout. */
#ifndef LIB_TRACE_WRITER_H
#define LIB_TRACE_WRITER_H

#include "lib/trace/sink.h"

/* Starts the trace, unless `sink` is NULL. A forked child stops tracing. */
void strata_trace_writer_start(const trace_sink *sink);

void strata_trace_writer_finish(void);

/* Takes the lock and returns true, or returns false because tracing is off. */
bool strata_trace_writer_lock(void);
void strata_trace_writer_unlock(void);

/* With the lock held, reports any heap call. `before` is NULL for an allocation, and `after` for a
 * release. `alignment` is 0 unless the call asked for one, and `stack` unless the trace has them.
 */
void strata_trace_writer_call_from(const void *before, const void *after, size_t size,
                                   size_t alignment, uint32_t stack);

/* The same, taking the lock itself. */
void strata_trace_writer_report_from(const void *before, const void *after, size_t size,
                                     size_t alignment, uint32_t stack);

static inline void strata_trace_writer_call(const void *before, const void *after, size_t size,
                                            size_t alignment) {
    strata_trace_writer_call_from(before, after, size, alignment, 0);
}

static inline void strata_trace_writer_report(const void *before, const void *after, size_t size,
                                              size_t alignment) {
    strata_trace_writer_report_from(before, after, size, alignment, 0);
}

/* Writes an event of up to 8 numbers and then, unless it is NULL, a text. A long text is cut
 * between two characters. Takes the lock itself. */
void strata_trace_writer_event(uint8_t kind, const uint64_t *numbers, size_t count,
                               const char *text);

/* The same, with a text of up to 127 bytes of any value. All its fields must fit in 255 bytes. */
void strata_trace_writer_bytes(uint8_t kind, const uint64_t *numbers, size_t count,
                               const void *bytes, size_t size);

#endif

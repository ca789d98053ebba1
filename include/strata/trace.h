/* Reporting what a program does with its storage to a trace, which `strata replay` reads.
 *
 * A program linked with the library is traced if STRATA_TRACE names a file when it starts, or if
 * the `strata` command runs it for that purpose. The library's allocators then report their calls
 * by themselves; this header is for a client that reports blocks of its own. Child processes are
 * not traced. Every function may be called from any thread, and does nothing if tracing is off. */
#ifndef STRATA_TRACE_H
#define STRATA_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns whether the program is being traced, and stops the library's allocators from reporting.
 * A client that cuts its objects from their blocks calls this first, so that each counts once. */
STRATA_API bool strata_trace_take_over(void);

/* Call after the block is allocated. `alignment` is a power of two, or 0 for the usual one. */
STRATA_API void strata_trace_allocate(const void *block, size_t size, size_t alignment);

/* Call once `block` has become `resized`, before another thread can allocate at its old address. */
STRATA_API void strata_trace_resize(const void *block, const void *resized, size_t size);

/* Call before the block is released. */
STRATA_API void strata_trace_release(const void *block);

/* The same as strata_trace_take_over, but each strata_heap made from now on reports how its blocks
 * and holes lie, which `strata view` draws. */
STRATA_API bool strata_trace_take_over_layout(void);

/* Reports how a block of some other allocator lies: all its bytes, and whether it is now in use or
 * waits for a request of its own size. */
STRATA_API void strata_trace_span(const void *block, size_t size, bool is_used);

enum { STRATA_TRACE_MOST_NUMBERS = 12, STRATA_TRACE_MOST_BYTES = 120 };

/* Writes one of a language's own events, whose kinds run from 80 to 255: its numbers and then,
 * unless `bytes` is NULL, its text. Does nothing past the limits above. */
STRATA_API void strata_trace_event(unsigned kind, const uint64_t *numbers, size_t count,
                                   const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif

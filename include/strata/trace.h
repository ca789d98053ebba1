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

#ifdef __cplusplus
}
#endif

#endif

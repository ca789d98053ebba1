/* The memory that a traced program shares with the `strata` command that drains it. It is no file
 * format: both sides come from one build.
 *
 * Invariant.
 * BEHIND: drained <= written <= drained + TRACE_RING_BYTES, and `written` lies between events.
 *         Only the program moves `written`, and only the command `drained`. */
#ifndef LIB_TRACE_RING_H
#define LIB_TRACE_RING_H

#include "lib/internal/trace_format.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

/* The variables that name a ring's file: to the library, and to the recorder of malloc's calls. */
#define TRACE_RING_FOR_LIBRARY "STRATA_TRACE_RING"
#define TRACE_RING_FOR_RECORDER "STRATA_RECORD_RING"

#define TRACE_RING_MAGIC UINT64_C(0x31676E6972617274)
enum { TRACE_RING_BYTES = 4 << 20, TRACE_RING_LINE = 128 };

typedef struct trace_ring {
    alignas(TRACE_RING_LINE) _Atomic uint64_t written;
    uint64_t magic;
    int64_t drainer; /* process ids */
    int64_t owner;   /* the only process that may write; it keeps the ring across exec */
    uint64_t image;  /* the program that last took the ring, or 0 */
    alignas(TRACE_RING_LINE) _Atomic uint64_t drained;
    /* An event is built whole past the end, and that part is then copied to the start. */
    alignas(TRACE_RING_LINE) uint8_t bytes[TRACE_RING_BYTES + TRACE_LONGEST_EVENT];
} trace_ring;

#endif

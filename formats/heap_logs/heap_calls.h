/* The calls of a trace or log, ready to run: each live block has a slot, a small number that is
 * used again once the block is gone. Every call is valid, so a release or a resize names a live
 * slot and an allocation an empty one. Memory grows with the live blocks, not with the file. */
#ifndef FORMATS_HEAP_LOGS_HEAP_CALLS_H
#define FORMATS_HEAP_LOGS_HEAP_CALLS_H

#include "formats/heap_logs/heap_log.h"

typedef struct heap_call {
    uint64_t size : HEAP_LOG_SIZE_BITS;
    uint64_t kind : 8; /* EVENT_ALLOCATE, EVENT_RELEASE or EVENT_RESIZE */
    uint64_t alignment_bits : 8;
    uint32_t slot;
    uint32_t stack; /* its id in a trace, or 0 */
} heap_call;

typedef struct heap_calls_summary {
    const char *format;
    bool has_lines;
    uint64_t calls;
    uint64_t slots; /* the most blocks that were live at once */
    heap_log_notes notes;
} heap_calls_summary;

/* Receives each call in turn, and returns whether to go on. `from` tells how far the reading is. */
typedef bool heap_call_receiver(void *context, const heap_call *call, const input *from);

/* Returns false if the receiver did, or after printing why the file is refused. */
bool heap_calls_read(const char *path, heap_call_receiver *receive, void *context,
                     heap_calls_summary *summary);

/* The same, also passing on a trace's other events, in their order among the calls. */
bool heap_calls_read_with(const char *path, heap_call_receiver *receive,
                          other_event_receiver *receive_other, void *context,
                          heap_calls_summary *summary);

#endif

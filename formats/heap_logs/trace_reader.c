/* Reads strata's own traces; lib/internal/trace_format.h gives their bytes. */
#include "formats/heap_logs/heap_log.h"
#include "formats/heap_logs/trace_fields.h"

#include <inttypes.h>
#include <string.h>

bool looks_like_trace(const input *in) {
    size_t held = (size_t)(in->end - in->next);
    return memcmp(in->next, TRACE_MAGIC, held < TRACE_MAGIC_BYTES ? held : TRACE_MAGIC_BYTES) == 0;
}

static bool read_header(input *in) {
    if (input_fill(in) < TRACE_HEADER_BYTES) {
        return input_fail_at_offset(in, "the trace is truncated inside its header");
    }
    in->next += TRACE_MAGIC_BYTES;
    uint32_t version = 0;
    for (int index = 3; index >= 0; index--) {
        version = version << 8 | in->next[index];
    }
    if (version == 0) {
        return input_fail_at_offset(in, "the trace is corrupt: it has no version");
    }
    if (version > TRACE_VERSION) {
        return input_fail_at_offset(
            in, "the trace has version %" PRIu32 ", which is newer than this strata's %d", version,
            TRACE_VERSION);
    }
    in->next += TRACE_HEADER_BYTES - TRACE_MAGIC_BYTES;
    return true;
}

static bool take_address(heap_log *log, trace_fields *from, uint64_t *address) {
    uint64_t step = 0;
    bool is_whole = take_trace_field(from, &step);
    *address = log->last_address = trace_take_step(log->last_address, step);
    return is_whole;
}

static bool take_size(trace_fields *from, heap_event *event) {
    return take_trace_field(from, &event->size) && event->size >> HEAP_LOG_SIZE_BITS == 0;
}

static bool take_alignment(trace_fields *from, heap_event *event) {
    uint64_t bits = 0;
    bool is_whole = from->next == from->end || take_trace_field(from, &bits);
    event->alignment_bits = (uint8_t)bits;
    return is_whole && bits <= HEAP_LOG_LARGEST_ALIGNMENT_BITS;
}

static bool take_stack(trace_fields *from, heap_event *event) {
    uint64_t id = 0;
    event->stack = take_trace_field(from, &id) && id <= UINT32_MAX ? (uint32_t)id : 0;
    return true; /* it is optional */
}

static bool decode(heap_log *log, trace_kind kind, trace_fields from, heap_event *event) {
    switch (kind) {
    case TRACE_ALLOCATE:
        event->kind = EVENT_ALLOCATE;
        return take_address(log, &from, &event->after) && take_size(&from, event) &&
               take_alignment(&from, event) && take_stack(&from, event);
    case TRACE_RELEASE:
        event->kind = EVENT_RELEASE;
        return take_address(log, &from, &event->before);
    case TRACE_RESIZE:
        event->kind = EVENT_RESIZE;
        return take_address(log, &from, &event->before) &&
               take_address(log, &from, &event->after) && take_size(&from, event) &&
               take_stack(&from, event);
    default:
        event->kind = EVENT_RESTART;
        log->last_address = 0;
        return true;
    }
}

/* Reads to the end of the file, which also verifies a compressed one's checksum. */
static bool rest_is_zero(input *in) {
    while (input_fill(in) > 0) {
        while (in->next < in->end && *in->next == 0) {
            in->next++;
        }
        if (in->next < in->end) {
            return false;
        }
    }
    return true;
}

static bool read_end(heap_log *log, trace_fields from) {
    uint64_t signal = 0;
    if (!take_trace_field(&from, &signal) || signal > UINT8_MAX) {
        return input_fail_at_offset(&log->in, "the trace is corrupt: its last event is malformed");
    }
    log->notes.signal = (int)signal;
    log->in.next += from.end - log->in.next;
    if (!rest_is_zero(&log->in)) {
        input_fail_at_offset(&log->in, "the trace is corrupt: it goes on after its end");
    }
    return false;
}

/* A killed program leaves at most the body of one event in space that is otherwise zero. */
static bool read_unwritten(heap_log *log) {
    input *in = &log->in;
    in->next += input_fill(in) > TRACE_LONGEST_EVENT ? TRACE_LONGEST_EVENT : 0;
    log->notes.is_truncated = true;
    if (!rest_is_zero(in)) {
        input_fail_at_offset(in, "the trace is corrupt: it goes on after an event of kind 0");
    }
    return false;
}

static bool read_trace_event(heap_log *log, heap_event *event) {
    input *in = &log->in;
    if (log->events == 0 && !read_header(in)) {
        return false;
    }
    while (!in->has_failed) {
        size_t held = input_fill(in);
        if (held < 2 || held < 2 + (size_t)in->next[1]) {
            log->notes.is_truncated = true;
            return false;
        }
        trace_kind kind = in->next[0];
        size_t length = 2 + (size_t)in->next[1];
        trace_fields body = {in->next + 2, in->next + length};
        if (kind == TRACE_UNWRITTEN || kind == TRACE_END) {
            return kind == TRACE_END ? read_end(log, body) : read_unwritten(log);
        }
        bool is_known = kind <= TRACE_RESIZE;
        if (is_known && !decode(log, kind, body, event)) {
            return input_fail_at_offset(in, "the trace is corrupt: an event is malformed");
        }
        in->next += length;
        if (is_known) {
            return true;
        }
        log->notes.unknown_events += kind != TRACE_STACK && kind != TRACE_PLACE;
        if (log->receive_other != NULL &&
            !log->receive_other(log->context, in->next - length, length)) {
            return false;
        }
    }
    return false;
}

const heap_log_format trace_format = {.name = "trace", .read = read_trace_event};

#include "formats/heap_logs/heap_calls.h"

#include <inttypes.h>

#define typeof __typeof__ /* stb_ds uses the GNU spelling */
#include <stb/stb_ds.h>

enum { MOST_LIVE_BLOCKS = 1 << 30 };

typedef struct named_block {
    uint64_t key; /* the file's name for the block */
    uint32_t value;
} named_block;

typedef struct call_reader {
    heap_log log;
    named_block *live;
    uint32_t *empty_slots;
    heap_calls_summary *summary;
    heap_call_receiver *receive;
    void *context;
} call_reader;

static bool deliver(call_reader *reader, heap_event_kind kind, uint32_t slot,
                    const heap_event *event) {
    heap_call call = {event->size, kind, event->alignment_bits, slot, event->stack};
    reader->summary->calls++;
    return reader->receive(reader->context, &call, &reader->log.in);
}

static bool release_slot(call_reader *reader, uint32_t slot) {
    arrput(reader->empty_slots, slot);
    return deliver(reader, EVENT_RELEASE, slot, &(heap_event){0});
}

/* Takes the name from a live block and stores its slot; or returns false. */
static bool take_name(call_reader *reader, uint64_t name, uint32_t *slot) {
    ptrdiff_t index = hmgeti(reader->live, name);
    if (index < 0) {
        return false;
    }
    *slot = reader->live[index].value;
    return hmdel(reader->live, name);
}

/* A name that is given again while it is live means that the log missed a release. */
static bool vacate_name(call_reader *reader, uint64_t name) {
    uint32_t slot = 0;
    if (!take_name(reader, name, &slot)) {
        return true;
    }
    if (reader->log.format->is_complete) {
        return input_fail_at_line(&reader->log.in, "block %" PRIu64 " is allocated already", name);
    }
    reader->log.notes.missing_releases++;
    return release_slot(reader, slot);
}

static bool allocate(call_reader *reader, const heap_event *event) {
    if (!vacate_name(reader, event->after)) {
        return false;
    }
    if (hmlen(reader->live) == MOST_LIVE_BLOCKS) {
        return input_fail(&reader->log.in, "more than %d blocks are live", MOST_LIVE_BLOCKS);
    }
    uint32_t slot = arrlen(reader->empty_slots) > 0 ? arrpop(reader->empty_slots)
                                                    : (uint32_t)reader->summary->slots++;
    hmput(reader->live, event->after, slot);
    return deliver(reader, EVENT_ALLOCATE, slot, event);
}

static bool release_or_resize(call_reader *reader, const heap_event *event) {
    uint32_t slot = 0;
    if (!take_name(reader, event->before, &slot)) {
        bool is_complete = reader->log.format->is_complete;
        if (is_complete && event->kind == EVENT_RELEASE) {
            return input_fail_at_line(&reader->log.in, "release of unknown block %" PRIu64,
                                      event->before);
        }
        /* In a complete log, to resize a new block is to call realloc with null. */
        reader->log.notes.unknown_releases += !is_complete;
        return event->kind == EVENT_RELEASE || allocate(reader, event);
    }
    if (event->kind == EVENT_RELEASE) {
        return release_slot(reader, slot);
    }
    if (!vacate_name(reader, event->after)) {
        return false;
    }
    hmput(reader->live, event->after, slot);
    return deliver(reader, EVENT_RESIZE, slot, event);
}

static bool restart(call_reader *reader) {
    for (ptrdiff_t index = 0; index < hmlen(reader->live); index++) {
        if (!release_slot(reader, reader->live[index].value)) {
            return false;
        }
    }
    hmfree(reader->live);
    return true;
}

static bool read_all(call_reader *reader) {
    heap_event event;
    while (heap_log_read(&reader->log, &event)) {
        bool goes_on = event.kind == EVENT_ALLOCATE  ? allocate(reader, &event)
                       : event.kind == EVENT_RESTART ? restart(reader)
                                                     : release_or_resize(reader, &event);
        if (!goes_on) {
            return false;
        }
    }
    return !reader->log.in.has_failed;
}

bool heap_calls_read(const char *path, heap_call_receiver *receive, void *context,
                     heap_calls_summary *summary) {
    return heap_calls_read_with(path, receive, NULL, context, summary);
}

bool heap_calls_read_with(const char *path, heap_call_receiver *receive,
                          other_event_receiver *receive_other, void *context,
                          heap_calls_summary *summary) {
    call_reader reader = {.summary = summary, .receive = receive, .context = context};
    if (!heap_log_open(&reader.log, path)) {
        return false;
    }
    reader.log.receive_other = receive_other;
    reader.log.context = context;
    const heap_log_format *format = reader.log.format;
    *summary = (heap_calls_summary){.format = format->name, .has_lines = format->has_lines};
    bool is_read = read_all(&reader);
    summary->notes = reader.log.notes;
    input_close(&reader.log.in);
    hmfree(reader.live);
    arrfree(reader.empty_slots);
    return is_read;
}

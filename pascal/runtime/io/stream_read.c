/* The reading side of a stream. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
enum { MARK_BYTES = sizeof BYTE_ORDER_MARK - 1 };

static bool rewind_temporary(pas_at at, pas_stream *stream) {
    if (stream->mode == PAS_WRITING && !pas_stream_finish_writing(at, stream)) {
        return false;
    }
    return stream->descriptor < 0 || lseek(stream->descriptor, 0, SEEK_SET) == 0 ||
           pas_stream_failed(at, stream, "rewind", PAS_LOOKS);
}

static bool reopen(pas_at at, pas_stream *stream) {
    return pas_stream_shut(at, stream) &&
           (pas_stream_open(stream, O_RDONLY) || pas_stream_failed(at, stream, "open", PAS_LOOKS));
}

void pas_stream_start_reading(pas_at at, pas_stream *stream) {
    if ((stream->origin == PAS_NAMED ? reopen : rewind_temporary)(at, stream)) {
        pas_stream_begin_reading(at, stream);
    }
}

void pas_stream_begin_reading(pas_at at, pas_stream *stream) {
    stream->is_exhausted = stream->descriptor < 0;
    pas_stream_reserve(at, stream,
                       stream->is_exhausted ? PAS_FIRST_BUFFER_BYTES : PAS_BUFFER_BYTES);
    size_t available = stream->is_exhausted ? stream->kept : 0;
    stream->cursor = (pas_cursor){stream->bytes, stream->bytes + available, NULL, NULL};
    stream->mode = PAS_READING;
    stream->last = '\n';
    stream->element_at = NULL;
    stream->is_raw = pas_running.program->is_turbo;
    stream->is_read_back = stream->at_start = true;
    stream->after_return = false;
}

ssize_t pas_read_some(pas_at at, int descriptor, void *bytes, size_t count) {
    /* Whoever keeps a program waiting may well stop it, so its files are brought up to date too. */
    if (descriptor == STDIN_FILENO) {
        if (pas_standard_output != NULL) {
            pas_stream_flush(at, pas_standard_output);
        }
        pas_flush_files();
    }
    for (;;) {
        ssize_t got = read(descriptor, bytes, count);
        if (got >= 0 || (errno != EINTR && errno != EAGAIN)) {
            return got;
        }
        poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, -1);
    }
}

static void skip_mark(pas_cursor *cursor) {
    if (cursor->read_end - cursor->read_next >= MARK_BYTES &&
        memcmp(cursor->read_next, BYTE_ORDER_MARK, MARK_BYTES) == 0) {
        cursor->read_next += MARK_BYTES;
    }
}

/* Text from outside loses its byte order mark, and each of its lines ends in one line feed. */
static void normalise(pas_stream *stream) {
    pas_cursor *cursor = &stream->cursor;
    size_t count = (size_t)(cursor->read_end - cursor->read_next);
    if (stream->at_start) {
        skip_mark(cursor);
    }
    if (!stream->after_return && memchr(stream->bytes, '\r', count) == NULL) {
        return;
    }
    unsigned char *kept = cursor->read_next;
    for (const unsigned char *next = kept; next < cursor->read_end; next++) {
        bool is_second_half = stream->after_return && *next == '\n';
        stream->after_return = *next == '\r';
        if (!is_second_half) {
            *kept++ = stream->after_return ? '\n' : *next;
        }
    }
    cursor->read_end = kept;
}

static void shape_as_lines(pas_stream *stream) {
    pas_cursor *cursor = &stream->cursor;
    if (stream->is_exhausted && stream->last != '\n') {
        *cursor->read_end++ = '\n';
    }
    if (stream->origin != PAS_TEMPORARY) {
        normalise(stream);
    }
    if (cursor->read_next < cursor->read_end) {
        stream->last = cursor->read_end[-1];
    }
}

static bool read_more(pas_at at, pas_stream *stream) {
    stream->at_start &= stream->cursor.read_end == stream->bytes;
    ssize_t count = pas_read_some(at, stream->descriptor, stream->bytes, stream->capacity);
    if (count < 0) {
        return pas_stream_failed(at, stream, "read", PAS_LOOKS);
    }
    if (stream->origin == PAS_STANDARD) {
        PAS_TRACE(read, stream->bytes, (size_t)count);
    }
    if (stream->echoed != NULL) {
        stream->echoed(pas_text_at(stream->bytes, count));
    }
    stream->element_at = NULL;
    stream->is_exhausted = count == 0;
    stream->cursor.read_next = stream->bytes;
    stream->cursor.read_end = stream->bytes + count;
    if (stream->element_bytes == 0 && !stream->is_raw) {
        shape_as_lines(stream);
    }
    return true;
}

bool pas_stream_fill(pas_at at, pas_stream *stream) {
    const pas_cursor *cursor = &stream->cursor;
    /* In Turbo Pascal, what is added to a file after its end was reached can still be read. */
    stream->is_exhausted &= !(stream->is_raw && stream->records.is_regular);
    while (cursor->read_next == cursor->read_end && !stream->is_exhausted &&
           read_more(at, stream)) {
    }
    return cursor->read_next < cursor->read_end;
}

void pas_stream_skip_mark(pas_at at, pas_stream *stream) {
    if (stream->is_raw && pas_stream_fill(at, stream) && stream->at_start &&
        stream->cursor.read_next == stream->bytes) {
        skip_mark(&stream->cursor);
    }
}

/* The writing side of a stream. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

pas_stream *pas_standard_output;

static bool is_standard_output(const pas_stream *stream) {
    return stream->origin == PAS_STANDARD && stream->descriptor == STDOUT_FILENO;
}

static size_t bytes_held(const pas_stream *stream) {
    const unsigned char *end = stream->cursor.write_next;
    return end != NULL ? (size_t)(end - stream->bytes) : 0;
}

size_t pas_write_all(int descriptor, const void *bytes, size_t count) {
    size_t done = 0;
    while (done < count) {
        ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    return done;
}

/* A cursor with no room stays so: each write to it must come to pas_stream_write. */
static void hold(pas_stream *stream, size_t count) {
    pas_cursor *cursor = &stream->cursor;
    bool is_open = cursor->write_end != cursor->write_next;
    cursor->write_next = stream->bytes + count;
    cursor->write_end = is_open ? cursor->write_end : cursor->write_next;
}

bool pas_stream_drain(pas_stream *stream) {
    size_t count = bytes_held(stream);
    if (count == 0 || stream->descriptor < 0) {
        return true;
    }
    stream->last = stream->bytes[count - 1];
    size_t written = pas_write_all(stream->descriptor, stream->bytes, count);
    int error = errno;
    if (is_standard_output(stream)) {
        PAS_TRACE(wrote, stream->bytes, written);
    }
    memmove(stream->bytes, stream->bytes + written, count - written);
    hold(stream, count - written);
    errno = error;
    return written == count;
}

bool pas_stream_flush(pas_at at, pas_stream *stream) {
    if (pas_stream_drain(stream)) {
        return true;
    }
    hold(stream, 0);
    return pas_stream_failed(at, stream, "write to", PAS_SAVES);
}

void pas_flush_output(void) {
    if (pas_standard_output != NULL) {
        pas_stream_drain(pas_standard_output);
    }
}

void pas_flush_files(void) {
    for (pas_stream *each = pas_streams; each != NULL; each = each->next) {
        if (each->origin != PAS_TEMPORARY) {
            pas_stream_drain(each);
        }
    }
}

/* The buffer grows with the file, so that a small file costs little, and a device that takes
 * nothing says so early. */
static bool make_space(pas_at at, pas_stream *stream) {
    bool may_grow = stream->capacity < PAS_BUFFER_BYTES || stream->origin == PAS_STRING;
    if (stream->descriptor < 0 && !may_grow && !pas_stream_open_temporary(at, stream)) {
        return false;
    }
    if (!pas_stream_flush(at, stream)) {
        return false;
    }
    size_t count = bytes_held(stream);
    pas_stream_reserve(at, stream, may_grow ? 4 * stream->capacity : 0);
    stream->cursor.write_next = stream->cursor.write_end = stream->bytes + count;
    return true;
}

static bool take_turn(pas_at at, pas_stream *stream) {
    pas_stream *last = pas_standard_output;
    if (last != NULL && last != stream) {
        last->cursor.write_end = last->cursor.write_next;
        if (!pas_stream_flush(at, last)) {
            return false;
        }
    }
    pas_standard_output = stream;
    return true;
}

void pas_stream_write(pas_at at, pas_stream *stream, const void *bytes, size_t count) {
    if (stream->origin == PAS_NOWHERE || (is_standard_output(stream) && !take_turn(at, stream))) {
        return;
    }
    pas_text rest = {bytes, (int64_t)count};
    rest = stream->draw != NULL ? stream->draw(rest) : rest;
    while (rest.length > 0 && (bytes_held(stream) < stream->capacity || make_space(at, stream))) {
        int64_t run = pas_clamp(rest.length, (int64_t)(stream->capacity - bytes_held(stream)));
        stream->cursor.write_next = mempcpy(stream->cursor.write_next, rest.at, (size_t)run);
        rest = (pas_text){rest.at + run, rest.length - run};
    }
    stream->cursor.write_end =
        stream->draw != NULL ? stream->cursor.write_next : stream->bytes + stream->capacity;
    if (stream->draw != NULL && stream->is_terminal) {
        pas_stream_flush(at, stream);
    }
}

void pas_stream_preserve(pas_at at, pas_stream *stream) {
    if (stream->descriptor < 0 && pas_stream_open_temporary(at, stream) &&
        pas_write_all(stream->descriptor, stream->bytes, stream->kept) < stream->kept) {
        pas_stream_failed(at, stream, "write to", PAS_SAVES);
    }
}

void pas_stream_start_writing(pas_at at, pas_stream *stream) {
    if (!pas_stream_shut(at, stream)) {
        return;
    }
    if (stream->origin == PAS_NAMED && !pas_stream_open(stream, O_WRONLY | O_CREAT | O_TRUNC)) {
        pas_stream_failed(at, stream, "open", PAS_LOOKS);
        return;
    }
    pas_stream_begin_writing(at, stream);
}

void pas_stream_begin_writing(pas_at at, pas_stream *stream) {
    pas_stream_reserve(at, stream, PAS_FIRST_BUFFER_BYTES);
    stream->mode = PAS_WRITING;
    stream->last = '\n';
    stream->is_terminal = stream->origin == PAS_STANDARD && stream->descriptor == STDERR_FILENO;
    stream->is_terminal |=
        stream->descriptor >= 0 && !stream->records.is_regular && isatty(stream->descriptor);
    stream->has_contents = true;
    stream->is_read_back = false;
    size_t capacity = is_standard_output(stream) ? 0 : stream->capacity;
    stream->cursor = (pas_cursor){NULL, NULL, stream->bytes, stream->bytes + capacity};
}

/* ISO 7185 ends a last line that the program left open. */
bool pas_stream_finish_writing(pas_at at, pas_stream *stream) {
    size_t count = bytes_held(stream);
    bool is_text = stream->element_bytes == 0 && stream->origin == PAS_TEMPORARY;
    if (is_text && (count > 0 ? stream->bytes[count - 1] : stream->last) != '\n') {
        pas_stream_write(at, stream, "\n", 1);
    }
    bool is_whole = pas_stream_flush(at, stream);
    stream->kept = bytes_held(stream);
    stream->mode = PAS_UNOPENED;
    stream->cursor = (pas_cursor){0};
    return is_whole;
}

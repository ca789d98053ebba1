#include "pascal/runtime/stream.h"

#include "pascal/runtime/kept_elements.h"
#include "pascal/runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_BUFFER_BYTES = 256, BUFFER_BYTES = 64 << 10 };

static pas_stream *streams;
static pas_stream *standard_output;

PAS_FAULT static void fault_system(pas_at at, const pas_stream *stream, const char *action) {
    const char *reason = strerror(errno);
    pas_fault(at, "cannot %s %s: %s", action,
              stream->path != NULL ? stream->path : "a temporary file", reason);
}

pas_stream *pas_stream_of(pas_at at, pas_file *file, int64_t element_bytes) {
    if (*file != NULL) {
        return (pas_stream *)*file;
    }
    pas_stream *stream = calloc(1, sizeof *stream + (size_t)element_bytes + 1);
    if (stream == NULL) {
        pas_fault(at, "out of memory for the file '%s'", pas_subject(at).text);
    }
    stream->descriptor = -1;
    stream->element_bytes = (size_t)element_bytes;
    stream->next = streams;
    if (streams != NULL) {
        streams->previous = stream;
    }
    streams = stream;
    *file = &stream->cursor;
    return stream;
}

pas_stream *pas_stream_in(pas_at at, pas_file *file, pas_mode mode) {
    pas_stream *stream = (pas_stream *)*file;
    if (PAS_RARELY(stream == NULL || stream->mode != mode)) {
        bool reads = mode == PAS_READING;
        pas_fault(at, "the file is not open for %s in '%s'; call %s first",
                  reads ? "reading" : "writing", pas_subject(at).text, reads ? "reset" : "rewrite");
    }
    return stream;
}

void pas_close(pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL) {
        return;
    }
    *(stream->previous != NULL ? &stream->previous->next : &streams) = stream->next;
    if (stream->next != NULL) {
        stream->next->previous = stream->previous;
    }
    if (!pas_stream_shut(stream)) {
        pas_fail("cannot write to %s: %s", stream->path, strerror(errno));
    }
    free(stream->own_path);
    free(stream->bytes);
    if (stream->kept_elements != NULL) {
        pas_kept_close(stream->kept_elements);
    } else {
        free(stream);
    }
    *file = NULL;
}

static void resize(pas_at at, pas_stream *stream, size_t capacity) {
    if (capacity <= stream->capacity) {
        return;
    }
    unsigned char *bytes = realloc(stream->bytes, capacity);
    if (bytes == NULL) {
        fault_system(at, stream, "make room for");
    }
    stream->bytes = bytes;
    stream->capacity = capacity;
}

static bool drain(pas_stream *stream) {
    unsigned char *next = stream->bytes;
    unsigned char *end = stream->cursor.write_next;
    stream->cursor.write_next = stream->bytes;
    if (stream == standard_output) {
        PAS_NARRATE(wrote, next, (size_t)(end - next));
    }
    while (next < end) {
        stream->last = end[-1];
        ssize_t written = write(stream->descriptor, next, (size_t)(end - next));
        if (written < 0 && errno != EINTR) {
            return false;
        }
        next += written > 0 ? written : 0;
    }
    return true;
}

void pas_flush_output(void) {
    if (standard_output != NULL) {
        drain(standard_output);
    }
}

/* A binary file is flushed by the C library. */
static bool flush(pas_stream *stream) {
    if (stream->binary != NULL) {
        return stream->mode == PAS_READING || fflush(stream->binary) == 0;
    }
    return stream->mode != PAS_WRITING || stream->origin == PAS_TEMPORARY || drain(stream);
}

bool pas_stream_shut(pas_stream *stream) {
    bool is_whole = flush(stream);
    int failure = errno;
    if (stream->binary != NULL) {
        fclose(stream->binary);
    } else if (stream->descriptor >= 0 && stream->origin != PAS_STANDARD) {
        close(stream->descriptor);
    }
    stream->binary = NULL;
    stream->descriptor = -1;
    stream->mode = PAS_UNOPENED;
    stream->cursor = (pas_cursor){0};
    stream->is_terminal = false;
    standard_output = standard_output != stream ? standard_output : NULL;
    errno = failure;
    return is_whole;
}

void pas_stream_flush(pas_at at, pas_stream *stream) {
    if (!drain(stream)) {
        fault_system(at, stream, "write to");
    }
}

bool pas_flush_files(void) {
    int failure = 0;
    for (pas_stream *each = streams; each != NULL; each = each->next) {
        if (!flush(each)) {
            failure = errno;
        }
    }
    errno = failure;
    return failure == 0;
}

static void open_temporary(pas_at at, pas_stream *stream) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/strata-XXXXXX", folder != NULL && *folder ? folder : "/tmp");
    stream->descriptor = mkstemp(path);
    if (stream->descriptor < 0) {
        fault_system(at, stream, "create");
    }
    unlink(path);
}

void pas_stream_preserve(pas_at at, pas_stream *stream) {
    if (stream->descriptor < 0) {
        open_temporary(at, stream);
        stream->cursor.write_next = stream->bytes + stream->kept;
        pas_stream_flush(at, stream);
        stream->cursor.write_next = NULL;
    }
}

void pas_stream_make_room(pas_at at, pas_stream *stream) {
    if (stream->cursor.write_next < stream->cursor.write_end) {
        return;
    }
    size_t used = stream->capacity;
    if (used < BUFFER_BYTES) {
        resize(at, stream, 4 * used);
        stream->cursor.write_next = stream->bytes + used;
        stream->cursor.write_end = stream->bytes + stream->capacity;
        return;
    }
    if (stream->descriptor < 0) {
        open_temporary(at, stream);
    }
    pas_stream_flush(at, stream);
}

void pas_stream_write(pas_at at, pas_stream *stream, const void *bytes, size_t count) {
    const unsigned char *next = bytes;
    while (count > 0) {
        pas_stream_make_room(at, stream);
        size_t room = (size_t)(stream->cursor.write_end - stream->cursor.write_next);
        size_t run = count < room ? count : room;
        stream->cursor.write_next = mempcpy(stream->cursor.write_next, next, run);
        next += run;
        count -= run;
    }
}

/* Closes the descriptor, and opens a named file again. */
static void reopen(pas_at at, pas_stream *stream, int flags) {
    if (stream->descriptor >= 0) {
        close(stream->descriptor);
    }
    stream->descriptor = -1;
    if (stream->origin == PAS_NAMED) {
        stream->descriptor = open(stream->path, flags | O_CLOEXEC, 0666);
        if (stream->descriptor < 0) {
            fault_system(at, stream, "open");
        }
    }
}

void pas_stream_start_writing(pas_at at, pas_stream *stream) {
    if (stream->origin != PAS_STANDARD) {
        if (stream->mode == PAS_WRITING && stream->origin == PAS_NAMED) {
            pas_stream_flush(at, stream);
        }
        stream->mode = PAS_UNOPENED;
        reopen(at, stream, O_WRONLY | O_CREAT | O_TRUNC);
    }
    pas_stream_begin_writing(at, stream);
}

void pas_stream_begin_writing(pas_at at, pas_stream *stream) {
    if (stream->origin == PAS_STANDARD && stream->descriptor == STDOUT_FILENO) {
        standard_output = stream;
        stream->is_terminal = isatty(stream->descriptor);
    }
    resize(at, stream, FIRST_BUFFER_BYTES);
    stream->mode = PAS_WRITING;
    stream->last = '\n';
    stream->cursor = (pas_cursor){NULL, NULL, stream->bytes, stream->bytes + stream->capacity};
}

static void finish_writing(pas_at at, pas_stream *stream) {
    if (stream->descriptor >= 0) {
        pas_stream_flush(at, stream);
        return;
    }
    bool has_open_line = stream->element_bytes == 0 && stream->cursor.write_next > stream->bytes &&
                         stream->cursor.write_next[-1] != '\n';
    if (has_open_line) {
        pas_stream_write(at, stream, "\n", 1);
        finish_writing(at, stream);
    }
    stream->kept = (size_t)(stream->cursor.write_next - stream->bytes);
}

void pas_stream_start_reading(pas_at at, pas_stream *stream) {
    if (stream->mode == PAS_WRITING) {
        finish_writing(at, stream);
    }
    stream->mode = PAS_READING;
    if (stream->origin == PAS_NAMED) {
        reopen(at, stream, O_RDONLY);
    } else if (stream->origin == PAS_TEMPORARY && stream->descriptor >= 0) {
        lseek(stream->descriptor, 0, SEEK_SET);
    }
    pas_stream_begin_reading(at, stream);
}

void pas_stream_begin_reading(pas_at at, pas_stream *stream) {
    stream->mode = PAS_READING;
    stream->is_exhausted = stream->descriptor < 0;
    resize(at, stream, stream->is_exhausted ? FIRST_BUFFER_BYTES : BUFFER_BYTES);
    size_t available = stream->is_exhausted ? stream->kept : 0;
    stream->cursor = (pas_cursor){stream->bytes, stream->bytes + available, NULL, NULL};
    stream->last = '\n';
    stream->element_at = NULL;
    stream->at_start = true;
    stream->after_return = false;
}

/* Text from outside loses its byte order mark, and each of its lines ends in one line feed. */
static void normalise(pas_stream *stream) {
    pas_cursor *cursor = &stream->cursor;
    size_t count = (size_t)(cursor->read_end - cursor->read_next);
    if (stream->at_start && count >= 3 && memcmp(cursor->read_next, "\xEF\xBB\xBF", 3) == 0) {
        cursor->read_next += 3;
    }
    stream->at_start = false;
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

static void read_more(pas_at at, pas_stream *stream) {
    if (stream->origin == PAS_STANDARD && standard_output != NULL) {
        pas_stream_flush(at, standard_output);
    }
    ssize_t count = read(stream->descriptor, stream->bytes, stream->capacity);
    if (count < 0) {
        if (errno != EINTR) {
            fault_system(at, stream, "read");
        }
        return;
    }
    if (stream->origin == PAS_STANDARD) {
        PAS_NARRATE(read, stream->bytes, (size_t)count);
    }
    bool is_text = stream->element_bytes == 0;
    stream->element_at = NULL;
    stream->is_exhausted = count == 0;
    if (count == 0 && is_text && stream->last != '\n') {
        stream->bytes[count++] = '\n';
    }
    stream->cursor.read_next = stream->bytes;
    stream->cursor.read_end = stream->bytes + count;
    if (is_text && stream->origin != PAS_TEMPORARY) {
        normalise(stream);
    }
    if (stream->cursor.read_next < stream->cursor.read_end) {
        stream->last = stream->cursor.read_end[-1];
    }
}

bool pas_stream_fill(pas_at at, pas_stream *stream) {
    while (stream->cursor.read_next == stream->cursor.read_end && !stream->is_exhausted) {
        read_more(at, stream);
    }
    return stream->cursor.read_next < stream->cursor.read_end;
}

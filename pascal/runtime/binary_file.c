/* Turbo Pascal's typed and untyped files. The stream keeps the position, and its mode says which
 * way the C library's file last went, which must be positioned again before it turns. */
#include "pascal/runtime/named_file.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system.h"

#include <sys/stat.h>
#include <unistd.h>

/* Null after a failure. */
static pas_stream *opened(pas_at at, const pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL || stream->binary == NULL) {
        pas_file_failed(at, PAS_NOT_OPEN,
                        "the file is not open in '%s'; call reset or rewrite first",
                        pas_subject(at).text);
        return NULL;
    }
    return stream;
}

static void turn(pas_stream *stream, pas_mode mode) {
    if (stream->mode != mode) {
        fseeko(stream->binary, stream->position, SEEK_SET);
        stream->mode = mode;
    }
}

int64_t pas_read_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count) {
    (void)unused;
    pas_stream *stream = opened(at, file);
    if (stream == NULL || count <= 0) {
        return 0;
    }
    pas_check_span(at, to,
                   pas_clamp(count, INT64_MAX / stream->record_bytes) * stream->record_bytes);
    turn(stream, PAS_READING);
    int64_t bytes =
        (int64_t)fread((char *)to.at, 1, (size_t)(count * stream->record_bytes), stream->binary);
    PAS_NARRATE(stored, to.at, bytes);
    stream->position += bytes;
    return bytes / stream->record_bytes;
}

void pas_read_all_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count) {
    if (opened(at, file) != NULL && pas_read_records(at, file, unused, to, count) < count) {
        pas_file_failed(at, PAS_READ_PAST_END, "'%s' reads past the end of the file",
                        pas_subject(at).text);
    }
}

int64_t pas_write_records(pas_at at, pas_file *file, int64_t unused, pas_span from, int64_t count) {
    (void)unused;
    pas_stream *stream = opened(at, file);
    if (stream == NULL || count <= 0) {
        return 0;
    }
    pas_check_span(at, from,
                   pas_clamp(count, INT64_MAX / stream->record_bytes) * stream->record_bytes);
    turn(stream, PAS_WRITING);
    int64_t written =
        (int64_t)fwrite(from.at, (size_t)stream->record_bytes, (size_t)count, stream->binary);
    stream->position += written * stream->record_bytes;
    if (written < count) {
        pas_system_failed(at, "write to", stream->path);
    }
    return written;
}

void pas_read_element(pas_at at, pas_file *file, void *element, int64_t bytes) {
    pas_read_all_records(at, file, 0, (pas_span){element, bytes}, 1);
}

void pas_write_element(pas_at at, pas_file *file, const void *element, int64_t bytes) {
    pas_write_records(at, file, 0, (pas_span){element, bytes}, 1);
}

void pas_seek(pas_at at, pas_file *file, int64_t unused, int64_t position) {
    (void)unused;
    pas_stream *stream = opened(at, file);
    if (stream != NULL && (position < 0 || position > INT64_MAX / stream->record_bytes)) {
        pas_file_failed(at, PAS_READ_PAST_END, "a file has no position %jd", (intmax_t)position);
    } else if (stream != NULL) {
        stream->position = position * stream->record_bytes;
        stream->mode = PAS_UNOPENED;
    }
}

int64_t pas_filepos(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    const pas_stream *stream = opened(at, file);
    return stream != NULL ? stream->position / stream->record_bytes : 0;
}

static int64_t bytes_in(const pas_stream *stream) {
    struct stat status;
    if (stream->mode != PAS_READING) {
        fflush(stream->binary);
    }
    return fstat(fileno(stream->binary), &status) == 0 ? status.st_size : 0;
}

int64_t pas_filesize(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    const pas_stream *stream = opened(at, file);
    return stream != NULL ? bytes_in(stream) / stream->record_bytes : 0;
}

bool pas_is_at_end(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    pas_stream *stream = opened(at, file);
    if (stream == NULL) {
        return true;
    }
    turn(stream, PAS_READING);
    return ungetc(getc(stream->binary), stream->binary) == EOF;
}

void pas_truncate(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    pas_stream *stream = opened(at, file);
    if (stream == NULL) {
        return;
    }
    stream->mode = PAS_UNOPENED;
    if (fflush(stream->binary) != 0 || ftruncate(fileno(stream->binary), stream->position) != 0) {
        pas_system_failed(at, "truncate", stream->path);
    }
}

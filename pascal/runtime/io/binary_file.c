/* Turbo Pascal's typed and untyped files, which are read and written at any place.
 *
 * The stream's buffer holds either bytes read ahead of the position, or bytes written just before
 * it, never both. Free Pascal has no such buffer, so writes bypass it wherever a program could
 * tell: under {$I-}, on a device, and while another variable has the same file open. */
#include "pascal/runtime/io/named_file.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A page: a program that seeks before each read should not pay for much more. */
enum { RECORD_BUFFER_BYTES = 4096 };

#define RAGGED_FILE                                                                                \
    "%s has %" PRId64 " bytes, which is no whole number of elements of %" PRId64 " bytes"
#define RAGGED_CAUSES                                                                              \
    "it may have been written with another type, or cut short, or by strata 0.1.0, whose layouts " \
    "differ ('strata upgrade' converts it)"

/* Gives -1 after a failure. */
static int64_t bytes_in(pas_at at, pas_stream *stream) {
    struct stat status;
    if (!pas_stream_flush(at, stream)) {
        return -1;
    }
    if (fstat(stream->descriptor, &status) != 0) {
        pas_stream_failed(at, stream, "measure", PAS_LOOKS);
        return -1;
    }
    return status.st_size;
}

static void empty_buffer(pas_stream *stream) {
    stream->cursor = (pas_cursor){stream->bytes, stream->bytes, stream->bytes, stream->bytes};
}

static int64_t bytes_ahead(const pas_stream *stream) {
    return stream->cursor.read_end - stream->cursor.read_next;
}

/* Takes the descriptor to a position, with an empty buffer. */
static bool move_descriptor(pas_at at, pas_stream *stream, int64_t position) {
    if (!pas_stream_flush(at, stream)) {
        return false;
    }
    if (lseek(stream->descriptor, position, SEEK_SET) < 0) {
        return pas_stream_failed(at, stream, "seek in", PAS_SAVES);
    }
    empty_buffer(stream);
    stream->records.position = position;
    return true;
}

/* Bytes that have just been written become the ones read, so that going back among them takes no
 * more system calls. The descriptor is at their end either way. */
static bool keep_written(pas_at at, pas_stream *stream) {
    unsigned char *end = stream->cursor.write_next;
    if (!pas_stream_flush(at, stream)) {
        return false;
    }
    stream->cursor = (pas_cursor){
        .read_next = end, .read_end = end, .write_next = stream->bytes, .write_end = stream->bytes};
    return true;
}

static bool move_to(pas_at at, pas_stream *stream, int64_t position) {
    pas_cursor *cursor = &stream->cursor;
    int64_t step = position - stream->records.position;
    if (step < 0 && step >= stream->bytes - cursor->write_next && !keep_written(at, stream)) {
        return false;
    }
    if (cursor->read_end == stream->bytes || step < stream->bytes - cursor->read_next ||
        step > bytes_ahead(stream)) {
        return move_descriptor(at, stream, position);
    }
    cursor->read_next += step;
    stream->records.position = position;
    return true;
}

/* Gives up what was read ahead. */
static bool catch_up(pas_at at, pas_stream *stream) {
    if (bytes_ahead(stream) > 0) {
        return move_descriptor(at, stream, stream->records.position);
    }
    stream->cursor.read_next = stream->cursor.read_end = stream->bytes;
    return true;
}

/* A file that may only be read still opens, so that it can be. */
static bool open_named(pas_at at, pas_stream *stream, int flags) {
    if (pas_stream_open(stream, flags)) {
        return true;
    }
    bool is_protected = errno == EACCES || errno == EROFS || errno == EPERM || errno == ETXTBSY;
    if (flags == O_RDWR && is_protected && pas_stream_open(stream, O_RDONLY)) {
        stream->records.may_write = false;
        return true;
    }
    return pas_stream_failed(at, stream, "open", PAS_LOOKS);
}

static bool open_descriptor(pas_at at, pas_stream *stream, int flags) {
    if (stream->origin == PAS_NAMED) {
        return open_named(at, stream, flags);
    }
    if (stream->origin == PAS_STANDARD) {
        stream->descriptor = flags == O_RDONLY ? STDIN_FILENO : STDOUT_FILENO;
        return true;
    }
    stream->records.is_regular = true;
    stream->is_read_back = stream->descriptor >= 0;
    return stream->is_read_back ? move_descriptor(at, stream, 0)
                                : pas_stream_open_temporary(at, stream);
}

void pas_open_records(pas_at at, pas_stream *stream, int flags, int64_t record_bytes,
                      bool is_typed) {
    if (record_bytes <= 0) {
        pas_file_failed(at, PAS_NOT_FOUND, "a file cannot have records of %" PRId64 " bytes",
                        record_bytes);
        return;
    }
    stream->records = (pas_records){.record_bytes = record_bytes,
                                    .may_read = (flags & O_ACCMODE) != O_WRONLY,
                                    .may_write = (flags & O_ACCMODE) != O_RDONLY,
                                    .is_generated = (flags & O_TRUNC) != 0};
    pas_stream_reserve(at, stream, RECORD_BUFFER_BYTES);
    if (!open_descriptor(at, stream, flags)) {
        return;
    }
    stream->mode = PAS_RANDOM;
    empty_buffer(stream);
    int64_t bytes = is_typed && stream->records.is_regular ? bytes_in(at, stream) : 0;
    stream->records.ragged_bytes = bytes > 0 && bytes % record_bytes != 0 ? bytes : 0;
}

static pas_stream *refuse(pas_at at, const pas_stream *stream, pas_mode mode) {
    if (stream == NULL || stream->mode != PAS_RANDOM) {
        pas_file_failed(at, PAS_NOT_OPEN,
                        "the file is not open in '%s'; call reset or rewrite first",
                        pas_subject(at).text);
    } else {
        bool reads = mode == PAS_READING;
        pas_file_failed(at, reads ? PAS_NOT_FOR_INPUT : PAS_NOT_FOR_OUTPUT,
                        "%s is open only for %s, by filemode or by its permissions",
                        pas_stream_name(stream), reads ? "writing" : "reading");
    }
    if (mode == PAS_WRITING) {
        pas_note_loss();
    }
    return NULL;
}

pas_stream *pas_records_in(pas_at at, const pas_file *file, pas_mode mode) {
    pas_stream *stream = (pas_stream *)*file;
    if (pas_is_skipped(at, mode == PAS_WRITING ? PAS_SAVES : PAS_LOOKS)) {
        return NULL;
    }
    if (PAS_RARELY(stream == NULL || stream->mode != PAS_RANDOM ||
                   (mode == PAS_READING && !stream->records.may_read) ||
                   (mode == PAS_WRITING && !stream->records.may_write))) {
        return refuse(at, stream, mode);
    }
    return PAS_RARELY(stream->records.is_shared) && !catch_up(at, stream) ? NULL : stream;
}

/* The same, at the position of the buffer variable's element. */
static pas_stream *positioned(pas_at at, const pas_file *file, pas_mode mode) {
    pas_stream *stream = pas_records_in(at, file, mode);
    if (stream == NULL || !stream->records.is_ahead) {
        return stream;
    }
    pas_records *records = &stream->records;
    records->is_ahead = false;
    return move_to(at, stream, records->position - records->record_bytes) ? stream : NULL;
}

/* A header may fairly be read from the start of a longer file, so this is no fault. */
static void warn_if_ragged(pas_at at, pas_stream *stream) {
    pas_records *records = &stream->records;
    if (PAS_RARELY(records->ragged_bytes != 0) && !records->has_warned) {
        records->has_warned = true;
        pas_remark(pas_blame(at).site, "warning",
                   RAGGED_FILE ", so it may be misread; " RAGGED_CAUSES, pas_stream_name(stream),
                   records->ragged_bytes, records->record_bytes);
    }
}

static void refuse_if_ragged(pas_at at, const pas_stream *stream) {
    const pas_records *records = &stream->records;
    if (PAS_RARELY(records->ragged_bytes != 0)) {
        pas_numbered_fault(at, PAS_NOT_WRITTEN,
                           RAGGED_FILE ", so it is left as it is; " RAGGED_CAUSES,
                           pas_stream_name(stream), records->ragged_bytes, records->record_bytes);
    }
}

/* Reads into the buffer, which has nothing ahead, or straight to `to`. Gives what read(2) does. */
static int64_t read_from_system(pas_at at, pas_stream *stream, void *to, int64_t count) {
    if (!pas_stream_flush(at, stream)) {
        return -1;
    }
    empty_buffer(stream);
    ssize_t got = pas_read_some(at, stream->descriptor, to, (size_t)count);
    if (got < 0) {
        pas_stream_failed(at, stream, "read", PAS_LOOKS);
    } else if (to == stream->bytes) {
        stream->cursor.read_end += got;
    }
    return got;
}

int64_t pas_records_read(pas_at at, pas_stream *stream, void *to, int64_t count) {
    warn_if_ragged(at, stream);
    int64_t done = 0;
    for (int64_t run = 1; done < count && run > 0;) {
        char *next = (char *)to + done;
        if (bytes_ahead(stream) > 0) {
            run = pas_clamp(count - done, bytes_ahead(stream));
            memcpy(next, stream->cursor.read_next, (size_t)run);
            stream->cursor.read_next += run;
        } else if (stream->records.is_shared || count - done >= RECORD_BUFFER_BYTES) {
            run = read_from_system(at, stream, next, count - done);
        } else if ((run = read_from_system(at, stream, stream->bytes, RECORD_BUFFER_BYTES)) > 0) {
            continue;
        }
        if (run < 0) {
            return -1;
        }
        done += run;
        stream->records.position += run;
    }
    return done;
}

static int64_t checked_bytes(pas_at at, const pas_stream *stream, pas_span span, int64_t count) {
    int64_t record_bytes = stream->records.record_bytes;
    int64_t bytes = 0;
    if (__builtin_mul_overflow(count, record_bytes, &bytes)) {
        bytes = INT64_MAX;
    }
    pas_check_span(at, span, bytes);
    return bytes;
}

int64_t pas_read_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count) {
    (void)unused;
    pas_stream *stream = positioned(at, file, PAS_READING);
    if (stream == NULL || count <= 0) {
        return 0;
    }
    int64_t bytes =
        pas_records_read(at, stream, (char *)to.at, checked_bytes(at, stream, to, count));
    if (bytes <= 0) {
        return 0;
    }
    PAS_TRACE(stored, to.at, bytes);
    return bytes / stream->records.record_bytes;
}

static void fail_past_end(pas_at at) {
    pas_file_failed(at, PAS_READ_PAST_END, "'%s' reads past the end of the file",
                    pas_subject(at).text);
}

void pas_read_all_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count) {
    if (pas_read_records(at, file, unused, to, count) < count) {
        fail_past_end(at);
    }
}

void pas_read_element(pas_at at, pas_file *file, void *element, int64_t bytes) {
    pas_stream *stream = pas_records_in(at, file, PAS_READING);
    if (stream == NULL) {
        return;
    }
    if (stream->records.is_ahead) {
        stream->records.is_ahead = false;
        memcpy(element, stream->window, (size_t)bytes);
    } else if (pas_records_read(at, stream, element, bytes) < bytes) {
        fail_past_end(at);
        return;
    }
    PAS_TRACE(stored, element, bytes);
}

void pas_give_count(void *variable, int64_t bytes, int64_t count) {
    memcpy(variable, &count, (size_t)bytes);
    PAS_TRACE(stored, variable, bytes);
}

static int64_t write_to_system(pas_at at, pas_stream *stream, const void *from, int64_t count) {
    bool is_output = stream->origin == PAS_STANDARD && pas_standard_output != NULL;
    if (!pas_stream_flush(at, is_output ? pas_standard_output : stream)) {
        return 0;
    }
    int64_t written = (int64_t)pas_write_all(stream->descriptor, from, (size_t)count);
    if (written < count) {
        pas_stream_failed(at, stream, "write to", PAS_SAVES);
    } else if (stream->origin == PAS_STANDARD) {
        PAS_TRACE(wrote, from, (size_t)count);
    }
    return written;
}

/* Gives how many of the bytes were taken. */
static int64_t write_bytes(pas_at at, pas_stream *stream, const void *from, int64_t count) {
    pas_records *records = &stream->records;
    pas_cursor *cursor = &stream->cursor;
    refuse_if_ragged(at, stream);
    if (!catch_up(at, stream)) {
        return 0;
    }
    stream->has_contents = true;
    if (pas_files_are_quiet || records->is_shared || !records->is_regular ||
        count >= RECORD_BUFFER_BYTES) {
        count = write_to_system(at, stream, from, count);
    } else {
        if (count > stream->bytes + RECORD_BUFFER_BYTES - cursor->write_next) {
            pas_stream_flush(at, stream);
        }
        cursor->write_next = cursor->write_end = mempcpy(cursor->write_next, from, (size_t)count);
    }
    records->position += count;
    return count;
}

int64_t pas_write_records(pas_at at, pas_file *file, int64_t unused, pas_span from, int64_t count) {
    (void)unused;
    pas_stream *stream = positioned(at, file, PAS_WRITING);
    if (stream == NULL || count <= 0) {
        return 0;
    }
    return write_bytes(at, stream, from.at, checked_bytes(at, stream, from, count)) /
           stream->records.record_bytes;
}

void pas_write_element(pas_at at, pas_file *file, const void *element, int64_t bytes) {
    pas_stream *stream = positioned(at, file, PAS_WRITING);
    if (stream != NULL) {
        write_bytes(at, stream, element, bytes);
    }
}

void pas_seek(pas_at at, pas_file *file, int64_t unused, int64_t position) {
    (void)unused;
    pas_stream *stream = positioned(at, file, PAS_RANDOM);
    if (stream == NULL) {
        return;
    }
    stream->records.is_generated = false;
    if (position < 0 || position > INT64_MAX / stream->records.record_bytes) {
        pas_file_failed(at, pas_code_of_errno(EINVAL), "a file has no position %" PRId64, position);
    } else {
        move_to(at, stream, position * stream->records.record_bytes);
    }
}

int64_t pas_filepos(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    const pas_stream *stream = pas_records_in(at, file, PAS_RANDOM);
    if (stream == NULL) {
        return 0;
    }
    return stream->records.position / stream->records.record_bytes - stream->records.is_ahead;
}

int64_t pas_filesize(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    pas_stream *stream = pas_records_in(at, file, PAS_RANDOM);
    if (stream == NULL) {
        return 0;
    }
    warn_if_ragged(at, stream);
    return pas_clamp(bytes_in(at, stream), INT64_MAX) / stream->records.record_bytes;
}

/* Only whole records count. A pipe or a device has no size, and must be read to find out. */
bool pas_records_have_ended(pas_at at, pas_stream *stream) {
    const pas_records *records = &stream->records;
    if (records->is_ahead || bytes_ahead(stream) >= records->record_bytes) {
        return false;
    }
    if (!records->is_regular && records->may_read && !records->is_generated) {
        return bytes_ahead(stream) == 0 &&
               read_from_system(at, stream, stream->bytes, RECORD_BUFFER_BYTES) <= 0;
    }
    warn_if_ragged(at, stream);
    return bytes_in(at, stream) / records->record_bytes <=
           records->position / records->record_bytes;
}

/* After a failure it is false, as in Free Pascal. A loop that waits for the end would then never
 * stop, so once it is plain that nobody will take the failure, that becomes a fault. */
bool pas_is_at_end(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    pas_stream *stream = pas_records_in(at, file, PAS_RANDOM);
    if (stream != NULL) {
        return pas_records_have_ended(at, stream);
    }
    pas_note_futile_wait(at);
    return false;
}

void pas_truncate(pas_at at, pas_file *file, int64_t unused) {
    (void)unused;
    pas_stream *stream = positioned(at, file, PAS_RANDOM);
    if (stream == NULL) {
        pas_note_loss();
        return;
    }
    const pas_records *records = &stream->records;
    if (!records->may_write) {
        pas_file_failed(at, PAS_NOT_OPEN, "%s is open only for reading", pas_stream_name(stream));
        pas_note_loss();
        return;
    }
    refuse_if_ragged(at, stream);
    int64_t length = records->position - records->position % records->record_bytes;
    if (catch_up(at, stream) && pas_stream_flush(at, stream) &&
        ftruncate(stream->descriptor, length) != 0) {
        pas_stream_failed(at, stream, "truncate", PAS_SAVES);
    }
}

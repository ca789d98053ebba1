/* Naming, opening and closing Turbo Pascal's files. Text is a stream, as in ISO Pascal; any other
 * file can be read and written at any place, through the C library. */
#include "pascal/runtime/named_file.h"

#include "pascal/runtime/scratch.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_AND_WRITE = 2 };

pas_file pas_stdout, pas_stderr;
uint8_t pas_filemode = READ_AND_WRITE;

static bool is_quiet;
static int last_failure;

void pas_quieten_files(bool becomes_quiet) {
    is_quiet = becomes_quiet;
}

int64_t pas_ioresult(pas_at at) {
    (void)at;
    int code = last_failure;
    last_failure = 0;
    return code;
}

void pas_file_failed(pas_at at, int code, const char *format, ...) {
    if (is_quiet) {
        last_failure = code;
        return;
    }
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pas_fault(at, "%s", message);
}

/* The numbers are Turbo Pascal's. */
void pas_system_failed(pas_at at, const char *action, const char *path) {
    int code = errno == ENOENT ? 2 : errno == ENOTDIR ? 3 : errno == ENOSPC ? PAS_NOT_WRITTEN : 5;
    pas_file_failed(at, code, "cannot %s '%s': %s", action, path != NULL ? path : "",
                    strerror(errno));
}

void pas_bind_turbo_files(pas_at at, pas_file *output) {
    pas_stdout = *output;
    pas_stream *errors = pas_stream_of(at, &pas_stderr, 0);
    errors->origin = PAS_STANDARD;
    errors->descriptor = STDERR_FILENO;
    errors->path = "standard error";
    pas_stream_begin_writing(at, errors);
    errors->is_terminal = true;
}

static const char *path_of(pas_text name) {
    pas_scratch_start();
    pas_scratch_add(name);
    return pas_scratch_text().at;
}

static void shut(pas_at at, pas_stream *stream) {
    if (!pas_stream_shut(stream)) {
        pas_system_failed(at, "write to", stream->path);
    }
}

static void set_name(pas_at at, pas_stream *stream, pas_text name) {
    free(stream->own_path);
    stream->path = stream->own_path = strdup(path_of(name));
    if (stream->path == NULL) {
        pas_fault(at, "out of memory for a file's name");
    }
    stream->origin = name.length > 0 ? PAS_NAMED : PAS_STANDARD;
}

void pas_assign(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    (void)element_bytes;
    pas_stream *stream = pas_stream_of(at, file, 0);
    shut(at, stream);
    set_name(at, stream, name);
}

/* A file with an empty name is standard input or output, and one with none is temporary. */
static void open_text(pas_at at, pas_stream *stream, int flags) {
    bool reads = flags == O_RDONLY;
    if (stream->origin == PAS_TEMPORARY && !(reads && stream->mode == PAS_UNOPENED)) {
        (reads ? pas_stream_start_reading : pas_stream_start_writing)(at, stream);
        return;
    }
    if (stream->origin == PAS_TEMPORARY) {
        pas_file_failed(at, PAS_NOT_ASSIGNED, "the file has no name; call assign first");
        return;
    }
    if (stream->origin == PAS_STANDARD && stream->mode == (reads ? PAS_READING : PAS_WRITING)) {
        return;
    }
    shut(at, stream);
    stream->descriptor = stream->origin == PAS_NAMED ? open(stream->path, flags | O_CLOEXEC, 0666)
                         : reads                     ? STDIN_FILENO
                                                     : STDOUT_FILENO;
    if (stream->descriptor < 0) {
        pas_system_failed(at, "open", stream->path);
    } else {
        (reads ? pas_stream_begin_reading : pas_stream_begin_writing)(at, stream);
    }
}

static void open_binary(pas_at at, pas_stream *stream, bool reads, int64_t record_bytes) {
    stream->record_bytes = record_bytes > 0 ? record_bytes : 1;
    stream->position = 0;
    stream->mode = PAS_UNOPENED;
    if (stream->origin != PAS_NAMED && reads && stream->binary != NULL) {
        return;
    }
    shut(at, stream);
    if (stream->origin != PAS_NAMED && reads) {
        pas_file_failed(at, PAS_NOT_ASSIGNED, "the file has no name; call assign first");
        return;
    }
    bool only_reads = reads && (pas_filemode == 0 || access(stream->path, W_OK) != 0);
    stream->binary = stream->origin != PAS_NAMED ? tmpfile()
                                                 : fopen(stream->path, only_reads ? "rbe"
                                                                       : reads    ? "r+be"
                                                                                  : "w+be");
    if (stream->binary == NULL) {
        pas_system_failed(at, "open", stream->path);
    }
}

static void open_file(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes,
                      int flags) {
    pas_stream *stream = pas_stream_of(at, file, 0);
    if (element_bytes == 0) {
        open_text(at, stream, flags);
    } else {
        open_binary(at, stream, flags == O_RDONLY,
                    element_bytes == PAS_UNTYPED_FILE ? record_bytes : element_bytes);
    }
}

void pas_open_to_read(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes) {
    open_file(at, file, element_bytes, record_bytes, O_RDONLY);
}

void pas_open_to_write(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes) {
    open_file(at, file, element_bytes, record_bytes, O_WRONLY | O_CREAT | O_TRUNC);
}

void pas_append(pas_at at, pas_file *file) {
    open_file(at, file, 0, 0, O_WRONLY | O_APPEND);
}

void pas_close_file(pas_at at, pas_file *file, int64_t element_bytes) {
    (void)element_bytes;
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL || (stream->mode == PAS_UNOPENED && stream->binary == NULL)) {
        pas_file_failed(at, PAS_NOT_OPEN, "'%s' finds a file that is not open",
                        pas_subject(at).text);
    } else if (stream->origin != PAS_TEMPORARY) {
        shut(at, stream);
    }
}

void pas_flush(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_WRITING);
    if (stream->origin != PAS_TEMPORARY) {
        pas_stream_flush(at, stream);
    }
}

/* Null after a failure. */
static pas_stream *named_stream(pas_at at, const pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL || stream->origin != PAS_NAMED) {
        pas_file_failed(at, PAS_NOT_ASSIGNED, "the file has no name; call assign first");
        return NULL;
    }
    return stream;
}

void pas_erase(pas_at at, pas_file *file, int64_t element_bytes) {
    (void)element_bytes;
    const pas_stream *stream = named_stream(at, file);
    if (stream != NULL && unlink(stream->path) != 0) {
        pas_system_failed(at, "erase", stream->path);
    }
}

void pas_rename(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    (void)element_bytes;
    pas_stream *stream = named_stream(at, file);
    if (stream != NULL && rename(stream->path, path_of(name)) != 0) {
        pas_system_failed(at, "rename", stream->path);
    } else if (stream != NULL) {
        set_name(at, stream, name);
    }
}

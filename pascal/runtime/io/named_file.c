/* Naming, opening and closing Turbo Pascal's files. */
#include "pascal/runtime/io/named_file.h"

#include "pascal/runtime/state.h"
#include "pascal/runtime/system/process.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_ONLY, WRITE_ONLY, READ_AND_WRITE, ACCESS_BITS = 3 };

pas_file pas_stdout, pas_stderr, *pas_input;
uint8_t pas_filemode = READ_AND_WRITE;

static bool allows_temporary_files;

void pas_bind_turbo_files(pas_at at, pas_file *input, bool has_iso_files) {
    pas_input = input;
    allows_temporary_files = has_iso_files;
    pas_bind_output(at, &pas_stdout);
    pas_bind_errors(at, &pas_stderr);
}

const char *pas_path_of(pas_text name) {
    pas_scratch_start();
    pas_scratch_add(name);
    return pas_scratch_text().at;
}

static void set_name(pas_at at, pas_stream *stream, pas_text name) {
    free(stream->own_path);
    stream->path = stream->own_path = strdup(pas_path_of(name));
    if (stream->path == NULL) {
        pas_fault(at, "out of memory for a file's name");
    }
    stream->origin = *stream->path != '\0' ? PAS_NAMED : PAS_STANDARD;
    stream->descriptor = -1;
}

/* Free Pascal forgets what an open file still holds; here that is saved. */
void pas_assign(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    (void)element_bytes;
    pas_stream *stream = pas_stream_of(at, file, 0);
    if (!pas_save_heading_file(stream)) {
        pas_fault(at, "'%s' would lose what was written to the file", pas_subject(at).text);
    }
    pas_stream_shut(at, stream);
    stream->has_own_line_end = false;
    set_name(at, stream, name);
}

static void fail_unnamed(pas_at at, const pas_stream *stream) {
    bool is_in_heading = stream != NULL && stream->argument != 0;
    pas_file_failed(at, PAS_NOT_ASSIGNED, "the file has no name in '%s'; call assign first%s",
                    pas_subject(at).text,
                    is_in_heading ? ", or name it as an argument, after '--'" : "");
}

/* An empty name stands for standard input or output. */
static void open_standard_text(pas_at at, pas_stream *stream, bool reads) {
    if (stream->mode != (reads ? PAS_READING : PAS_WRITING) && pas_stream_shut(at, stream)) {
        stream->descriptor = reads ? STDIN_FILENO : STDOUT_FILENO;
        (reads ? pas_stream_begin_reading : pas_stream_begin_writing)(at, stream);
    }
}

static void append_text(pas_at at, pas_stream *stream) {
    if (stream->origin == PAS_TEMPORARY) {
        fail_unnamed(at, stream);
    } else if (!pas_stream_shut(at, stream)) {
        return;
    } else if (pas_stream_open(stream, O_WRONLY | O_APPEND)) {
        pas_stream_begin_writing(at, stream);
    } else {
        pas_stream_failed(at, stream, "open", PAS_LOOKS);
    }
}

/* Null after a failure. */
static pas_stream *stream_to_open(pas_at at, pas_file *file, bool reads) {
    if (pas_is_skipped(at, PAS_LOOKS)) {
        return NULL;
    }
    pas_stream *stream = pas_stream_of(at, file, 0);
    bool was_made = stream->has_contents || stream->descriptor >= 0;
    if (stream->origin == PAS_TEMPORARY && !(reads ? was_made : allows_temporary_files)) {
        fail_unnamed(at, stream);
        return NULL;
    }
    return stream;
}

static void open_file(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes,
                      bool reads) {
    static const int access[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR};
    pas_stream *stream = stream_to_open(at, file, reads);
    if (stream == NULL) {
        return;
    }
    if (element_bytes == 0 && stream->origin == PAS_STANDARD) {
        open_standard_text(at, stream, reads);
    } else if (element_bytes == 0) {
        (reads ? pas_stream_start_reading : pas_stream_start_writing)(at, stream);
    } else if ((stream->origin == PAS_TEMPORARY && reads) || pas_stream_shut(at, stream)) {
        bool is_typed = element_bytes != PAS_UNTYPED_FILE;
        pas_open_records(at, stream,
                         reads ? access[pas_filemode & ACCESS_BITS] : O_RDWR | O_CREAT | O_TRUNC,
                         is_typed ? element_bytes : record_bytes, is_typed);
    }
}

void pas_open_to_read(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes) {
    open_file(at, file, element_bytes, record_bytes, true);
}

void pas_open_to_write(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes) {
    open_file(at, file, element_bytes, record_bytes, false);
}

void pas_reset_named(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    pas_assign(at, file, element_bytes, name);
    open_file(at, file, element_bytes, 1, true);
}

void pas_rewrite_named(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    pas_assign(at, file, element_bytes, name);
    open_file(at, file, element_bytes, 1, false);
}

void pas_append(pas_at at, pas_file *file) {
    pas_stream *stream = stream_to_open(at, file, false);
    if (stream != NULL && stream->origin == PAS_STANDARD) {
        open_standard_text(at, stream, false);
    } else if (stream != NULL) {
        append_text(at, stream);
    }
}

/* A temporary file keeps its contents for the next `reset`. */
static void close_temporary(pas_at at, pas_stream *stream) {
    (stream->mode == PAS_WRITING ? pas_stream_finish_writing : pas_stream_flush)(at, stream);
    stream->mode = PAS_UNOPENED;
    stream->cursor = (pas_cursor){0};
}

void pas_close_file(pas_at at, pas_file *file, int64_t element_bytes) {
    (void)element_bytes;
    pas_stream *stream = (pas_stream *)*file;
    if (pas_is_skipped(at, PAS_LOOKS)) {
        return;
    }
    if (stream == NULL || stream->mode == PAS_UNOPENED) {
        pas_file_failed(at, PAS_NOT_OPEN, "'%s' finds a file that is not open",
                        pas_subject(at).text);
    } else if (stream->origin == PAS_TEMPORARY) {
        close_temporary(at, stream);
    } else {
        pas_stream_shut(at, stream);
    }
}

void pas_flush(pas_at at, pas_file *file) {
    pas_stream_flush(at, pas_stream_in(at, file, PAS_WRITING));
}

/* Null after a failure. */
static pas_stream *closed_and_named(pas_at at, const pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL || stream->origin == PAS_TEMPORARY) {
        fail_unnamed(at, stream);
        return NULL;
    }
    if (stream->mode != PAS_UNOPENED) {
        pas_file_failed(at, PAS_NOT_ASSIGNED, "'%s' finds a file that is open; close it first",
                        pas_subject(at).text);
        return NULL;
    }
    return stream;
}

void pas_erase(pas_at at, pas_file *file, int64_t element_bytes) {
    (void)element_bytes;
    const pas_stream *stream = pas_is_skipped(at, PAS_LOOKS) ? NULL : closed_and_named(at, file);
    if (stream == NULL || (pas_may_change(stream->path) && unlink(stream->path) == 0)) {
        return;
    }
    if (errno == EISDIR) {
        pas_file_failed(at, PAS_NOT_FOUND, "cannot erase '%s': it is a folder", stream->path);
    } else {
        pas_system_failed(at, "erase", stream->path);
    }
}

void pas_rename(pas_at at, pas_file *file, int64_t element_bytes, pas_text name) {
    (void)element_bytes;
    pas_stream *stream = pas_is_skipped(at, PAS_SAVES) ? NULL : closed_and_named(at, file);
    if (stream != NULL &&
        (!pas_may_change(pas_path_of(name)) || rename(stream->path, pas_path_of(name)) != 0)) {
        pas_system_failed(at, "rename", stream->path);
        pas_note_loss();
    } else if (stream != NULL) {
        set_name(at, stream, name);
    }
}

/* The operations that all files share, and buffer variables. */
#include "pascal/runtime/control/strict.h"
#include "pascal/runtime/io/kept_elements.h"
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <string.h>
#include <unistd.h>

static void mark_element(pas_stream *stream, bool is_defined) {
    if (PAS_RARELY(pas_running.program->strict)) {
        int64_t bytes = stream->element_bytes != 0 ? (int64_t)stream->element_bytes : 1;
        (is_defined ? pas_define : pas_undefine)(stream->element, bytes);
    }
}

static pas_stream *bind_standard(pas_at at, pas_file *file, int descriptor) {
    pas_stream *stream = pas_stream_of(at, file, 0);
    stream->origin = PAS_STANDARD;
    stream->descriptor = descriptor;
    stream->path = "";
    mark_element(stream, false);
    return stream;
}

void pas_bind_input(pas_at at, pas_file *file) {
    pas_stream_begin_reading(at, bind_standard(at, file, STDIN_FILENO));
}

void pas_bind_output(pas_at at, pas_file *file) {
    pas_stream_begin_writing(at, bind_standard(at, file, STDOUT_FILENO));
}

void pas_bind_errors(pas_at at, pas_file *file) {
    pas_stream_begin_writing(at, bind_standard(at, file, STDERR_FILENO));
}

void pas_bind_argument(pas_at at, pas_file *file, int64_t element_bytes, int64_t number) {
    pas_stream *stream = pas_stream_of(at, file, element_bytes);
    stream->argument = (int)number;
    stream->heading_site = at.site;
    if (number <= pas_running.argument_count) {
        stream->origin = PAS_NAMED;
        stream->path = pas_running.arguments[number - 1];
    }
}

/* Opening `input` or `output` again does nothing, but neither can change its direction. */
static bool is_standard(pas_at at, const pas_stream *stream, pas_mode mode) {
    if (stream->origin == PAS_STANDARD && stream->mode != mode) {
        pas_fault(at, "%s cannot be %s", pas_stream_name(stream),
                  mode == PAS_READING ? "read" : "written");
    }
    return stream->origin == PAS_STANDARD;
}

void pas_rewrite(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_stream *stream = pas_stream_of(at, file, element_bytes);
    if (!is_standard(at, stream, PAS_WRITING)) {
        pas_stream_start_writing(at, stream);
        mark_element(stream, false);
    }
    if (stream->kept_elements != NULL) {
        pas_kept_forget(stream->kept_elements);
    }
}

static void load_element(pas_at at, pas_stream *stream) {
    pas_cursor *cursor = &stream->cursor;
    unsigned char *element =
        stream->kept_elements != NULL ? pas_kept_arrival(stream->kept_elements) : stream->element;
    size_t loaded = 0;
    while (loaded < stream->element_bytes && pas_stream_fill(at, stream)) {
        size_t available = (size_t)(cursor->read_end - cursor->read_next);
        size_t wanted = stream->element_bytes - loaded;
        size_t run = wanted < available ? wanted : available;
        memcpy(element + loaded, cursor->read_next, run);
        cursor->read_next += run;
        loaded += run;
    }
    if (loaded != 0 && loaded != stream->element_bytes) {
        pas_fault(at,
                  "the file ends %zu bytes into an element of %zu bytes; it was written with "
                  "another type, or cut short",
                  loaded, stream->element_bytes);
    }
    stream->at_end = loaded == 0;
    mark_element(stream, !stream->at_end);
    if (stream->kept_elements != NULL && !stream->at_end) {
        pas_kept_load(stream->kept_elements);
    }
}

void pas_reset(pas_at at, pas_file *file, int64_t element_bytes) {
    pas_stream *stream = pas_stream_of(at, file, element_bytes);
    if (stream->mode == PAS_UNOPENED && stream->origin == PAS_TEMPORARY) {
        pas_fault(at, "'%s' finds a file that was never written; %s", pas_subject(at).text,
                  stream->argument != 0 ? "name the file to read as an argument, after '--'"
                                        : "call rewrite first");
    }
    if (!is_standard(at, stream, PAS_READING)) {
        pas_stream_start_reading(at, stream);
    }
    if (stream->kept_elements != NULL) {
        pas_kept_rewind(stream->kept_elements);
    }
    if (element_bytes != 0) {
        load_element(at, stream);
    }
}

void *pas_buffer(pas_at at, pas_file *file, int64_t element_bytes) {
    bool is_new = *file == NULL;
    pas_stream *stream = pas_stream_of(at, file, element_bytes);
    if (is_new) {
        mark_element(stream, false);
    }
    return stream->element;
}

PAS_FAULT static void fault_end(pas_at at) {
    pas_fault(at, "'%s' reads past the end of the file", pas_subject(at).text);
}

void *pas_buffer_to_read(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_READING);
    if (stream->at_end) {
        fault_end(at);
    }
    return stream->element;
}

void pas_get(pas_at at, pas_file *file) {
    pas_buffer_to_read(at, file);
    load_element(at, pas_stream_in(at, file, PAS_READING));
}

void pas_put(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_WRITING);
    pas_stream_write(at, stream, stream->element,
                     stream->element_bytes != 0 ? stream->element_bytes : 1);
    mark_element(stream, false);
    if (stream->kept_elements != NULL) {
        pas_kept_append(at, stream->kept_elements);
    }
}

static bool is_writing(const pas_file *file) {
    return *file != NULL && ((pas_stream *)*file)->mode == PAS_WRITING;
}

bool pas_eof(pas_at at, pas_file *file) {
    return is_writing(file) || pas_stream_in(at, file, PAS_READING)->at_end;
}

bool pas_text_more(pas_at at, pas_file *file) {
    return !is_writing(file) && pas_stream_fill(at, pas_stream_in(at, file, PAS_READING));
}

void pas_text_need(pas_at at, pas_file *file) {
    if (!pas_stream_fill(at, pas_stream_in(at, file, PAS_READING))) {
        fault_end(at);
    }
}

static bool is_line_end(const pas_stream *stream, unsigned char next) {
    return next == '\n' || (next == '\r' && stream->is_raw);
}

void *pas_text_buffer_slowly(pas_at at, pas_file *file) {
    unsigned char *element = pas_buffer(at, file, 0);
    pas_stream *stream = (pas_stream *)*file;
    if (stream->mode != PAS_READING || pas_is_skipped(at, PAS_LOOKS)) {
        return element;
    }
    bool has_more = pas_stream_fill(at, stream);
    if (has_more && !is_line_end(stream, *stream->cursor.read_next)) {
        return stream->cursor.read_next;
    }
    if (stream->element_at != stream->cursor.read_next) {
        stream->element_at = stream->cursor.read_next;
        mark_element(stream, has_more);
        *element = ' ';
    }
    return element;
}

/* While text is read, its buffer variable is the character under the cursor. */
void *pas_text_buffer_to_change(pas_at at, pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream != NULL && stream->mode == PAS_READING) {
        pas_stream_preserve(at, stream);
    }
    return pas_text_buffer(at, file);
}

static void let_go(void *stream) {
    ((pas_stream *)stream)->uses--;
}

void pas_hold_file(strata_cleanup *entry, pas_file *file) {
    ((pas_stream *)*file)->uses++;
    strata_cleanup_push(&pas_control, entry, let_go, NULL, *file);
}

void pas_check_file_free(pas_at at, pas_file *file) {
    if (*file != NULL && ((pas_stream *)*file)->uses > 0) {
        pas_fault(at, "'%s' changes a file while a var parameter or 'with' uses its buffer",
                  pas_subject(at).text);
    }
}

/* Writes everything but reals as text. */
#include "pascal/runtime/io/text_write.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <string.h>

void pas_check_width(pas_at at, int64_t width, const char *what) {
    if (PAS_RARELY(width < 1) && pas_running.program->strict) {
        pas_fault(at, "the %s is %" PRId64 ", but must be at least 1", what, width);
    }
}

void pas_write_repeated(pas_at at, pas_stream *stream, char byte, int64_t count) {
    pas_cursor *cursor = &stream->cursor;
    for (; count > 0; count--) {
        if (cursor->write_next < cursor->write_end) {
            *cursor->write_next++ = (unsigned char)byte;
        } else if (pas_inoutres == 0) {
            pas_stream_write(at, stream, &byte, 1);
        }
    }
}

void pas_write_field(pas_at at, pas_stream *stream, const char *text, int64_t length,
                     int64_t width) {
    int64_t total = width > length ? width : length;
    unsigned char *next = stream->cursor.write_next;
    if (PAS_RARELY(total > stream->cursor.write_end - next)) {
        pas_write_repeated(at, stream, ' ', total - length);
        pas_stream_write(at, stream, text, (size_t)length);
        return;
    }
    stream->cursor.write_next = next + total;
    if (total > length) {
        memset(next, ' ', (size_t)(total - length));
    }
    memcpy(next + total - length, text, (size_t)length);
}

static pas_stream *start_field(pas_at at, pas_file *file, int64_t width) {
    pas_check_width(at, width, "field width");
    return pas_stream_in(at, file, PAS_WRITING);
}

void pas_write_integer(pas_at at, pas_file *file, int64_t value, int64_t width) {
    char text[sizeof "-9223372036854775808"];
    char *end = text + sizeof text;
    char *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (value < 0) {
        *--start = '-';
    }
    pas_write_field(at, start_field(at, file, width), start, end - start, width);
}

/* A string or a boolean is cut to a narrow field. */
void pas_write_string(pas_at at, pas_file *file, const void *text, int64_t length, int64_t width) {
    int64_t shown = width >= 0 && width < length ? width : length;
    pas_write_field(at, start_field(at, file, width), text, shown, width);
}

void pas_write_boolean(pas_at at, pas_file *file, int64_t value, int64_t width) {
    const char *text = value != 0 ? "true" : "false";
    pas_write_string(at, file, text, (int64_t)strlen(text), width);
}

void pas_write_padded_char(pas_at at, pas_file *file, int64_t value, int64_t width) {
    char text = (char)value;
    pas_write_field(at, start_field(at, file, width), &text, 1, width);
}

void pas_write_line(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_WRITING);
    if (PAS_RARELY(stream->has_own_line_end)) {
        pas_text end = pas_short_text(stream->line_end);
        pas_stream_write(at, stream, end.at, (size_t)end.length);
    } else {
        pas_write_repeated(at, stream, '\n', 1);
    }
    if (stream->is_terminal) {
        pas_stream_flush(at, stream);
    }
}

void pas_page(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_WRITING);
    unsigned char *next = stream->cursor.write_next;
    if ((next > stream->bytes ? next[-1] : stream->last) != '\n') {
        pas_write_line(at, file);
    }
    pas_write_repeated(at, stream, '\f', 1);
}

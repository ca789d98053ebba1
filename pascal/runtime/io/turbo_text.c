/* Turbo Pascal's reading and writing of text. */
#include "pascal/runtime/io/named_file.h"
#include "pascal/runtime/io/text_write.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <string.h>

/* So many digits always fit in an int64, and so many in a double, exactly. */
enum { SAFE_DIGITS = 18, EXACT_DIGITS = 15 };

static const pas_text ZERO = {"0", 1};

int64_t pas_peek_slowly(pas_at at, pas_file *file) {
    pas_stream *stream = pas_stream_in(at, file, PAS_READING);
    return pas_stream_fill(at, stream) ? *stream->cursor.read_next : -1;
}

/* Free Pascal also passes the ^Z that ends a file from DOS. */
static bool is_blank(int64_t next) {
    return next == ' ' || next == '\t' || next == PAS_END_CHARACTER;
}

static bool is_line_end(int64_t next) {
    return next == '\n' || next == '\r';
}

static void skip_mark(pas_at at, pas_file *file) {
    if (PAS_RARELY(pas_peek(at, file) > '~')) {
        pas_stream_skip_mark(at, (pas_stream *)*file);
    }
}

bool pas_seekeof(pas_at at, pas_file *file) {
    skip_mark(at, file);
    int64_t next = 0;
    while (is_blank(next = pas_peek(at, file)) || is_line_end(next)) {
        (*file)->read_next++;
    }
    return next < 0;
}

bool pas_seekeoln(pas_at at, pas_file *file) {
    skip_mark(at, file);
    while (is_blank(pas_peek(at, file))) {
        (*file)->read_next++;
    }
    return pas_line_ends(at, file);
}

static bool is_in_word(int64_t next) {
    return next > ' ';
}

/* The characters up to the next blank, or `none`. They are copied only if they cross the buffer's
 * end. */
static pas_text take_word(pas_at at, pas_file *file, pas_text none) {
    skip_mark(at, file);
    for (int64_t next = pas_peek(at, file); !is_in_word(next); next = pas_peek(at, file)) {
        if (next < 0) {
            return none;
        }
        (*file)->read_next++;
    }
    const unsigned char *start = (*file)->read_next;
    unsigned char *end = (*file)->read_next;
    while (end < (*file)->read_end && is_in_word(*end)) {
        end++;
    }
    if (end < (*file)->read_end) {
        (*file)->read_next = end;
        return (pas_text){(const char *)start, end - start};
    }
    pas_scratch_start();
    while (is_in_word(pas_peek(at, file))) {
        pas_scratch_repeat((char)*(*file)->read_next++, 1);
    }
    return pas_scratch_text();
}

static void fail_word(pas_at at, pas_text word, const char *wanted) {
    pas_file_failed(at, PAS_NOT_A_NUMBER, "expected %s to read, but found '%.*s'", wanted,
                    (int)pas_clamp(word.length, 30), word.at);
}

static void require_number(pas_at at, pas_text word, const char *wanted) {
    if (pas_val_position(at) != 0) {
        fail_word(at, word, wanted);
    }
}

/* Reads a short run of digits, with perhaps a minus and a point; false for anything else. */
static bool read_plainly(pas_text word, int64_t most_digits, int64_t *digits, int64_t *places) {
    bool is_negative = word.at[0] == '-';
    *digits = 0;
    *places = -1;
    if (word.length - is_negative > most_digits || word.at[word.length - 1] < '0') {
        return false;
    }
    for (int64_t i = is_negative; i < word.length; i++) {
        if (word.at[i] == '.' && *places < 0) {
            *places = word.length - i - 1;
        } else if (word.at[i] >= '0' && word.at[i] <= '9') {
            *digits = *digits * 10 + (word.at[i] - '0');
        } else {
            return false;
        }
    }
    *digits = is_negative ? -*digits : *digits;
    return true;
}

static inline int64_t take_integer(pas_at at, pas_file *file, bool is_unsigned) {
    pas_text word = take_word(at, file, ZERO);
    int64_t value = 0;
    int64_t places = 0;
    if (!read_plainly(word, SAFE_DIGITS, &value, &places) || places >= 0 ||
        (is_unsigned && value < 0)) {
        value = pas_val_integer(at, word, is_unsigned);
        require_number(at, word, "an integer");
    }
    return value;
}

int64_t pas_take_signed(pas_at at, pas_file *file) {
    return take_integer(at, file, false);
}

int64_t pas_take_unsigned(pas_at at, pas_file *file) {
    return take_integer(at, file, true);
}

pas_extended pas_take_extended(pas_at at, pas_file *file) {
    pas_text word = take_word(at, file, ZERO);
    int64_t digits = 0;
    int64_t places = 0;
    if (read_plainly(word, EXACT_DIGITS, &digits, &places)) {
        int64_t power = 1;
        for (; places > 0; places--) {
            power *= 10;
        }
        return (pas_extended)digits / (pas_extended)power;
    }
    pas_extended value = pas_val_real(at, word);
    require_number(at, word, "a real number");
    return value;
}

double pas_take_double(pas_at at, pas_file *file) {
    return (double)pas_take_extended(at, file);
}

int64_t pas_take_name(pas_at at, pas_file *file) {
    const char *names = pas_running.program->sites[at.site].values;
    pas_text word = take_word(at, file, (pas_text){"", 0});
    int64_t value = pas_val_name(at, word, pas_text_at(names, (int64_t)strlen(names)));
    if (pas_name_position(at) == 0) {
        return value;
    }
    if (word.length == 0) {
        pas_file_failed(at, PAS_NOT_A_NUMBER,
                        "expected the name of a value to read, but reached the end of the file");
    } else {
        fail_word(at, word, "the name of one of the variable's values");
    }
    return 0;
}

/* At most so many of the characters before the line's end that lie in the buffer. Searching piece
 * by piece keeps a file whose lines end in CR alone from being scanned whole for each. */
static pas_text rest_of_line(const pas_cursor *cursor, int64_t most) {
    enum { PIECE_BYTES = 512 };
    const unsigned char *start = cursor->read_next;
    int64_t length = pas_clamp(cursor->read_end - start, pas_clamp(most, PIECE_BYTES));
    const unsigned char *end = memchr(start, '\n', (size_t)length);
    length = end != NULL ? end - start : length;
    end = memchr(start, '\r', (size_t)length);
    return pas_text_at(start, end != NULL ? end - start : length);
}

pas_text pas_take_characters(pas_at at, pas_file *file, int64_t most) {
    pas_scratch_start();
    while (most > 0 && !pas_line_ends(at, file)) {
        pas_text piece = rest_of_line(*file, most);
        pas_scratch_add(piece);
        (*file)->read_next += piece.length;
        most -= piece.length;
    }
    return pas_scratch_text();
}

void pas_take_line_end(pas_at at, pas_file *file) {
    while (!pas_line_ends(at, file)) {
        (*file)->read_next += rest_of_line(*file, INT64_MAX).length;
    }
    if (pas_take_char(at, file) == '\r' && pas_peek(at, file) == '\n') {
        (*file)->read_next++;
    }
}

int64_t pas_take_iso_char(pas_at at, pas_file *file) {
    if (pas_line_ends(at, file)) {
        pas_take_line_end(at, file);
        return ' ';
    }
    return *(*file)->read_next++;
}

bool pas_iso_text_ends(pas_at at, pas_file *file) {
    const pas_stream *stream = (pas_stream *)*file;
    return (stream != NULL && stream->mode == PAS_WRITING) || pas_text_ends(at, file);
}

void pas_write_text(pas_at at, pas_file *file, pas_text text, int64_t width) {
    pas_write_field(at, pas_stream_in(at, file, PAS_WRITING), text.at, text.length, width);
}

void pas_settextlineending(pas_at at, pas_file *file, pas_text ending) {
    pas_stream *stream = pas_stream_of(at, file, 0);
    stream->has_own_line_end = true;
    stream->line_end[0] =
        (char)pas_put_short(stream->line_end, 0, sizeof stream->line_end - 1, ending);
}

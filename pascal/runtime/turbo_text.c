/* Turbo Pascal's reading and writing of text. */
#include "pascal/runtime/named_file.h"
#include "pascal/runtime/scratch.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system.h"
#include "pascal/runtime/text_write.h"

#include <string.h>

/* So many digits always fit in an int64, and so many in a double, exactly. */
enum { SAFE_DIGITS = 18, EXACT_DIGITS = 15 };

int64_t pas_peek_slowly(pas_at at, pas_file *file) {
    pas_stream *stream = (pas_stream *)*file;
    if (stream == NULL || stream->mode != PAS_READING) {
        pas_file_failed(at, PAS_NOT_OPEN,
                        "the file is not open for reading in '%s'; call reset first",
                        pas_subject(at).text);
        return -1;
    }
    return pas_stream_fill(at, stream) ? *stream->cursor.read_next : -1;
}

static bool is_in_word(int64_t next) {
    return next > ' ';
}

/* The characters up to the next blank. They are copied only if they cross the buffer's end. */
static pas_text take_word(pas_at at, pas_file *file) {
    for (int64_t next = pas_peek(at, file); !is_in_word(next); next = pas_peek(at, file)) {
        if (next < 0) {
            return (pas_text){"0", 1};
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

static void require_number(pas_at at, pas_text word, const char *wanted) {
    if (pas_val_position(at) != 0) {
        pas_file_failed(at, PAS_NOT_A_NUMBER, "expected %s to read, but found '%.*s'", wanted,
                        (int)pas_clamp(word.length, 30), word.at);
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

int64_t pas_take_integer(pas_at at, pas_file *file, bool is_unsigned) {
    pas_text word = take_word(at, file);
    int64_t value = 0;
    int64_t places = 0;
    if (!read_plainly(word, SAFE_DIGITS, &value, &places) || places >= 0 ||
        (is_unsigned && value < 0)) {
        value = pas_val_integer(at, word, is_unsigned);
        require_number(at, word, "an integer");
    }
    return value;
}

pas_extended pas_take_extended(pas_at at, pas_file *file) {
    pas_text word = take_word(at, file);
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

/* The characters before the line's end that lie in the buffer, which is not empty. */
static pas_text rest_of_line(const pas_cursor *cursor) {
    int64_t available = cursor->read_end - cursor->read_next;
    const unsigned char *end = memchr(cursor->read_next, '\n', (size_t)available);
    return pas_text_at(cursor->read_next, end != NULL ? end - cursor->read_next : available);
}

static bool is_within_line(int64_t next) {
    return next >= 0 && next != '\n';
}

pas_text pas_take_characters(pas_at at, pas_file *file, int64_t most) {
    pas_scratch_start();
    while (most > 0 && is_within_line(pas_peek(at, file))) {
        pas_text piece = pas_slice(rest_of_line(*file), 1, most);
        pas_scratch_add(piece);
        (*file)->read_next += piece.length;
        most -= piece.length;
    }
    return pas_scratch_text();
}

void pas_take_line_end(pas_at at, pas_file *file) {
    while (is_within_line(pas_peek(at, file))) {
        (*file)->read_next += rest_of_line(*file).length;
    }
    pas_take_char(at, file);
}

void pas_write_text(pas_at at, pas_file *file, pas_text text, int64_t width) {
    pas_write_field(at, pas_stream_in(at, file, PAS_WRITING), text.at, text.length, width);
}

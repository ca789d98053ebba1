/* `format`, of the unit sysutils. */
#include "pascal/runtime/number_text.h"
#include "pascal/runtime/scratch.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NONE = -1, EXPONENT_DIGITS = 3, LARGEST_FIELD = 1 << 24 };

/* One `%[index:][-][width][.precision]letter`. */
typedef struct field {
    bool is_left;
    int64_t width, precision;
    int letter;
} field;

typedef struct formatting {
    pas_at at;
    const char *next, *end;
    const pas_value *values;
    int64_t count, index;
    const pas_format_settings *settings;
} formatting;

static bool take(formatting *work, char wanted) {
    bool is_there = work->next < work->end && *work->next == wanted;
    work->next += is_there;
    return is_there;
}

static const pas_value *take_value(formatting *work, int letter) {
    if (work->index >= work->count) {
        pas_fault(work->at, "the format has a '%%%c' with no value left for it", letter);
    }
    const pas_value *value = &work->values[work->index++];
    const char *suited = value->kind == PAS_TEXT ? "s" : value->kind == PAS_REAL ? "efgnm" : "dux*";
    if (letter == 0 || strchr(suited, letter) == NULL) {
        pas_fault(work->at, "the format's '%%%c' does not suit its value number %" PRId64,
                  letter != 0 ? letter : ' ', work->index);
    }
    return value;
}

static int64_t take_number(formatting *work) {
    int64_t number = NONE;
    if (take(work, '*')) {
        number = take_value(work, '*')->integer;
    } else {
        for (; work->next < work->end && isdigit((unsigned char)*work->next); work->next++) {
            number = pas_clamp(number, LARGEST_FIELD) * 10 + (*work->next - '0');
        }
    }
    if (number > LARGEST_FIELD || number < -LARGEST_FIELD) {
        pas_fault(work->at, "the format has a field of more than %d characters", LARGEST_FIELD);
    }
    return number;
}

static field take_field(formatting *work) {
    field found = {.is_left = take(work, '-'), .precision = NONE};
    found.width = take_number(work);
    if (!found.is_left && take(work, ':')) {
        work->index = pas_clamp(found.width, INT64_MAX);
        found.is_left = take(work, '-');
        found.width = take_number(work);
    }
    if (take(work, '.')) {
        found.precision = take_number(work);
        found.precision = found.precision != NONE ? found.precision : 0;
    }
    found.letter = work->next < work->end ? tolower((unsigned char)*work->next++) : 0;
    return found;
}

static void add_integer(const pas_value *value, field shape) {
    bool is_negative = shape.letter == 'd' && value->integer < 0;
    uint64_t bits = is_negative ? -(uint64_t)value->integer : (uint64_t)value->integer;
    if (!is_negative && value->integer < 0 && value->kind == PAS_INTEGER) {
        bits = (uint32_t)bits;
    }
    char digits[sizeof "18446744073709551615"];
    int length =
        snprintf(digits, sizeof digits, shape.letter == 'x' ? "%" PRIX64 : "%" PRIu64, bits);
    pas_scratch_repeat('-', is_negative);
    pas_scratch_repeat('0', shape.precision - length);
    pas_scratch_add_words(digits);
}

static void add_real(const formatting *work, const pas_value *value, field shape) {
    static const char letters[] = "gefnm"; /* in the order of the styles */
    pas_float_form form = {(pas_float_style)(strchr(letters, shape.letter) - letters), NONE,
                           shape.precision, work->settings};
    if (form.style <= PAS_EXPONENT) {
        form.precision = shape.precision;
        form.digits = EXPONENT_DIGITS;
    }
    pas_add_float(value->real, PAS_EXTENDED_DIGITS, form);
}

static void add_value(formatting *work, field shape) {
    const pas_value *value = take_value(work, shape.letter);
    if (value->kind == PAS_TEXT) {
        pas_scratch_add(
            pas_slice(value->text, 1, shape.precision == NONE ? INT64_MAX : shape.precision));
    } else if (value->kind != PAS_REAL) {
        add_integer(value, shape);
    } else {
        add_real(work, value, shape);
    }
}

static void add_field(formatting *work) {
    int64_t start = pas_scratch_text().length;
    field shape = take_field(work);
    if (shape.letter == '%') {
        pas_scratch_repeat('%', 1);
    } else {
        add_value(work, shape);
    }
    int64_t end = pas_scratch_text().length;
    pas_scratch_insert(shape.is_left ? end : start, ' ', shape.width - (end - start));
}

static pas_text format(formatting work) {
    pas_scratch_start();
    while (work.next < work.end) {
        if (work.next + 1 == work.end && take(&work, '%')) {
            break; /* Free Pascal drops a percent sign that ends the pattern. */
        }
        if (take(&work, '%')) {
            add_field(&work);
        } else {
            pas_scratch_repeat(*work.next++, 1);
        }
    }
    return pas_scratch_text();
}

pas_text pas_format(pas_at at, pas_text pattern, const void *values, int64_t count) {
    return format((formatting){at, pattern.at, pattern.at + pattern.length, values, count, 0,
                               &pas_defaultformatsettings});
}

pas_text pas_format_with(pas_at at, pas_text pattern, const void *values, int64_t count,
                         pas_span settings) {
    return format((formatting){at, pattern.at, pattern.at + pattern.length, values, count, 0,
                               pas_settings_in(at, settings)});
}

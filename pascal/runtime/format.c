/* `format` and `floattostrf`, of the unit sysutils. */
#include "pascal/runtime/number_text.h"
#include "pascal/runtime/scratch.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* As in the type tfloatformat. */
typedef enum style { GENERAL, EXPONENT, FIXED, NUMBER, CURRENCY } style;

enum { NONE = -1, LARGEST_FIELD = 1 << 24 };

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
} formatting;

static void add_general(pas_decimal number, int64_t precision) {
    pas_round_decimal(&number, precision);
    while (number.count > 0 && number.digits[number.count - 1] == '0') {
        number.count--;
    }
    if (number.count == 0 || (number.point > -5 && number.point <= precision)) {
        pas_add_fixed(number, number.count > number.point ? number.count - number.point : 0);
        return;
    }
    char exponent[sizeof "E-2147483648"];
    snprintf(exponent, sizeof exponent, "E%d", (int)number.point - 1);
    number.point = 1;
    pas_add_fixed(number, number.count - 1);
    pas_scratch_add_words(exponent);
}

static void add_grouped(pas_decimal number, int64_t places) {
    int64_t start = pas_scratch_text().length;
    pas_add_fixed(number, places);
    int64_t point = pas_scratch_text().length - places - (places > 0);
    for (int64_t position = point - 3; position > start; position -= 3) {
        pas_scratch_insert(position, ',', 1);
    }
}

static void add_float(pas_extended value, style chosen, int64_t precision, int64_t digits) {
    if (!isfinite(value)) {
        pas_scratch_add_words(isnan(value) ? "Nan" : value > 0 ? "+Inf" : "-Inf");
        return;
    }
    bool is_double = chosen <= EXPONENT || value == (double)value;
    pas_decimal number =
        pas_decimal_of(fabsl(value), is_double ? PAS_DOUBLE_DIGITS : PAS_EXTENDED_DIGITS);
    precision = precision < 0 || precision > PAS_DOUBLE_DIGITS ? PAS_DOUBLE_DIGITS : precision;
    digits = digits < 0 ? 2 : pas_clamp(digits, 18);
    pas_decimal rounded = number;
    pas_round_decimal(&rounded, number.point + digits);
    pas_scratch_repeat('-', value < 0 && (chosen <= EXPONENT || rounded.count > 0));
    if (chosen == GENERAL) {
        add_general(number, precision > 1 ? precision : 2);
    } else if (chosen == EXPONENT) {
        pas_add_scientific(number, precision > 1 ? precision : 2, digits);
    } else {
        (chosen == FIXED ? pas_add_fixed : add_grouped)(number, digits);
        pas_scratch_repeat('$', chosen == CURRENCY);
    }
}

pas_text pas_float_text(pas_at at, pas_extended value, int64_t style, int64_t precision,
                        int64_t digits) {
    (void)at;
    pas_scratch_start();
    add_float(value, (enum style)style, precision, digits);
    return pas_scratch_text();
}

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
    if (take(work, '*')) {
        return take_value(work, '*')->integer % LARGEST_FIELD;
    }
    int64_t number = NONE;
    for (; work->next < work->end && isdigit((unsigned char)*work->next); work->next++) {
        number = pas_clamp(number, LARGEST_FIELD) * 10 + (*work->next - '0');
    }
    return number;
}

static field take_field(formatting *work) {
    field found = {.is_left = take(work, '-'), .precision = NONE};
    found.width = take_number(work);
    if (take(work, ':')) {
        work->index = pas_clamp(found.width, INT64_MAX);
        found.is_left = take(work, '-');
        found.width = take_number(work);
    }
    if (take(work, '.')) {
        found.precision = pas_clamp(take_number(work), LARGEST_FIELD);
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

static void add_value(formatting *work, field shape) {
    const pas_value *value = take_value(work, shape.letter);
    if (value->kind == PAS_TEXT) {
        pas_scratch_add(
            pas_slice(value->text, 1, shape.precision == NONE ? INT64_MAX : shape.precision));
    } else if (value->kind != PAS_REAL) {
        add_integer(value, shape);
    } else if (shape.letter == 'g' || shape.letter == 'e') {
        add_float(value->real, shape.letter == 'g' ? GENERAL : EXPONENT, shape.precision, 3);
    } else {
        add_float(value->real,
                  shape.letter == 'f'   ? FIXED
                  : shape.letter == 'n' ? NUMBER
                                        : CURRENCY,
                  NONE, shape.precision);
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

pas_text pas_format(pas_at at, pas_text pattern, const void *values, int64_t count) {
    formatting work = {at, pattern.at, pattern.at + pattern.length, values, count, 0};
    pas_scratch_start();
    while (work.next < work.end) {
        if (take(&work, '%')) {
            add_field(&work);
        } else {
            pas_scratch_repeat(*work.next++, 1);
        }
    }
    return pas_scratch_text();
}

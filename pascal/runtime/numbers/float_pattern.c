/* sysutils' `formatfloat`. A pattern has up to three sections, apart by semicolons: for numbers
 * above zero, below it, and zero itself. In a section
 *
 *   0  is a place that always shows a digit     .     is where the point goes
 *   #  is one that shows a digit if needed      ,     anywhere, groups the thousands
 *   E+00 or E-00  is an exponent                "..." and any other character stand as they are
 */
#include "pascal/runtime/numbers/number_text.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past so many digits before the point, the general style with this precision takes over. */
enum { MOST_WHOLE_DIGITS = 17, GENERAL_PRECISION = 15, MOST_EXPONENT_DIGITS = 4 };

typedef struct piece {
    enum { TEXT, PLACE, POINT, COMMA, EXPONENT, SEMICOLON } kind;
    pas_text text;
} piece;

/* A place is known by its power of ten: 0 for units, -1 for tenths. */
typedef struct section {
    pas_text text;
    int64_t places, whole_places;
    int64_t forced_whole, forced_fraction; /* how far from the point the zeros reach */
    bool is_grouped, has_exponent;
} section;

static pas_text take(pas_text *rest, int64_t count) {
    pas_text taken = pas_slice(*rest, 1, count);
    *rest = pas_slice(*rest, 1 + taken.length, INT64_MAX);
    return taken;
}

static piece take_quoted(pas_text *rest) {
    char quote = *take(rest, 1).at;
    const char *end = memchr(rest->at, quote, (size_t)rest->length);
    piece quoted = {TEXT, take(rest, end != NULL ? end - rest->at : rest->length)};
    take(rest, 1);
    return quoted;
}

static piece take_piece(pas_text *rest) {
    char first = *rest->at;
    if (first == '"' || first == '\'') {
        return take_quoted(rest);
    }
    if (toupper((unsigned char)first) == 'E' && rest->length > 2 &&
        (rest->at[1] == '+' || rest->at[1] == '-')) {
        int64_t length = 2;
        while (length < rest->length && rest->at[length] == '0') {
            length++;
        }
        return (piece){EXPONENT, take(rest, length)};
    }
    return (piece){first == '0' || first == '#' ? PLACE
                   : first == '.'               ? POINT
                   : first == ','               ? COMMA
                   : first == ';'               ? SEMICOLON
                                                : TEXT,
                   take(rest, 1)};
}

/* Its text has a negative length if the pattern has no section of that number, from 0. */
static section section_of(pas_text pattern, int number) {
    while (number > 0 && pattern.length > 0) {
        number -= take_piece(&pattern).kind == SEMICOLON;
    }
    section found = {.text = {pattern.at, -number}, .whole_places = -1};
    int64_t first_zero = INT64_MAX;
    int64_t past_zeros = 0;
    for (piece next; pattern.length > 0 && (next = take_piece(&pattern)).kind != SEMICOLON;) {
        found.text.length = pattern.at - found.text.at;
        found.is_grouped |= next.kind == COMMA;
        found.has_exponent |= next.kind == EXPONENT;
        if (next.kind == POINT && found.whole_places < 0) {
            found.whole_places = found.places;
        } else if (next.kind == PLACE && *next.text.at == '0') {
            first_zero = first_zero < found.places ? first_zero : found.places;
            past_zeros = found.places + 1;
        }
        found.places += next.kind == PLACE;
    }
    found.whole_places = found.whole_places < 0 ? found.places : found.whole_places;
    found.forced_whole = pas_clamp(found.whole_places - first_zero, INT64_MAX);
    found.forced_fraction = pas_clamp(past_zeros - found.whole_places, INT64_MAX);
    return found;
}

static void add_place(const section *shape, const pas_decimal *number, int64_t power,
                      const pas_format_settings *settings) {
    int64_t index = number->point - 1 - power;
    bool is_shown = index < 0 ? power < shape->forced_whole
                              : index < number->count || power >= -shape->forced_fraction;
    if (is_shown) {
        pas_scratch_repeat(settings->decimal_separator, power == -1);
        pas_scratch_repeat(pas_digit(number, index), 1);
        pas_scratch_repeat(settings->thousand_separator, shape->is_grouped && power > 0 &&
                                                             power % 3 == 0 &&
                                                             settings->thousand_separator != 0);
    }
}

static void add_exponent(pas_text marks, int64_t exponent) {
    char digits[sizeof "E-2147483648"];
    const char *sign = exponent < 0 ? "-" : marks.at[1] == '+' ? "+" : "";
    snprintf(digits, sizeof digits, "%c%s%0*d", marks.at[0], sign,
             (int)pas_clamp(marks.length - 2, MOST_EXPONENT_DIGITS), abs((int)exponent));
    pas_scratch_add_words(digits);
}

static void fill_section(const section *shape, pas_decimal number,
                         const pas_format_settings *settings) {
    int64_t exponent = number.count > 0 ? number.point - shape->whole_places : 0;
    number.point = shape->has_exponent ? shape->whole_places : number.point;
    int64_t power = shape->whole_places - 1;
    int64_t unwritten = number.point > power ? number.point - 1 : power;
    for (pas_text rest = shape->text; rest.length > 0;) {
        piece next = take_piece(&rest);
        if (next.kind == TEXT) {
            pas_scratch_add(next.text);
        } else if (next.kind == EXPONENT) {
            add_exponent(next.text, exponent);
        } else if (next.kind == PLACE) {
            /* The first place also takes the digits that have none. */
            for (; unwritten >= power; unwritten--) {
                add_place(shape, &number, unwritten, settings);
            }
            power--;
        }
    }
}

static pas_decimal rounded_for(const section *shape, pas_extended value) {
    pas_decimal number = pas_decimal_of(fabsl(value), PAS_EXTENDED_DIGITS);
    pas_round_decimal(&number, PAS_DOUBLE_DIGITS);
    int64_t whole = shape->has_exponent ? shape->whole_places : number.point;
    pas_round_decimal_plainly(&number, whole + shape->places - shape->whole_places);
    pas_trim_decimal(&number);
    number.point = value != 0 ? number.point : 0;
    return number;
}

pas_text pas_float_pattern(pas_at at, pas_text pattern, pas_extended value, pas_span settings) {
    pas_float_form general = {PAS_GENERAL, GENERAL_PRECISION, 0, pas_settings_in(at, settings)};
    section shape = section_of(pattern, value < 0 ? 1 : value == 0 ? 2 : 0);
    bool needs_sign = shape.text.length < 0 && value < 0;
    shape = shape.text.length < 0 ? section_of(pattern, 0) : shape;
    pas_decimal number = rounded_for(&shape, isfinite(value) ? value : 0);
    pas_scratch_start();
    if (shape.text.length == 0 || !isfinite(value) ||
        (number.point > MOST_WHOLE_DIGITS && !shape.has_exponent)) {
        pas_add_float(value, PAS_EXTENDED_DIGITS, general);
    } else {
        pas_scratch_repeat('-', needs_sign);
        fill_section(&shape, number, general.settings);
    }
    return pas_scratch_text();
}

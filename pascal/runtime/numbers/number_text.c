/* Numbers as Turbo Pascal's `write` and `str` give them, and as `val` and `read` take them. */
#include "pascal/runtime/numbers/number_text.h"

#include "pascal/runtime/numbers/arithmetic.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Free Pascal formats a real in a short string. */
enum { LONGEST_REAL = 255, MOST_PLACES = 216 };

static int64_t failed_position;

pas_text pas_format_integer(int64_t value, bool is_unsigned) {
    static char text[sizeof "-9223372036854775808"];
    char *end = text + sizeof text;
    char *start = end;
    bool is_negative = value < 0 && !is_unsigned;
    uint64_t rest = is_negative ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (is_negative) {
        *--start = '-';
    }
    return (pas_text){start, end - start};
}

pas_text pas_format_boolean(pas_at at, int64_t value, int64_t width) {
    (void)at, (void)width;
    return value != 0 ? (pas_text){"TRUE", 4} : (pas_text){"FALSE", 5};
}

/* Alone among values, a name has its spaces after it. */
pas_text pas_format_name(pas_at at, int64_t value, int64_t width) {
    const char *names = pas_running.program->sites[at.site].values;
    for (int64_t i = 0; i < value && *names != '\0'; i++) {
        names += strcspn(names, " ") + 1;
    }
    if (value < 0 || *names == '\0' || *names == '?') {
        pas_fault(at, "'%s' holds %jd, which is no value of its enumeration", pas_subject(at).text,
                  (intmax_t)value);
    }
    pas_text name = {names, (int64_t)strcspn(names, " ")};
    pas_scratch_start();
    pas_scratch_add(name);
    pas_scratch_repeat(' ', width - name.length);
    return pas_scratch_text();
}

static void add_digits(const pas_decimal *number, int64_t first, int64_t count) {
    for (int64_t i = first; i < first + count; i++) {
        pas_scratch_repeat(pas_digit(number, i), 1);
    }
}

bool pas_fits_fixed(const pas_decimal *number, int64_t places, bool is_negative) {
    return is_negative + number->point + (places > 0) + places <= LONGEST_REAL;
}

void pas_add_fixed(pas_decimal number, int64_t places) {
    pas_round_decimal(&number, number.point + places);
    int64_t whole = number.point > 1 ? number.point : 1;
    add_digits(&number, number.point - whole, whole);
    pas_scratch_repeat('.', places > 0);
    add_digits(&number, number.point, places);
}

void pas_add_scientific(pas_decimal number, int64_t digits, int64_t exponent_digits) {
    pas_round_decimal(&number, digits);
    add_digits(&number, 0, 1);
    pas_scratch_repeat('.', digits > 1);
    add_digits(&number, 1, digits - 1);
    char exponent[sizeof "E-2147483648"];
    snprintf(exponent, sizeof exponent, "E%+0*d", (int)pas_clamp(exponent_digits, 4) + 1,
             (int)number.point - 1);
    pas_scratch_add_words(exponent);
}

/* Its digits are exact, so it has as many as the width has room for. */
static pas_text format_currency(pas_extended value, int64_t width, int64_t places) {
    enum { EXPONENT_DIGITS = 2, OVERHEAD = 6 };
    pas_decimal number = pas_decimal_of_currency(fabsl(value));
    int64_t digits =
        width == PAS_NO_WIDTH ? PAS_INT64_DIGITS : pas_clamp(width, LONGEST_REAL) - OVERHEAD;
    digits = digits > 2 ? digits : 2;
    pas_round_decimal(&number, places >= 0 ? number.point + places : digits);
    pas_scratch_start();
    if (places >= 0) {
        pas_scratch_repeat('-', value < 0);
        pas_add_fixed(number, pas_clamp(places, MOST_PLACES));
    } else {
        pas_scratch_repeat(value < 0 ? '-' : ' ', 1);
        pas_add_scientific(number, digits, EXPONENT_DIGITS);
    }
    return pas_scratch_text();
}

pas_text pas_format_real(pas_at at, pas_extended value, int64_t bytes, int64_t width,
                         int64_t places) {
    /* An infinity that the program asked for by name has raised no flag. */
    if (!isfinite(value) && pas_running.program->checks && pas_stops_at(PAS_OVERFLOW) &&
        fetestexcept(FE_OVERFLOW)) {
        pas_fault_real_overflow(at);
    }
    if (bytes == PAS_CURRENCY_FORMAT) {
        return format_currency(value, width, places);
    }
    int significant = bytes == sizeof(float)     ? PAS_SINGLE_DIGITS
                      : bytes == PAS_COMP_FORMAT ? PAS_INT64_DIGITS
                      : bytes == sizeof(double)  ? PAS_DOUBLE_DIGITS
                                                 : PAS_EXTENDED_DIGITS;
    int64_t exponent_digits = bytes == sizeof(float) ? 2 : bytes == sizeof(double) ? 3 : 4;
    int64_t overhead = (int64_t)strlen("-.E+") + exponent_digits;
    pas_scratch_start();
    if (!isfinite(value)) {
        const char *word = isnan(value) ? "Nan" : value > 0 ? "+Inf" : "-Inf";
        pas_scratch_repeat(
            ' ', width == PAS_NO_WIDTH ? significant + overhead - (int64_t)strlen(word) : 0);
        pas_scratch_add_words(word);
        return pas_scratch_text();
    }
    pas_decimal number = pas_decimal_of(fabsl(value), significant);
    places = places < MOST_PLACES ? places : MOST_PLACES;
    if (places >= 0 && pas_fits_fixed(&number, places, signbit(value))) {
        pas_scratch_repeat('-', signbit(value) != 0);
        pas_add_fixed(number, places);
        return pas_scratch_text();
    }
    int64_t digits = width == PAS_NO_WIDTH ? significant : pas_clamp(width - overhead, significant);
    pas_scratch_repeat(signbit(value) ? '-' : ' ', 1);
    pas_add_scientific(number, digits > 2 ? digits : 2, exponent_digits);
    return pas_scratch_text();
}

typedef struct cursor {
    pas_text text;
    int64_t next;
} cursor;

static int next_of(const cursor *in) {
    return in->next < in->text.length ? tolower((unsigned char)in->text.at[in->next]) : 0;
}

static bool take_one_of(cursor *in, const char *characters) {
    bool is_there = next_of(in) != 0 && strchr(characters, next_of(in)) != NULL;
    in->next += is_there;
    return is_there;
}

/* Returns whether the sign is a minus. */
static bool take_sign(cursor *in) {
    while (take_one_of(in, " \t")) {
    }
    return !take_one_of(in, "+") && take_one_of(in, "-");
}

static uint64_t take_radix(cursor *in) {
    cursor ahead = *in;
    if (take_one_of(&ahead, "0") && next_of(&ahead) == 'x') {
        *in = ahead;
    }
    return take_one_of(in, "$x") ? 16 : take_one_of(in, "&") ? 8 : take_one_of(in, "%") ? 2 : 10;
}

static uint64_t digit_value(int character) {
    return isdigit(character)   ? (uint64_t)character - '0'
           : islower(character) ? (uint64_t)character - 'a' + 10
                                : UINT8_MAX;
}

/* The magnitude may reach `most` in radix ten, and `most_bits` in another. */
static uint64_t take_magnitude(cursor *in, uint64_t most, uint64_t most_bits) {
    uint64_t radix = take_radix(in);
    uint64_t limit = radix == 10 ? most : most_bits;
    uint64_t value = 0;
    do {
        uint64_t digit = digit_value(next_of(in));
        failed_position = ++in->next;
        if (digit >= radix || digit > limit || value > (limit - digit) / radix) {
            return 0;
        }
        value = value * radix + digit;
    } while (next_of(in) != 0);
    failed_position = 0;
    return value;
}

/* Even -0 is no unsigned number. */
static int64_t refuse_minus(cursor *in) {
    take_radix(in);
    failed_position = in->next + 1;
    return 0;
}

int64_t pas_val_within(pas_at at, pas_text text, int64_t low, int64_t high) {
    (void)at;
    cursor in = {text, 0};
    bool is_negative = take_sign(&in);
    if (is_negative && low >= 0) {
        return refuse_minus(&in);
    }
    uint64_t most = is_negative ? -(uint64_t)low : (high > 0 ? (uint64_t)high : 0);
    bool has_sign_bit = low == ~high && (!is_negative || high == INT64_MAX);
    uint64_t bits = take_magnitude(&in, most, has_sign_bit ? 2 * (uint64_t)high + 1 : most);
    if (has_sign_bit && bits > (uint64_t)high) {
        bits |= (uint64_t)low;
    }
    int64_t value = (int64_t)(is_negative ? -bits : bits);
    if (value >= low && value <= high) {
        return value;
    }
    failed_position = failed_position != 0 ? failed_position : in.next;
    return low;
}

int64_t pas_val_integer(pas_at at, pas_text text, bool is_unsigned) {
    if (!is_unsigned) {
        return pas_val_within(at, text, INT64_MIN, INT64_MAX);
    }
    cursor in = {text, 0};
    return take_sign(&in) ? refuse_minus(&in)
                          : (int64_t)take_magnitude(&in, UINT64_MAX, UINT64_MAX);
}

static void skip_digits(cursor *in) {
    while (take_one_of(in, "0123456789")) {
    }
}

static bool ends_with_word(const cursor *in, const char *word) {
    return in->text.length - in->next == (int64_t)strlen(word) &&
           strncasecmp(in->text.at + in->next, word, strlen(word)) == 0;
}

/* Leaves the cursor at the first character that does not belong. Any run of digits may be empty. */
static bool take_real(cursor *in) {
    while (take_one_of(in, " ")) {
    }
    take_one_of(in, "+-");
    if (in->next == in->text.length || ends_with_word(in, "inf") || ends_with_word(in, "nan")) {
        return in->next < in->text.length;
    }
    skip_digits(in);
    if (take_one_of(in, ".")) {
        skip_digits(in);
    }
    if (take_one_of(in, "e")) {
        if (in->next == in->text.length) {
            return false;
        }
        take_one_of(in, "+-");
        skip_digits(in);
    }
    return in->next == in->text.length;
}

pas_extended pas_val_real(pas_at at, pas_text text) {
    cursor in = {text, 0};
    failed_position = take_real(&in) ? 0 : in.next + 1;
    if (failed_position != 0) {
        return 0;
    }
    char *copy = strndup(text.at, (size_t)text.length);
    if (copy == NULL) {
        pas_fault(at, "out of memory for the digits of a number");
    }
    pas_extended value = strtold(copy, NULL);
    free(copy);
    return value;
}

int64_t pas_val_position(pas_at at) {
    (void)at;
    return failed_position;
}

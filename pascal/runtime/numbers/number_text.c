/* Numbers as Turbo Pascal's `write` and `str` give them. */
#include "pascal/runtime/numbers/number_text.h"

#include "pascal/runtime/numbers/arithmetic.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <fenv.h>
#include <math.h>

#include <string.h>

/* Free Pascal formats a real in a short string. */
enum { LONGEST_REAL = 255, MOST_PLACES = 216 };

pas_text pas_format_integer(int64_t value, bool is_unsigned) {
    static char text[sizeof "-9223372036854775808"];
    char *end = text + sizeof text;
    char *start = end;
    bool is_negative = value < 0 && !is_unsigned;
    uint64_t rest = is_negative ? -(uint64_t)value : (uint64_t)value;
    /* Each division waits for the one before, so two digits are taken at a time. */
    for (; rest >= 10; rest /= 100) {
        unsigned pair = (unsigned)(rest % 100);
        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    if (rest != 0 || start == end) {
        *--start = (char)('0' + rest);
    }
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
    char *added = pas_scratch_extend(count > 0 ? (size_t)count : 0);
    for (int64_t i = 0; i < count; i++) {
        added[i] = pas_digit(number, first + i);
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
    int64_t exponent = number.point - 1;
    pas_text power = pas_format_integer(exponent < 0 ? -exponent : exponent, false);
    int64_t zeros = pas_clamp(pas_clamp(exponent_digits, 4) - power.length, 4);
    char *added = pas_scratch_extend((size_t)(2 + zeros + power.length));
    *added++ = 'E';
    *added++ = exponent < 0 ? '-' : '+';
    for (int64_t i = -zeros; i < power.length; i++) {
        *added++ = (char)(i < 0 ? '0' : power.at[i]);
    }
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

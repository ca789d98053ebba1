/* Writes reals as text, in ISO 7185's two forms.
 *
 * The digits are Free Pascal's: a real has 17 significant digits, and they are rounded as a
 * decimal number, halves away from zero. So 2.675, which is stored a little below, gives 2.68. */
#include "pascal/runtime/arithmetic.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/text_write.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNIFICANT = 17,
    /* Sign, first digit, point, and an exponent such as e+000. */
    FLOATING_OVERHEAD = 8,
    QUICK_PLACES = 12,
};

/* 0.DIGITS * 10^point; the digits past `count` are zeros. */
typedef struct decimal {
    char digits[SIGNIFICANT];
    int64_t count;
    int64_t point;
} decimal;

static decimal decimal_of(double magnitude) {
    decimal number = {.point = 1};
    if (magnitude != 0) {
        char text[sizeof "1.2345678901234567e+308"];
        snprintf(text, sizeof text, "%.*e", SIGNIFICANT - 1, magnitude);
        number.digits[0] = text[0];
        memcpy(number.digits + 1, text + 2, SIGNIFICANT - 1);
        number.count = SIGNIFICANT;
        number.point = strtol(strchr(text, 'e') + 1, NULL, 10) + 1;
    }
    return number;
}

/* A 4 and then nines up to the last, inexact digits is a half that binary could not hold. */
static bool rounds_up(const decimal *number, int64_t kept) {
    const char *digits = number->digits;
    if (digits[kept] != '4' || kept >= SIGNIFICANT - 3) {
        return digits[kept] >= '5';
    }
    for (int64_t i = kept + 1; i < SIGNIFICANT - 2; i++) {
        if (digits[i] != '9') {
            return false;
        }
    }
    return digits[SIGNIFICANT - 2] >= '8';
}

static void round_to(decimal *number, int64_t kept) {
    if (kept >= number->count) {
        return;
    }
    bool carries = kept >= 0 && rounds_up(number, kept);
    number->count = kept > 0 ? kept : 0;
    if (!carries) {
        return;
    }
    while (number->count > 0 && number->digits[number->count - 1] == '9') {
        number->count--;
    }
    if (number->count > 0) {
        number->digits[number->count - 1]++;
    } else {
        *number = (decimal){.digits = {'1'}, .count = 1, .point = number->point + 1};
    }
}

/* Writes `count` digits, from the one at `first` on. */
static void write_digits(pas_at at, pas_stream *stream, const decimal *number, int64_t first,
                         int64_t count) {
    for (; count > 0 && first < number->count; first++, count--) {
        pas_write_repeated(at, stream, (char)(first < 0 ? '0' : number->digits[first]), 1);
    }
    pas_write_repeated(at, stream, '0', count);
}

static pas_stream *start_real(pas_at at, pas_file *file, double value, int64_t width) {
    pas_check_finite(at, value);
    pas_check_width(at, width, "field width");
    return pas_stream_in(at, file, PAS_WRITING);
}

void pas_write_real(pas_at at, pas_file *file, double value, int64_t width) {
    pas_stream *stream = start_real(at, file, value, width);
    int64_t places = width > FLOATING_OVERHEAD ? width - FLOATING_OVERHEAD : 1;
    decimal number = decimal_of(fabs(value));
    round_to(&number, places + 1);

    pas_write_repeated(at, stream, value < 0 ? '-' : ' ', 1);
    write_digits(at, stream, &number, 0, 1);
    pas_write_repeated(at, stream, '.', 1);
    write_digits(at, stream, &number, 1, places);
    char exponent[sizeof "e-2147483648"];
    int length = snprintf(exponent, sizeof exponent, "e%+04d", (int)number.point - 1);
    pas_write_field(at, stream, exponent, length, 0);
}

/* Most reals are small and far from a half, and then one multiplication gives their digits. */
static bool write_fixed_quickly(pas_at at, pas_stream *stream, double value, int64_t width,
                                int64_t places) {
    static const double powers[QUICK_PLACES + 1] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                    1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    double scaled = places <= QUICK_PLACES ? fabs(value) * powers[places] : INFINITY;
    if (scaled >= 1e12) {
        return false;
    }
    uint64_t digits = (uint64_t)scaled;
    double fraction = scaled - (double)digits;
    if (fabs(fraction - 0.5) < 0.01) {
        return false;
    }
    digits += fraction > 0.5;
    bool is_negative = value < 0 && digits != 0;

    char text[2 * QUICK_PLACES];
    char *end = text + sizeof text;
    char *start = end;
    for (int64_t written = 0; written <= places || digits != 0; written++) {
        if (written == places && places > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (is_negative) {
        *--start = '-';
    }
    pas_write_field(at, stream, start, end - start, width);
    return true;
}

void pas_write_fixed(pas_at at, pas_file *file, double value, int64_t width, int64_t places) {
    pas_check_width(at, places, "number of decimal places");
    if (places < 0) {
        pas_write_real(at, file, value, width);
        return;
    }
    pas_stream *stream = start_real(at, file, value, width);
    if (write_fixed_quickly(at, stream, value, width, places)) {
        return;
    }
    decimal number = decimal_of(fabs(value));
    round_to(&number, places < INT32_MAX ? number.point + places : SIGNIFICANT);
    bool is_negative = value < 0 && number.count > 0;
    int64_t whole = number.point > 1 ? number.point : 1;

    if (width > places) {
        pas_write_repeated(at, stream, ' ', width - places - (places > 0) - whole - is_negative);
    }
    pas_write_repeated(at, stream, '-', is_negative);
    write_digits(at, stream, &number, number.point - whole, whole);
    pas_write_repeated(at, stream, '.', places > 0);
    write_digits(at, stream, &number, number.point, places);
}

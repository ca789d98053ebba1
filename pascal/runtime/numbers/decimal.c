#include "pascal/runtime/numbers/decimal.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 wide;

enum { MOST_FIVES = 55 }; /* 5^55 < 2^128 */

static wide power_of_five(int exponent) {
    static wide powers[MOST_FIVES + 1] = {1};
    static int known = 1;
    for (; known <= exponent; known++) {
        powers[known] = powers[known - 1] * 5;
    }
    return powers[exponent];
}

static wide power_of_ten(int exponent) {
    return power_of_five(exponent) << exponent;
}

/* mantissa * 2^twos * 10^tens as a whole number, rounded to even, and before that in `whole`. The
 * caller knows that the result fits; this returns false if the product on the way does not. */
static bool scale(uint64_t mantissa, int twos, int tens, wide *whole, wide *rounded) {
    wide product = 0;
    int shift = -(twos + tens);
    if (tens < 0 || tens > MOST_FIVES || shift >= 128 ||
        __builtin_mul_overflow(power_of_five(tens), (wide)mantissa, &product)) {
        return false;
    }
    if (shift <= 0) {
        *whole = *rounded = product << -shift;
        return true;
    }
    *whole = product >> shift;
    wide rest = product - (*whole << shift);
    wide half = (wide)1 << (shift - 1);
    *rounded = *whole + (rest > half || (rest == half && *whole % 2 != 0));
    return true;
}

/* Only the last digits, which `value` must fit in. */
static void put_digits(char *digits, int count, uint64_t value) {
    /* Each division waits for the one before, so two digits are taken at a time. */
    for (; count > 1; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        digits[--count] = (char)('0' + pair % 10);
        digits[--count] = (char)('0' + pair / 10);
    }
    if (count > 0) {
        digits[0] = (char)('0' + value % 10);
    }
}

/* As mantissa * 2^(twos - 64), with the top bit set. Returns false if it has no such form. */
static bool take_apart(pas_extended magnitude, uint64_t *mantissa, int *twos) {
#if LDBL_MANT_DIG == 64 /* the x87's, which is stored in just that form */
    enum { BIAS = 16382, NOT_FINITE = 0x7fff };
    uint16_t exponent = 0;
    memcpy(mantissa, &magnitude, sizeof *mantissa);
    memcpy(&exponent, (char *)&magnitude + sizeof *mantissa, sizeof exponent);
    *twos = exponent - BIAS;
    return exponent < NOT_FINITE && *mantissa >> 63 != 0;
#else
    pas_extended fraction = isfinite(magnitude) ? frexpl(magnitude, twos) * 0x1p64L : 0;
    *mantissa = (uint64_t)fraction;
    return *mantissa == fraction && *mantissa != 0;
#endif
}

/* The same digits as printf gives, by exact arithmetic in 128 bits. That is enough for a double
 * from about 1e-15 to 1e17, and is ten times as fast. Returns false for any other number. */
static bool find_digits_quickly(pas_extended magnitude, int significant, pas_decimal *number) {
    enum { LOW_DIGITS = 10 };
    int twos = 0;
    uint64_t mantissa = 0;
    if (!take_apart(magnitude, &mantissa, &twos) || fegetround() != FE_TONEAREST) {
        return false;
    }
    /* The magnitude is at least 2^(twos - 1), so its point is this or one more. */
    int point = (int)floor((twos - 1) * (M_LN2 / M_LN10)) + 1;
    int zeros = __builtin_ctzll(mantissa);
    mantissa >>= zeros;
    twos += zeros - 64;

    wide limit = power_of_ten(significant);
    wide whole = limit;
    wide digits = 0;
    for (point--; whole >= limit;) {
        if (!scale(mantissa, twos, significant - ++point, &whole, &digits)) {
            return false;
        }
    }
    if (digits == limit) {
        digits /= 10;
        point++;
    }
    int low_count = significant < LOW_DIGITS ? significant : LOW_DIGITS;
    const uint64_t low_limit = 10000000000;
    uint64_t high =
        digits >> 64 == 0 ? (uint64_t)digits / low_limit : (uint64_t)(digits / low_limit);
    put_digits(number->digits, significant - low_count, high);
    put_digits(number->digits + significant - low_count, low_count,
               (uint64_t)digits - high * low_limit);
    number->point = point;
    return true;
}

pas_decimal pas_decimal_of(pas_extended magnitude, int significant) {
    pas_decimal number = {.point = 1, .count = magnitude != 0 ? significant : 0};
    if (magnitude != 0 && !find_digits_quickly(magnitude, significant, &number)) {
        char text[PAS_EXTENDED_DIGITS + sizeof ".e+4932"];
        snprintf(text, sizeof text, "%.*Le", significant - 1, magnitude);
        number.digits[0] = text[0];
        memcpy(number.digits + 1, text + 2, (size_t)significant - 1);
        number.point = strtol(strchr(text, 'e') + 1, NULL, 10) + 1;
    }
    return number;
}

pas_decimal pas_decimal_of_currency(pas_extended magnitude) {
    pas_extended whole = truncl(magnitude);
    pas_extended units = whole * 10000 + rintl((magnitude - whole) * 10000);
    pas_decimal number = pas_decimal_of(units, PAS_INT64_DIGITS);
    number.point -= units != 0 ? 4 : 0;
    number.is_exact = true;
    pas_trim_decimal(&number);
    return number;
}

/* A 4 and then nines up to the last, inexact digits is a half that binary could not hold. */
static bool rounds_up(const pas_decimal *number, int64_t kept) {
    const char *digits = number->digits;
    if (number->is_exact || digits[kept] != '4' || kept >= number->count - 3) {
        return digits[kept] >= '5';
    }
    for (int64_t i = kept + 1; i < number->count - 2; i++) {
        if (digits[i] != '9') {
            return false;
        }
    }
    return digits[number->count - 2] >= '8';
}

static void cut(pas_decimal *number, int64_t kept, bool carries) {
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
        *number = (pas_decimal){.digits = {'1'}, .count = 1, .point = number->point + 1};
    }
}

void pas_round_decimal(pas_decimal *number, int64_t kept) {
    if (kept < number->count) {
        cut(number, kept, kept >= 0 && rounds_up(number, kept));
    }
}

void pas_round_decimal_plainly(pas_decimal *number, int64_t kept) {
    if (kept < number->count) {
        cut(number, kept, pas_digit(number, kept) >= '5');
    }
}

void pas_trim_decimal(pas_decimal *number) {
    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
    }
}

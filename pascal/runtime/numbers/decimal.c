#include "pascal/runtime/numbers/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pas_decimal pas_decimal_of(pas_extended magnitude, int significant) {
    pas_decimal number = {.point = 1};
    if (magnitude != 0) {
        char text[PAS_EXTENDED_DIGITS + sizeof ".e+4932"];
        snprintf(text, sizeof text, "%.*Le", significant - 1, magnitude);
        number.digits[0] = text[0];
        memcpy(number.digits + 1, text + 2, (size_t)significant - 1);
        number.count = significant;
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

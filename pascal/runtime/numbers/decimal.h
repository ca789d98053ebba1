/* A real's decimal digits, as Free Pascal has them: a fixed number of significant ones, which are
 * then rounded as a decimal number, halves away from zero. So 2.675, which is stored a little
 * below, gives 2.68. */
#ifndef PASCAL_RUNTIME_NUMBERS_DECIMAL_H
#define PASCAL_RUNTIME_NUMBERS_DECIMAL_H

#include "pascal/runtime/core.h"

enum {
    PAS_SINGLE_DIGITS = 10,
    PAS_DOUBLE_DIGITS = 17,
    PAS_INT64_DIGITS = 19,
    PAS_EXTENDED_DIGITS = 21
};

/* 0.DIGITS * 10^point; the digits past `count` are zeros. */
typedef struct pas_decimal {
    char digits[PAS_EXTENDED_DIGITS];
    int64_t count;
    int64_t point;
    bool is_exact; /* as a currency is, so that no run of nines stands for a half */
} pas_decimal;

pas_decimal pas_decimal_of(pas_extended magnitude, int significant);
/* Exactly the nearest number of ten-thousandths. */
pas_decimal pas_decimal_of_currency(pas_extended magnitude);
void pas_round_decimal(pas_decimal *number, int64_t kept);
/* The same, but only the first dropped digit decides, so that 2.6749999 gives 2.67. */
void pas_round_decimal_plainly(pas_decimal *number, int64_t kept);
void pas_trim_decimal(pas_decimal *number);

static inline char pas_digit(const pas_decimal *number, int64_t index) {
    return (char)(index >= 0 && index < number->count ? number->digits[index] : '0');
}

#endif

/* What the writers of numbers as text share. Each adds to the scratch text. */
#ifndef PASCAL_RUNTIME_NUMBERS_NUMBER_TEXT_H
#define PASCAL_RUNTIME_NUMBERS_NUMBER_TEXT_H

#include "pascal/runtime/numbers/decimal.h"
#include "pascal/runtime/numbers/format_settings.h"

/* If not, it is written with an exponent. */
bool pas_fits_fixed(const pas_decimal *number, int64_t places, bool is_negative);
/* With no sign. The first rounds the number to `places`. */
void pas_add_fixed(pas_decimal number, int64_t places);
void pas_add_scientific(pas_decimal number, int64_t digits, int64_t exponent_digits);

/* float_text.c. The styles are those of the type tfloatformat. */
typedef enum { PAS_GENERAL, PAS_EXPONENT, PAS_FIXED, PAS_NUMBER, PAS_MONEY } pas_float_style;

/* -1 asks for the default precision, or number of digits. */
typedef struct pas_float_form {
    pas_float_style style;
    int64_t precision, digits;
    const pas_format_settings *settings;
} pas_float_form;

void pas_add_float(pas_extended value, int significant, pas_float_form form);

#endif

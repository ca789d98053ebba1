/* What the writers of numbers as text share. Each adds to the scratch text. */
#ifndef PASCAL_RUNTIME_NUMBER_TEXT_H
#define PASCAL_RUNTIME_NUMBER_TEXT_H

#include "pascal/runtime/decimal.h"

/* With no sign. The first rounds the number to `places`. */
void pas_add_fixed(pas_decimal number, int64_t places);
void pas_add_scientific(pas_decimal number, int64_t digits, int64_t exponent_digits);

#endif

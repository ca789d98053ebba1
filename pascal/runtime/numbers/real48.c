/* Turbo Pascal's real of six bytes. The compiler uses this file too. */
#include "pascal/runtime/values/stored.h"

#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 39, EXPONENT_BIAS = 129 };

static const uint64_t LEADING_ONE = (uint64_t)1 << FRACTION_BITS;

double pas_from_real48(pas_real48 stored) {
    if (stored.bytes[0] == 0) {
        return 0;
    }
    uint64_t bits = 0;
    memcpy(&bits, stored.bytes + 1, sizeof stored.bytes - 1);
    double size =
        ldexp((double)(bits | LEADING_ONE), stored.bytes[0] - EXPONENT_BIAS - FRACTION_BITS);
    return (bits & LEADING_ONE) != 0 ? -size : size;
}

bool pas_encode_real48(long double value, pas_real48 *stored) {
    *stored = (pas_real48){0};
    if (!isfinite(value) || value == 0) {
        return value == 0;
    }
    int exponent = 0;
    uint64_t bits = (uint64_t)rintl(ldexpl(frexpl(fabsl(value), &exponent), FRACTION_BITS + 1));
    /* Rounding up may carry into a further bit, which leaves the fraction zero. */
    exponent += EXPONENT_BIAS - 1 + (bits == 2 * LEADING_ONE);
    if (exponent > 0) {
        bits = (bits & (LEADING_ONE - 1)) | (value < 0 ? LEADING_ONE : 0);
        stored->bytes[0] = (uint8_t)exponent;
        memcpy(stored->bytes + 1, &bits, sizeof stored->bytes - 1);
    }
    return exponent <= UINT8_MAX;
}

/* sin and cos of an extended. On the x87, sine.c is quicker for the angles that must be reduced. A
 * constant is left for the C compiler to work out. */
#ifndef PASCAL_RUNTIME_NUMBERS_SINE_H
#define PASCAL_RUNTIME_NUMBERS_SINE_H

#include "pascal/runtime/core.h"

#ifdef __x86_64__

/* The sine of high + low + `shift` quarter turns. Two doubles are quicker to pass than an extended.
 */
__attribute__((const)) long double pas_shifted_sine(double high, double low, int64_t shift);

/* From just above pi/4 to where the count of quarter turns is too long for an exact product. */
PAS_INLINE bool pas_suits_sine_table(long double angle) {
    double size = __builtin_fabs((double)angle);
    return !__builtin_constant_p(angle) && size > 0.7854 && size < 0x1p20;
}

PAS_INLINE long double pas_sinl(long double angle) {
    double high = (double)angle;
    return pas_suits_sine_table(angle) ? pas_shifted_sine(high, (double)(angle - high), 0)
                                       : __builtin_sinl(angle);
}

PAS_INLINE long double pas_cosl(long double angle) {
    double high = (double)angle;
    return pas_suits_sine_table(angle) ? pas_shifted_sine(high, (double)(angle - high), 1)
                                       : __builtin_cosl(angle);
}

#else
#define pas_sinl __builtin_sinl
#define pas_cosl __builtin_cosl
#endif

#endif

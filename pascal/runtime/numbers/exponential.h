/* exp and ln of an extended. The x87 has instructions for the hard part of each, but is slow to
 * pass an extended to a function, so these are inline. They take the usual steps, as the GNU C
 * library does, and so give its digits. A constant is left for the C compiler to work out. */
#ifndef PASCAL_RUNTIME_NUMBERS_EXPONENTIAL_H
#define PASCAL_RUNTIME_NUMBERS_EXPONENTIAL_H

#include "pascal/runtime/core.h"

#ifdef __x86_64__

PAS_INLINE long double pas_nearest_whole(long double value) {
    return value + 0x1.8p63L - 0x1.8p63L;
}

/* e^x is 2^whole * 2^fraction. To keep the fraction's bits, log2(e) is in two pieces, and the
 * product of the short one with the whole part of x is exact (Cody and Waite, 1980). */
PAS_INLINE long double pas_expl(long double x) {
    const long double log2_e = 0x1.71547652b82fe178p0L;
    const long double high = 0x1.7154p0L;
    const long double low = 0x1.d94ae0bf85ddf43ff6p-18L;
    /* Within these the power of two fits a double, and the result is not simply 1 + x. */
    if (__builtin_constant_p(x) || PAS_RARELY(!(x * x < 0x1p18L && x * x > 0x1p-120L))) {
        return __builtin_expl(x);
    }
    long double whole = pas_nearest_whole(x * log2_e);
    long double whole_x = pas_nearest_whole(x);
    long double fraction = high * whole_x - whole + high * (x - whole_x) + low * x;
    __asm__("f2xm1" : "+t"(fraction));
    union {
        uint64_t bits;
        double value;
    } power = {(uint64_t)((int64_t)(double)whole + 1023) << 52};
    return (fraction + 1) * power.value;
}

/* Near 1, the instruction for ln(1 + x) is the more exact. */
PAS_INLINE long double pas_logl(long double x) {
    const long double ln_2 = 0x1.62e42fefa39ef358p-1L;
    if (__builtin_constant_p(x) || PAS_RARELY(!(x > 0))) {
        return __builtin_logl(x);
    }
    long double result = x - 1;
    if (__builtin_fabsl(result) > 0.29) {
        __asm__("fyl2x" : "=t"(result) : "0"(x), "u"(ln_2) : "st(1)");
    } else {
        __asm__("fyl2xp1" : "=t"(result) : "0"(result), "u"(ln_2) : "st(1)");
    }
    return result;
}

#else
#define pas_expl __builtin_expl
#define pas_logl __builtin_logl
#endif

#endif

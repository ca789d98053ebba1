/* Arithmetic. The forms that take a site are checked; the plan uses plain C where it proves that
 * the check cannot fail. */
#ifndef PASCAL_RUNTIME_NUMBERS_ARITHMETIC_H
#define PASCAL_RUNTIME_NUMBERS_ARITHMETIC_H

#include "pascal/runtime/control/checks.h"
#include "pascal/runtime/numbers/exponential.h"
#include "pascal/runtime/numbers/sine.h"

PAS_FAULT void pas_fault_sum(pas_at at, int64_t wrapped, int64_t right);
PAS_FAULT void pas_fault_difference(pas_at at, int64_t wrapped, int64_t right);
PAS_FAULT void pas_fault_product(pas_at at, int64_t left, int64_t right);
PAS_FAULT void pas_fault_quotient(pas_at at, int64_t left, int64_t right);
PAS_FAULT void pas_fault_modulus(pas_at at, int64_t left, int64_t right);
PAS_FAULT void pas_fault_real_division(pas_at at, double left);
PAS_FAULT void pas_fault_domain(pas_at at, const char *function, double value);
PAS_FAULT void pas_fault_whole(pas_at at, double value);
PAS_FAULT void pas_fault_real_overflow(pas_at at);

/* A sum or difference reports its wrapped result, from which the fault recovers the left operand,
 * so that the fast path need not keep a copy of it. */
PAS_INLINE int64_t pas_add(pas_at at, int64_t left, int64_t right) {
    int64_t sum = 0;
    if (PAS_RARELY(__builtin_add_overflow(left, right, &sum))) {
        pas_fault_sum(at, sum, right);
    }
    return sum;
}

PAS_INLINE int64_t pas_subtract(pas_at at, int64_t left, int64_t right) {
    int64_t difference = 0;
    if (PAS_RARELY(__builtin_sub_overflow(left, right, &difference))) {
        pas_fault_difference(at, difference, right);
    }
    return difference;
}

PAS_INLINE int64_t pas_multiply(pas_at at, int64_t left, int64_t right) {
    int64_t product = 0;
    if (PAS_RARELY(__builtin_mul_overflow(left, right, &product))) {
        pas_fault_product(at, left, right);
    }
    return product;
}

PAS_INLINE void pas_check_quotient(pas_at at, int64_t left, int64_t right) {
    if (PAS_RARELY(right == 0 || (right == -1 && left == INT64_MIN))) {
        pas_fault_quotient(at, left, right);
    }
}

PAS_INLINE void pas_check_modulus(pas_at at, int64_t left, int64_t right) {
    if (PAS_RARELY(right <= 0)) {
        pas_fault_modulus(at, left, right);
    }
}

/* Small operands are the common ones, and dividing them as unsigned 32-bit numbers is quicker. */
PAS_INLINE bool pas_are_small(int64_t left, int64_t right) {
    return PAS_USUALLY(((uint64_t)left | (uint64_t)right) >> 32 == 0);
}

PAS_INLINE int64_t pas_div(int64_t left, int64_t right) {
    return pas_are_small(left, right) ? (int64_t)((uint32_t)left / (uint32_t)right) : left / right;
}

/* Pascal's mod is never negative. */
PAS_INLINE int64_t pas_mod_constant(int64_t left, int64_t right) {
    if ((right & (right - 1)) == 0) {
        return left & (right - 1);
    }
    if (PAS_RARELY(left < 0)) {
        return right - 1 - (int64_t)((uint64_t)~left % (uint64_t)right);
    }
    return (int64_t)((uint64_t)left % (uint64_t)right);
}

PAS_INLINE int64_t pas_mod(int64_t left, int64_t right) {
    if (pas_are_small(left, right)) {
        return (uint32_t)left % (uint32_t)right;
    }
    int64_t remainder = left % right;
    return remainder < 0 ? remainder + right : remainder;
}

PAS_INLINE int64_t pas_abs(int64_t value) {
    return value < 0 ? -value : value;
}

PAS_INLINE void pas_check_abs(pas_at at, int64_t value) {
    (void)pas_subtract(at, 0, value);
}

PAS_INLINE bool pas_odd(int64_t value) {
    return (value & 1) != 0;
}

/* The errors of reals, as bits of the mask that the unit math sets. A masked one gives its IEEE
 * result. The others can never be faults here, and start masked as they do in Free Pascal. */
enum { PAS_INVALID = 1, PAS_ZERO_DIVIDE = 4, PAS_OVERFLOW = 8, PAS_HARMLESS_ERRORS = 2 + 16 + 32 };
extern uint8_t pas_masked_errors;

PAS_INLINE bool pas_stops_at(int error) {
    return (pas_masked_errors & error) == 0;
}

PAS_INLINE void pas_require_domain(pas_at at, bool is_outside, const char *function, double value) {
    if (PAS_RARELY(is_outside) && pas_stops_at(value == 0 ? PAS_ZERO_DIVIDE : PAS_INVALID)) {
        pas_fault_domain(at, function, value);
    }
}

/* The checks of reals are macros, to work in the type of their operand. */
#define pas_check_divisor(at, left, right)                                                         \
    (PAS_RARELY((right) == 0) && pas_stops_at((left) == 0 ? PAS_INVALID : PAS_ZERO_DIVIDE)         \
         ? pas_fault_real_division(at, (double)(left))                                             \
         : (void)0)
#define pas_check_finite(at, value)                                                                \
    (PAS_RARELY(!__builtin_isfinite(value)) && pas_stops_at(PAS_OVERFLOW)                          \
         ? pas_fault_real_overflow(at)                                                             \
         : (void)0)
#define pas_check_sqrt(at, value) pas_require_domain(at, (value) < 0, "sqrt", (double)(value))
#define pas_check_ln(at, value) pas_require_domain(at, (value) <= 0, "ln", (double)(value))

/* Before trunc or round. */
#define pas_check_whole(at, value)                                                                 \
    (PAS_RARELY(!(pas_abs_real(value) < 0x1p63)) ? pas_fault_whole(at, (double)(value)) : (void)0)

#define pas_trunc(value) ((int64_t)(value))

/* Halves go away from zero. Adding 0.5 first would round some numbers just below a half up. */
PAS_INLINE int64_t pas_round(double value) {
    int64_t whole = (int64_t)value;
    double fraction = value - (double)whole;
    return whole + (fraction >= 0.5) - (fraction <= -0.5);
}

#define PAS_BY_TYPE(function, value)                                                               \
    _Generic((value), float : function##f, double : (function), long double : function##l)(value)

#define PAS_ELEMENTARY(function, value)                                                            \
    _Generic((value), float                                                                        \
             : __builtin_##function##f, double                                                     \
             : __builtin_##function, long double                                                   \
             : pas_##function##l)(value)

#define pas_round_to_even(value) PAS_BY_TYPE(__builtin_llrint, value)
#define pas_abs_real(value) PAS_BY_TYPE(__builtin_fabs, value)
#define pas_sin(value) PAS_ELEMENTARY(sin, value)
#define pas_cos(value) PAS_ELEMENTARY(cos, value)
#define pas_exp(value) PAS_ELEMENTARY(exp, value)
#define pas_ln(value) PAS_ELEMENTARY(log, value)
#define pas_sqrt(value) PAS_BY_TYPE(__builtin_sqrt, value)
#define pas_arctan(value) PAS_BY_TYPE(__builtin_atan, value)

#endif

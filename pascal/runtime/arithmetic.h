/* Arithmetic. The forms that take a site are checked; the plan uses plain C where it proves that
 * the check cannot fail. */
#ifndef PASCAL_RUNTIME_ARITHMETIC_H
#define PASCAL_RUNTIME_ARITHMETIC_H

#include "pascal/runtime/checks.h"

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
    return __builtin_expect(((uint64_t)left | (uint64_t)right) >> 32 == 0, 1);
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

PAS_INLINE void pas_check_divisor(pas_at at, double left, double right) {
    if (PAS_RARELY(right == 0)) {
        pas_fault_real_division(at, left);
    }
}

PAS_INLINE void pas_check_finite(pas_at at, double value) {
    if (PAS_RARELY(!__builtin_isfinite(value))) {
        pas_fault_real_overflow(at);
    }
}

PAS_INLINE void pas_check_sqrt(pas_at at, double value) {
    if (PAS_RARELY(value < 0)) {
        pas_fault_domain(at, "sqrt", value);
    }
}

PAS_INLINE void pas_check_ln(pas_at at, double value) {
    if (PAS_RARELY(value <= 0)) {
        pas_fault_domain(at, "ln", value);
    }
}

/* Before trunc or round. */
PAS_INLINE void pas_check_whole(pas_at at, double value) {
    if (PAS_RARELY(!(__builtin_fabs(value) < 0x1p63))) {
        pas_fault_whole(at, value);
    }
}

PAS_INLINE int64_t pas_trunc(double value) {
    return (int64_t)value;
}

/* Halves go away from zero. Adding 0.5 first would round some numbers just below a half up. */
PAS_INLINE int64_t pas_round(double value) {
    int64_t whole = (int64_t)value;
    double fraction = value - (double)whole;
    return whole + (fraction >= 0.5) - (fraction <= -0.5);
}

#define pas_abs_real __builtin_fabs
#define pas_sin __builtin_sin
#define pas_cos __builtin_cos
#define pas_exp __builtin_exp
#define pas_ln __builtin_log
#define pas_sqrt __builtin_sqrt
#define pas_arctan __builtin_atan

#endif

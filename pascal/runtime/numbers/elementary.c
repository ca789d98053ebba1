/* `write` shows every digit of an extended, so these use the textbook formulas that Free Pascal
 * uses, and print the same. The C library's slower and more exact function takes over in two cases:
 *
 * LOSS:  the formula would lose more than its last few bits, as sinh's does near zero.
 * ROUND: the result is next to a round number, where the last bit matters: trunc(log10(1000)) is 3.
 */
#include "pascal/runtime/numbers/elementary.h"

#include "pascal/runtime/numbers/arithmetic.h"
#include "pascal/runtime/state.h"

#include <float.h>
#include <math.h>

/* exp(x) has as many wrong bits as x has bits before its point. */
static const pas_extended LARGEST_SAFE_EXPONENT = 16;
/* Closer to zero, or to one, a formula subtracts numbers that are nearly equal. */
static const pas_extended LEAST_SAFE_DISTANCE = 0.25;

static void require(pas_at at, bool is_inside, const char *function, pas_extended value,
                    const char *domain) {
    if (!is_inside && !isnan(value) && pas_stops_at(PAS_INVALID)) {
        pas_fault(at, "%s(%.15Lg) does not exist: the argument must be %s", function, value,
                  domain);
    }
}

static pas_extended fitting(pas_at at, pas_extended result, const char *function,
                            pas_extended argument) {
    if (isinf(result) && isfinite(argument) && pas_stops_at(PAS_OVERFLOW)) {
        pas_fault(at, "real overflow: the result of %s is too large for an extended", function);
    }
    return result;
}

/* ROUND. A round number is one that a double, with its 11 fewer bits, holds exactly. */
static bool is_nearly_round(pas_extended value) {
    return fabsl(value - (double)value) <= fabsl(value) * LARGEST_SAFE_EXPONENT * LDBL_EPSILON;
}

pas_extended pas_log10(pas_at at, pas_extended value) {
    require(at, value > 0, "log10", value, "above zero");
    pas_extended result = logl(value) * M_LOG10El;
    return is_nearly_round(result) ? log10l(value) : result;
}

pas_extended pas_log2(pas_at at, pas_extended value) {
    require(at, value > 0, "log2", value, "above zero");
    return log2l(value);
}

pas_extended pas_logn(pas_at at, pas_extended base, pas_extended value) {
    require(at, value > 0, "logn", value, "above zero");
    if ((base <= 0 || base == 1) && pas_stops_at(PAS_INVALID)) {
        pas_fault(at, "logn does not exist for the base %.15Lg", base);
    }
    pas_extended result = logl(value) / logl(base);
    bool is_exact = is_nearly_round(result) && powl(base, (double)result) == value;
    return is_exact ? (double)result : result;
}

pas_extended pas_lnxp1(pas_at at, pas_extended value) {
    require(at, value > -1, "lnxp1", value, "above -1");
    return log1pl(value);
}

static pas_extended by_squaring(pas_extended base, uint64_t count) {
    pas_extended result = 1;
    for (; count > 0; count /= 2) {
        result = count % 2 != 0 ? result * base : result;
        base = count > 1 ? base * base : base;
    }
    return result;
}

pas_extended pas_intpower(pas_at at, pas_extended base, int64_t exponent) {
    if (base == 0 && exponent < 0 && pas_stops_at(PAS_ZERO_DIVIDE)) {
        pas_fault(at, "division by zero: 0 to the power %jd", (intmax_t)exponent);
    }
    uint64_t count = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    pas_extended result = exponent >= 0 ? by_squaring(base, count) : by_squaring(1 / base, count);
    if (exponent < 0 && is_nearly_round(result)) {
        result = powl(base, exponent);
    }
    return fitting(at, result, "a power", base);
}

pas_extended pas_power(pas_at at, pas_extended base, pas_extended exponent) {
    if (fabsl(exponent) <= INT32_MAX && exponent == (int32_t)exponent) {
        return pas_intpower(at, base, (int32_t)exponent);
    }
    bool is_undefined = (base < 0 && exponent != truncl(exponent)) || (base == 0 && exponent < 0);
    if (is_undefined && pas_stops_at(PAS_INVALID)) {
        pas_fault(at, "power(%.15Lg, %.15Lg) does not exist", base, exponent);
    }
    pas_extended logarithm = base > 0 ? exponent * logl(base) : INFINITY;
    pas_extended result = fabsl(logarithm) <= LARGEST_SAFE_EXPONENT ? expl(logarithm) : 0;
    return is_nearly_round(result) ? fitting(at, powl(base, exponent), "a power", base) : result;
}

pas_extended pas_ldexp(pas_at at, pas_extended value, int64_t exponent) {
    return fitting(at, ldexpl(value, (int)exponent), "ldexp", value);
}

int64_t pas_binary_exponent(pas_at at, pas_extended value) {
    (void)at;
    int exponent = 0;
    frexpl(value, &exponent);
    return exponent;
}

pas_extended pas_hypot(pas_at at, pas_extended x, pas_extended y) {
    pas_extended longer = fmaxl(fabsl(x), fabsl(y));
    pas_extended ratio = longer > 0 ? fminl(fabsl(x), fabsl(y)) / longer : 0;
    pas_extended result = longer * sqrtl(1 + ratio * ratio);
    return fitting(at, is_nearly_round(result) ? hypotl(x, y) : result, "hypot", longer);
}

static pas_extended other_side(pas_at at, const char *function, pas_extended value) {
    require(at, fabsl(value) <= 1, function, value, "from -1 to 1");
    return sqrtl((1 - value) * (1 + value));
}

pas_extended pas_arcsin(pas_at at, pas_extended value) {
    return atan2l(value, other_side(at, "arcsin", value));
}

pas_extended pas_arccos(pas_at at, pas_extended value) {
    return atan2l(other_side(at, "arccos", value), value);
}

static bool is_safe(pas_extended value) {
    return fabsl(value) >= LEAST_SAFE_DISTANCE && fabsl(value) <= LARGEST_SAFE_EXPONENT;
}

pas_extended pas_sinh(pas_at at, pas_extended value) {
    if (!is_safe(value)) {
        return fitting(at, sinhl(value), "sinh", value);
    }
    pas_extended growth = expl(value);
    return (growth - 1 / growth) / 2;
}

pas_extended pas_cosh(pas_at at, pas_extended value) {
    if (fabsl(value) > LARGEST_SAFE_EXPONENT) {
        return fitting(at, coshl(value), "cosh", value);
    }
    pas_extended growth = expl(value);
    return (growth + 1 / growth) / 2;
}

pas_extended pas_tanh(pas_at at, pas_extended value) {
    (void)at;
    if (!is_safe(value)) {
        return tanhl(value);
    }
    pas_extended decay = expl(-2 * value);
    return (1 - decay) / (1 + decay);
}

pas_extended pas_arsinh(pas_at at, pas_extended value) {
    (void)at;
    return is_safe(value) ? copysignl(logl(fabsl(value) + sqrtl(1 + value * value)), value)
                          : asinhl(value);
}

pas_extended pas_arcosh(pas_at at, pas_extended value) {
    require(at, value >= 1, "arcosh", value, "at least 1");
    return is_safe(value - 1) ? logl(value + sqrtl((value - 1) * (value + 1))) : acoshl(value);
}

pas_extended pas_artanh(pas_at at, pas_extended value) {
    require(at, fabsl(value) < 1, "artanh", value, "between -1 and 1");
    return (log1pl(value) - log1pl(-value)) / 2;
}

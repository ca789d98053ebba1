/* The elementary functions of the unit math. Each faults outside its domain, and where the result
 * is too large. */
#ifndef PASCAL_RUNTIME_NUMBERS_ELEMENTARY_H
#define PASCAL_RUNTIME_NUMBERS_ELEMENTARY_H

#include "pascal/runtime/core.h"

pas_extended pas_log10(pas_at at, pas_extended value);
pas_extended pas_log2(pas_at at, pas_extended value);
pas_extended pas_logn(pas_at at, pas_extended base, pas_extended value);
pas_extended pas_lnxp1(pas_at at, pas_extended value);
pas_extended pas_intpower(pas_at at, pas_extended base, int64_t exponent);
pas_extended pas_power(pas_at at, pas_extended base, pas_extended exponent);
pas_extended pas_ldexp(pas_at at, pas_extended value, int64_t exponent);
/* The power of two that brings the value's magnitude to 0.5..1. */
int64_t pas_binary_exponent(pas_at at, pas_extended value);
pas_extended pas_hypot(pas_at at, pas_extended x, pas_extended y);
pas_extended pas_arcsin(pas_at at, pas_extended value);
pas_extended pas_arccos(pas_at at, pas_extended value);
pas_extended pas_sinh(pas_at at, pas_extended value);
pas_extended pas_cosh(pas_at at, pas_extended value);
pas_extended pas_tanh(pas_at at, pas_extended value);
pas_extended pas_arsinh(pas_at at, pas_extended value);
pas_extended pas_arcosh(pas_at at, pas_extended value);
pas_extended pas_artanh(pas_at at, pas_extended value);

#define pas_tan(at, angle) __builtin_tanl(angle)
#define pas_arctan2(at, y, x) __builtin_atan2l(y, x)

#endif

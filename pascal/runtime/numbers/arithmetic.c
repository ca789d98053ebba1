#include "pascal/runtime/numbers/arithmetic.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>

uint8_t pas_masked_errors = PAS_HARMLESS_ERRORS;

PAS_FAULT static void overflow(pas_at at, int64_t left, const char *operation, int64_t right) {
    pas_numbered_fault(at, PAS_OVERFLOW_ERROR,
                       "integer overflow: %" PRId64 " %s %" PRId64 " does not fit in %s%s", left,
                       operation, right, pas_running.program->is_turbo ? "an int64" : "an integer",
                       pas_wrapping_advice());
}

void pas_fault_sum(pas_at at, int64_t wrapped, int64_t right) {
    overflow(at, (int64_t)((uint64_t)wrapped - (uint64_t)right), "+", right);
}

void pas_fault_difference(pas_at at, int64_t wrapped, int64_t right) {
    overflow(at, (int64_t)((uint64_t)wrapped + (uint64_t)right), "-", right);
}

void pas_fault_product(pas_at at, int64_t left, int64_t right) {
    overflow(at, left, "*", right);
}

void pas_fault_quotient(pas_at at, int64_t left, int64_t right) {
    if (right != 0) {
        overflow(at, left, "div", right);
    }
    pas_numbered_fault(at, PAS_DIVISION_ERROR, "division by zero: %" PRId64 " div 0", left);
}

void pas_fault_modulus(pas_at at, int64_t left, int64_t right) {
    pas_numbered_fault(at, PAS_DIVISION_ERROR, "division by %s: %" PRId64 " mod %" PRId64,
                       right == 0 ? "zero" : "a negative number, which mod does not allow", left,
                       right);
}

void pas_fault_real_division(pas_at at, double left) {
    pas_numbered_fault(at, PAS_DIVISION_ERROR, "division by zero: %.15g / 0", left);
}

void pas_fault_domain(pas_at at, const char *function, double value) {
    pas_numbered_fault(at, PAS_REAL_ERROR, "%s(%.15g) does not exist: the argument is %s", function,
                       value, value == 0 ? "zero" : "negative");
}

void pas_fault_whole(pas_at at, double value) {
    pas_numbered_fault(at, PAS_REAL_ERROR, "integer overflow: %.15g does not fit in an integer",
                       value);
}

void pas_fault_real_overflow(pas_at at) {
    pas_numbered_fault(at, PAS_REAL_ERROR, "real overflow: '%s' is too large for a real",
                       pas_subject(at).text);
}

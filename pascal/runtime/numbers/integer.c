#include "pascal/runtime/numbers/integer.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>

void pas_fault_unsigned(pas_at at, int64_t left, char operation, int64_t right) {
    pas_fault(at, "integer overflow: %" PRIu64 " %c %" PRIu64 " does not fit in a qword%s",
              (uint64_t)left, operation, (uint64_t)right, pas_wrapping_advice());
}

void pas_fault_signedness(pas_at at, int64_t value, bool wants_unsigned) {
    if (wants_unsigned) {
        pas_fault(at, "value %" PRId64 " is negative, and a qword never is%s", value,
                  pas_wrapping_advice());
    }
    pas_fault(at, "value %" PRIu64 " is too large for a signed integer%s", (uint64_t)value,
              pas_wrapping_advice());
}

void pas_fault_zero(pas_at at) {
    pas_fault(at, "division by zero, in '%s'", pas_subject(at).text);
}

#include "pascal/runtime/checks.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>

void pas_fault_index(pas_at at, int64_t value, int64_t low, int64_t high) {
    pas_fault(at, "index %s is outside the array's bounds %s..%s, in '%s'",
              pas_show(at, value).text, pas_show(at, low).text, pas_show(at, high).text,
              pas_subject(at).text);
}

void pas_fault_range(pas_at at, int64_t value, int64_t low, int64_t high) {
    pas_fault(at, "value %s is outside the range %s..%s", pas_show(at, value).text,
              pas_show(at, low).text, pas_show(at, high).text);
}

void pas_fault_member(pas_at at, int64_t value, int64_t low, int64_t high) {
    pas_fault(at, "set member %s is outside the set's range %s..%s", pas_show(at, value).text,
              pas_show(at, low).text, pas_show(at, high).text);
}

void pas_fault_step(pas_at at, int64_t value, int64_t step) {
    pas_fault(at, "%s(%s) is out of range: no value comes %s it", step > 0 ? "succ" : "pred",
              pas_show(at, value).text, step > 0 ? "after" : "before");
}

void pas_fault_transfer(pas_at at, int64_t start, int64_t count, int64_t high) {
    pas_fault(at, "%" PRId64 " elements from index %s run past the array's last index, %s", count,
              pas_show(at, start).text, pas_show(at, high).text);
}

void pas_fault_case(pas_at at, int64_t value) {
    pas_fault(at, "no case matches the value %s", pas_show(at, value).text);
}

void pas_fault_result(pas_at at) {
    pas_fault(at, "the function '%s' ends without setting its result",
              pas_running.program->sites[at.site].routine);
}

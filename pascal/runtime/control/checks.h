/* Checks of ordinal values and of control. Each is a comparison and a call that never returns. */
#ifndef PASCAL_RUNTIME_CONTROL_CHECKS_H
#define PASCAL_RUNTIME_CONTROL_CHECKS_H

#include "pascal/runtime/core.h"

PAS_FAULT void pas_fault_index(pas_at at, int64_t value, int64_t low, int64_t high);
PAS_FAULT void pas_fault_range(pas_at at, int64_t value, int64_t low, int64_t high);
PAS_FAULT void pas_fault_wrapped(pas_at at, int32_t wrapped);
PAS_FAULT void pas_fault_member(pas_at at, int64_t value, int64_t low, int64_t high);
PAS_FAULT void pas_fault_step(pas_at at, int64_t value, int64_t step);
PAS_FAULT void pas_fault_transfer(pas_at at, int64_t start, int64_t count, int64_t high);
PAS_FAULT void pas_fault_case(pas_at at, int64_t value);
PAS_FAULT void pas_fault_result(pas_at at);

PAS_INLINE bool pas_within(int64_t value, int64_t low, int64_t high) {
    return (uint64_t)value - (uint64_t)low <= (uint64_t)high - (uint64_t)low;
}

/* The same for bounds that may be those of an empty array. */
PAS_INLINE bool pas_lies_between(int64_t value, int64_t low, int64_t high) {
    return low <= value && value <= high;
}

PAS_INLINE void pas_check_index(pas_at at, int64_t value, int64_t low, int64_t high) {
    uint64_t length = (uint64_t)high - (uint64_t)low + 1; /* 0 for an empty array */
    if (PAS_RARELY((uint64_t)value - (uint64_t)low >= length)) {
        pas_fault_index(at, value, low, high);
    }
}

PAS_INLINE void pas_check_range(pas_at at, int64_t value, int64_t low, int64_t high) {
    if (PAS_RARELY(!pas_within(value, low, high))) {
        pas_fault_range(at, value, low, high);
    }
}

/* A sum or a difference of 32-bit integers that must fit in one, which the processor's flag tells.
 * The fault recovers the true value from the wrapped one. */
PAS_INLINE int64_t pas_add_longints(pas_at at, int64_t left, int64_t right) {
    int32_t sum = 0;
    if (PAS_RARELY(__builtin_add_overflow((int32_t)left, (int32_t)right, &sum))) {
        pas_fault_wrapped(at, sum);
    }
    return sum;
}

PAS_INLINE int64_t pas_subtract_longints(pas_at at, int64_t left, int64_t right) {
    int32_t difference = 0;
    if (PAS_RARELY(__builtin_sub_overflow((int32_t)left, (int32_t)right, &difference))) {
        pas_fault_wrapped(at, difference);
    }
    return difference;
}

/* Before succ (`step` 1) or pred (-1), where `end` is the type's last value that way. */
PAS_INLINE void pas_check_step(pas_at at, int64_t value, int64_t step, int64_t end) {
    if (PAS_RARELY(step > 0 ? value >= end : value <= end)) {
        pas_fault_step(at, value, step);
    }
}

/* Before pack or unpack, which moves `count` elements from the index `start` on. */
PAS_INLINE void pas_check_transfer(pas_at at, int64_t start, int64_t count, int64_t high) {
    if (PAS_RARELY(count - 1 > high - start)) {
        pas_fault_transfer(at, start, count, high);
    }
}

PAS_INLINE void pas_check_result(pas_at at, bool is_set) {
    if (PAS_RARELY(!is_set)) {
        pas_fault_result(at);
    }
}

#endif

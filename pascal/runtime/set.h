/* Sets. A set is `count` 64-bit words, and bit 0 of the first stands for the value `first`, a
 * multiple of 64. The plan brings both operands of an operation to the same words. */
#ifndef PASCAL_RUNTIME_SET_H
#define PASCAL_RUNTIME_SET_H

#include "pascal/runtime/checks.h"

/* Adds those of `low..high` that the words can hold. */
void pas_set_add_range(void *set, int64_t first, int64_t count, int64_t low, int64_t high);

/* Copies the members that the target's words can hold. */
void pas_set_move(void *target, int64_t first, int64_t count, const void *source,
                  int64_t source_first, int64_t source_count);

/* Faults if a member lies outside `low..high`. */
void pas_check_set(pas_at at, const void *set, int64_t first, int64_t count, int64_t low,
                   int64_t high);

/* Whether `from..to` holds a value outside `low..high`. */
PAS_INLINE bool pas_reaches_outside(int64_t from, int64_t to, int64_t low, int64_t high) {
    return from <= to && (from < low || to > high);
}

PAS_INLINE void pas_check_members(pas_at at, int64_t from, int64_t to, int64_t low, int64_t high) {
    if (PAS_RARELY(pas_reaches_outside(from, to, low, high))) {
        pas_fault_member(at, from < low ? from : to, low, high);
    }
}

PAS_INLINE bool pas_set_has(const void *set, int64_t first, int64_t count, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    return bit < (uint64_t)count * 64 && (((const uint64_t *)set)[bit / 64] >> bit % 64 & 1) != 0;
}

PAS_INLINE void pas_set_add(void *set, int64_t first, int64_t count, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)count * 64) {
        ((uint64_t *)set)[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

PAS_INLINE void pas_set_remove(void *set, int64_t first, int64_t count, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)count * 64) {
        ((uint64_t *)set)[bit / 64] &= ~((uint64_t)1 << bit % 64);
    }
}

PAS_INLINE void pas_set_union(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((uint64_t *)result)[i] = ((const uint64_t *)left)[i] | ((const uint64_t *)right)[i];
    }
}

PAS_INLINE void pas_set_common(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((uint64_t *)result)[i] = ((const uint64_t *)left)[i] & ((const uint64_t *)right)[i];
    }
}

PAS_INLINE void pas_set_without(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((uint64_t *)result)[i] = ((const uint64_t *)left)[i] & ~((const uint64_t *)right)[i];
    }
}

PAS_INLINE bool pas_set_equal(const void *left, const void *right, int64_t count) {
    return __builtin_memcmp(left, right, (size_t)count * sizeof(uint64_t)) == 0;
}

PAS_INLINE bool pas_set_within(const void *part, const void *whole, int64_t count) {
    uint64_t extra = 0;
    for (int64_t i = 0; i < count; i++) {
        extra |= ((const uint64_t *)part)[i] & ~((const uint64_t *)whole)[i];
    }
    return extra == 0;
}

#endif

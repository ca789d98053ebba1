/* Sets. An operation works on `count` 64-bit words, where bit 0 of the first stands for the value
 * `first`, a multiple of 64. The plan brings both operands to the same words. Turbo Pascal stores
 * some sets in bytes that are not whole words; the `narrow` functions count those bytes instead. */
#ifndef PASCAL_RUNTIME_VALUES_SET_H
#define PASCAL_RUNTIME_VALUES_SET_H

#include "pascal/runtime/control/checks.h"

/* A set may be a field of a packed record, and in some programs a cast of any other variable. */
#ifdef PAS_PUNS_TYPES
typedef uint64_t pas_set_word __attribute__((aligned(1), may_alias));
#else
typedef uint64_t pas_set_word __attribute__((aligned(1)));
#endif

/* Adds those of `low..high` that the words can hold. */
void pas_set_add_range(void *set, int64_t first, int64_t count, int64_t low, int64_t high);

/* Copies the members that the target's bytes can hold. */
PAS_INLINE void pas_set_move(void *target, int64_t first, int64_t bytes, const void *source,
                             int64_t source_first, int64_t source_bytes) {
    int64_t shift = source_first / 8 - first / 8;
    int64_t start = shift > 0 ? shift : 0;
    int64_t end = shift + source_bytes < bytes ? shift + source_bytes : bytes;
    __builtin_memset(target, 0, (size_t)bytes);
    if (start < end) {
        __builtin_memcpy((char *)target + start, (const char *)source + (start - shift),
                         (size_t)(end - start));
    }
}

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
    return bit < (uint64_t)count * 64 &&
           (((const pas_set_word *)set)[bit / 64] >> bit % 64 & 1) != 0;
}

PAS_INLINE void pas_set_add(void *set, int64_t first, int64_t count, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)count * 64) {
        ((pas_set_word *)set)[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

PAS_INLINE void pas_set_remove(void *set, int64_t first, int64_t count, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)count * 64) {
        ((pas_set_word *)set)[bit / 64] &= ~((uint64_t)1 << bit % 64);
    }
}

PAS_INLINE bool pas_set_has_narrow(const void *set, int64_t first, int64_t bytes, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    return bit < (uint64_t)bytes * 8 && (((const uint8_t *)set)[bit / 8] >> bit % 8 & 1) != 0;
}

PAS_INLINE void pas_set_add_narrow(void *set, int64_t first, int64_t bytes, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)bytes * 8) {
        ((uint8_t *)set)[bit / 8] |= 1U << bit % 8;
    }
}

PAS_INLINE void pas_set_remove_narrow(void *set, int64_t first, int64_t bytes, int64_t value) {
    uint64_t bit = (uint64_t)value - (uint64_t)first;
    if (bit < (uint64_t)bytes * 8) {
        ((uint8_t *)set)[bit / 8] &= ~(1U << bit % 8);
    }
}

PAS_INLINE void pas_set_union(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((pas_set_word *)result)[i] =
            ((const pas_set_word *)left)[i] | ((const pas_set_word *)right)[i];
    }
}

PAS_INLINE void pas_set_common(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((pas_set_word *)result)[i] =
            ((const pas_set_word *)left)[i] & ((const pas_set_word *)right)[i];
    }
}

PAS_INLINE void pas_set_without(void *result, const void *left, const void *right, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        ((pas_set_word *)result)[i] =
            ((const pas_set_word *)left)[i] & ~((const pas_set_word *)right)[i];
    }
}

PAS_INLINE bool pas_set_equal(const void *left, const void *right, int64_t count) {
    return __builtin_memcmp(left, right, (size_t)count * sizeof(uint64_t)) == 0;
}

PAS_INLINE bool pas_set_within(const void *part, const void *whole, int64_t count) {
    uint64_t extra = 0;
    for (int64_t i = 0; i < count; i++) {
        extra |= ((const pas_set_word *)part)[i] & ~((const pas_set_word *)whole)[i];
    }
    return extra == 0;
}

#endif

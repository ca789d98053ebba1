#include "pascal/runtime/values/set.h"

/* The bits of the word starting at the value `start` that stand for `low..high`. */
static uint64_t bits_between(int64_t start, int64_t low, int64_t high) {
    if (low > high || high < start || low > start + 63) {
        return 0;
    }
    uint64_t from_low = low > start ? UINT64_MAX << (low - start) : UINT64_MAX;
    uint64_t to_high = high < start + 63 ? UINT64_MAX >> (start + 63 - high) : UINT64_MAX;
    return from_low & to_high;
}

void pas_set_add_range(void *set, int64_t first, int64_t count, int64_t low, int64_t high) {
    pas_set_word *words = set;
    for (int64_t i = 0; i < count; i++) {
        words[i] |= bits_between(first + i * 64, low, high);
    }
}

void pas_check_set(pas_at at, const void *set, int64_t first, int64_t count, int64_t low,
                   int64_t high) {
    const pas_set_word *words = set;
    for (int64_t i = 0; i < count; i++) {
        uint64_t outside = words[i] & ~bits_between(first + i * 64, low, high);
        if (outside != 0) {
            pas_fault_member(at, first + i * 64 + __builtin_ctzll(outside), low, high);
        }
    }
}

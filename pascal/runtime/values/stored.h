/* Values that Free Pascal stores in a form for which C has no type: the bits of a bitpacked array
 * or record, and the reals `extended`, `comp`, `currency` and `real48`. */
#ifndef PASCAL_RUNTIME_VALUES_STORED_H
#define PASCAL_RUNTIME_VALUES_STORED_H

#include "pascal/runtime/core.h"

/* Bits count from the lowest of the first byte. Only the bytes that hold the value are touched. */
PAS_INLINE int64_t pas_bits_at(const void *start, int64_t first, int64_t count, bool is_signed) {
    const uint8_t *byte = (const uint8_t *)start + (uint64_t)first / 8;
    uint64_t value = *byte >> (uint64_t)first % 8;
    for (int64_t known = 8 - (int64_t)((uint64_t)first % 8); known < count; known += 8) {
        value |= (uint64_t) * ++byte << known;
    }
    value <<= 64 - count;
    return is_signed ? (int64_t)value >> (64 - count) : (int64_t)(value >> (64 - count));
}

PAS_INLINE void pas_store_bits(void *start, int64_t first, int64_t count, int64_t value) {
    uint8_t *byte = (uint8_t *)start + (uint64_t)first / 8;
    uint64_t mask = UINT64_MAX >> (64 - count);
    uint64_t bits = (uint64_t)value & mask;
    unsigned shift = (uint64_t)first % 8;
    for (int64_t left = count; left > 0; byte++) {
        *byte = (uint8_t)((*byte & ~(mask << shift)) | bits << shift);
        mask >>= 8 - shift;
        bits >>= 8 - shift;
        left -= 8 - shift;
        shift = 0;
    }
}

/* An `extended` that is part of something, or is reached by its address: x86's ten bytes without
 * the padding that C adds. Other machines have no such real, and keep their `long double` whole. */
typedef struct __attribute__((may_alias)) pas_stored_extended {
    unsigned char bytes[__LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double)];
} pas_stored_extended;

/* On x86, copying through memory would stall the load that follows. */
PAS_INLINE long double pas_load_extended(const void *address) {
    long double value = 0;
#if defined(__x86_64__)
    __asm__("fldt %1" : "=t"(value) : "m"(*(const pas_stored_extended *)address));
#else
    __builtin_memcpy(&value, address, sizeof(pas_stored_extended));
#endif
    return value;
}

PAS_INLINE void pas_store_extended(void *address, long double value) {
#if defined(__x86_64__)
    __asm__("fstpt %0" : "=m"(*(pas_stored_extended *)address) : "t"(value) : "st");
#else
    __builtin_memcpy(address, &value, sizeof(pas_stored_extended));
#endif
}

/* The nearest int64, as `comp` stores a value and `currency` its ten-thousandths. A value that does
 * not fit is a fault even with checks off, as it is in Free Pascal. */
int64_t pas_fixed_point(pas_at at, long double scaled, int64_t scale);

/*   | exponent + 129, or 0 for zero | 39 bits of fraction, lowest first | sign | */
typedef struct __attribute__((may_alias)) pas_real48 {
    uint8_t bytes[6];
} pas_real48;

double pas_from_real48(pas_real48 stored);
pas_real48 pas_to_real48(pas_at at, long double value);
/* Returns false where the value is too large. One that is too small becomes zero. */
bool pas_encode_real48(long double value, pas_real48 *stored);

#endif

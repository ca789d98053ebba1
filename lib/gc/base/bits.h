/* Arrays of bits, lowest first. A range runs from `from` up to, and not including, `end`. */
#ifndef LIB_GC_BASE_BITS_H
#define LIB_GC_BASE_BITS_H

#include "lib/gc/base/basics.h"

static inline uint64_t bit_at(size_t index) {
    return (uint64_t)1 << index % 64;
}

static inline bool bits_get(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_set(uint64_t *bits, size_t index) {
    bits[index / 64] |= bit_at(index);
}

static inline void bits_clear(uint64_t *bits, size_t index) {
    bits[index / 64] &= ~bit_at(index);
}

static inline size_t lowest_bit(uint64_t word) {
    return (unsigned)__builtin_ctzll(word);
}

/* Baseline x86-64 has no instruction for this, and the compiler's stand-in is a call. */
static inline size_t count_bits(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    word = (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU;
    return word * 0x0101010101010101U >> 56;
#else
    return (size_t)__builtin_popcountll(word);
#endif
}

/* The first bit of the range that equals `wanted`, or `end`. */
GC_INLINE size_t bits_find(const uint64_t *bits, size_t from, size_t end, bool wanted) {
    if (from >= end) {
        return end;
    }
    uint64_t flip = wanted ? 0 : UINT64_MAX;
    size_t index = from / 64;
    uint64_t word = (bits[index] ^ flip) & -bit_at(from);
    while (word == 0) {
        if (++index * 64 >= end) {
            return end;
        }
        word = bits[index] ^ flip;
    }
    return size_min(index * 64 + lowest_bit(word), end);
}

GC_INLINE void bits_fill(uint64_t *bits, size_t from, size_t end, bool value) {
    while (from < end) {
        size_t count = size_min(end - from, 64 - from % 64);
        uint64_t mask = UINT64_MAX >> (64 - count) << from % 64;
        bits[from / 64] = value ? bits[from / 64] | mask : bits[from / 64] & ~mask;
        from += count;
    }
}

#endif

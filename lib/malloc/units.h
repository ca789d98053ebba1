/* The allocator's units of memory, and its size classes. */
#ifndef LIB_MALLOC_UNITS_H
#define LIB_MALLOC_UNITS_H

#include "lib/base/assert.h"
#include "lib/os/huge_pages.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/pages_inline.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define BLOCK_ALIGNMENT ((size_t)16)

/* Spans are made of slices. */
#define SLICE_SHIFT 13
#define SLICE_BYTES ((size_t)1 << SLICE_SHIFT)

/* Larger requests fail, so sums and roundings of sizes cannot overflow. */
#define MAX_REQUEST ((size_t)PTRDIFF_MAX / 2)

/* Classes 1 to 64 are 16 bytes apart. Then each doubling has nine, up to 32 KiB: eight at equal
 * steps, after one that is a 64th above the power of two, since programs often ask for a power of
 * two and a header. A block of any class is called small. Class 0 has no blocks.
 *
 *     16, 32, ... 1024 | 1040, 1152, 1280, ... 2048 | 2080, 2304, ... | ... 32768 */
#define MAX_SMALL_SIZE (32 * KIB)
enum { LINEAR_CLASSES = 64, LINEAR_LOG = 10, CLASSES_PER_DOUBLING = 9 };
enum { CLASS_COUNT = 1 + LINEAR_CLASSES + 5 * CLASSES_PER_DOUBLING };
_Static_assert(STRATA_BIN_MAX_SIZE == 1 << LINEAR_LOG, "inline calls index the linear classes");

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t clamp(size_t value, size_t low, size_t high) {
    return smaller(larger(value, low), high);
}

static inline bool is_power_of_two(size_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

/* `unit` is a power of two. */
static inline size_t round_down(size_t value, size_t unit) {
    return value & ~(unit - 1);
}

static inline size_t round_up(size_t value, size_t unit) {
    return round_down(value + unit - 1, unit);
}

static inline unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value);
}

static inline unsigned class_of_size(size_t size) {
    if (size <= STRATA_BIN_MAX_SIZE) {
        return size == 0 ? 1 : (unsigned)((size + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT);
    }
    /* A float's exponent and top three bits of fraction are the doubling and the eighth. Some
     * processors convert a number much faster than they find its highest bit. */
    union {
        float value;
        uint32_t bits;
    } last_byte = {(float)(int32_t)(size - 1)};
    unsigned eighths = (last_byte.bits >> 20) - (127 + LINEAR_LOG) * 8;
    bool is_past_first_64th = (last_byte.bits >> 17 & 63) != 0;
    return LINEAR_CLASSES + 1 + eighths + eighths / 8 + is_past_first_64th;
}

static inline bool is_small(size_t size, size_t alignment) {
    return size <= MAX_SMALL_SIZE && alignment <= SLICE_BYTES;
}

/* Pages start on a slice, so a block is aligned to whatever divides the size of its class. Classes
 * are a power of two apart, so rounding a size up to one keeps it a multiple of the alignment. */
static inline unsigned aligned_class(size_t size, size_t alignment) {
    return class_of_size(round_up(larger(size, 1), alignment));
}

static inline size_t size_of_class(unsigned size_class) {
    if (size_class <= LINEAR_CLASSES) {
        return size_class * BLOCK_ALIGNMENT;
    }
    unsigned step = size_class - LINEAR_CLASSES - 1;
    unsigned eighths = step % CLASSES_PER_DOUBLING;
    size_t sixty_fourths = eighths == 0 ? 65 : 64 + 8 * eighths;
    return sixty_fourths << (LINEAR_LOG - 6 + step / CLASSES_PER_DOUBLING);
}

#endif

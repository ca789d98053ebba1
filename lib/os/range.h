/* A stretch of addresses. */
#ifndef LIB_OS_RANGE_H
#define LIB_OS_RANGE_H

#include <stddef.h>
#include <stdint.h>

#define SMALLEST_SYSTEM_PAGE ((size_t)4 << 10)

/* It is empty unless it ends after it starts. */
typedef struct {
    char *start;
    char *end;
} address_range;

static inline size_t range_size(address_range range) {
    return range.start < range.end ? (size_t)(range.end - range.start) : 0;
}

/* `unit` is a power of two, here and below. */
static inline char *align_down(const char *address, size_t unit) {
    return (char *)((uintptr_t)address & ~(unit - 1));
}

static inline char *align_up(const char *address, size_t unit) {
    return (char *)(((uintptr_t)address + unit - 1) & ~(unit - 1));
}

/* The aligned units that lie wholly inside a range. */
static inline address_range range_of_whole(address_range range, size_t unit) {
    return (address_range){align_up(range.start, unit), align_down(range.end, unit)};
}

#endif

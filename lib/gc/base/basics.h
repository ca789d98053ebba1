/* Small things that every part of the collectors uses. */
#ifndef LIB_GC_BASE_BASICS_H
#define LIB_GC_BASE_BASICS_H

#include "lib/base/assert.h"
#include "lib/os/huge_pages.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GC_RARELY(condition) __builtin_expect(!!(condition), 0)
#define GC_USUALLY(condition) __builtin_expect(!!(condition), 1)

/* For the pieces of a hot loop, whose state must stay in registers. */
#define GC_INLINE static inline __attribute__((always_inline))
#define GC_OUT_OF_LINE static __attribute__((noinline))

#define GC_KIB ((size_t)1 << 10)
#define GC_MIB ((size_t)1 << 20)

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* a - b, but not below zero. */
static inline size_t saturating_sub(size_t a, size_t b) {
    return a > b ? a - b : 0;
}

/* `unit` is a power of two. */
static inline size_t size_round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

/* Prints "strata: PROBLEM" and aborts. */
_Noreturn void strata_gc_fatal(const char *problem);

/* Copies a client's structure, which may come from another version of the headers. Fields that it
 * lacks become zero. Fails if it sets any that this version does not know. */
bool strata_gc_copy_known(void *to, size_t known_bytes, const void *from, size_t bytes);

/* Gives back the whole pages between two addresses. Returns whether the range now reads as zero. */
bool strata_gc_discard(char *start, char *end);

#endif

/* Words, addresses and sizes: the only casts between pointers and numbers in the heaps.
 *
 * Links are stored as words, not as pointers. So a 64-bit host can run the exact layout of a 32-bit
 * target: it defines STRATA_HEAP_MODEL_BASE as the name of a variable that says where the
 * target's address 0 lies. */
#ifndef LIB_HEAP_WORD_H
#define LIB_HEAP_WORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef STRATA_HEAP_MODEL_BASE
typedef uint32_t heap_word;
extern uintptr_t STRATA_HEAP_MODEL_BASE;
#else
typedef uintptr_t heap_word;
#define STRATA_HEAP_MODEL_BASE 0
#endif

typedef heap_word heap_address; /* 0 is no address */
typedef heap_word heap_bytes;

/* Marks a function that the files of this folder share. */
#ifndef STRATA_INTERNAL
#define STRATA_INTERNAL
#endif

/* Unless the build asks for small code, a fast path is copied into its callers, and shortcuts are
 * taken. A shortcut never changes a result. For small code the compiler decides, except where it is
 * known to be wrong: HEAP_INLINE is smaller copied, and HEAP_BULKY smaller called. */
#define HEAP_INLINE static inline __attribute__((always_inline))
#ifdef __OPTIMIZE_SIZE__
#define HEAP_FAST static inline
#define HEAP_BULKY static __attribute__((noinline, unused))
#define HEAP_TAKES_SHORTCUTS false
#else
#define HEAP_FAST HEAP_INLINE
#define HEAP_BULKY HEAP_INLINE
#define HEAP_TAKES_SHORTCUTS true
#endif
#define HEAP_SLOW static __attribute__((noinline))
#define HEAP_RARELY(condition) __builtin_expect(!!(condition), 0)

#define HEAP_WORD ((heap_bytes)sizeof(heap_word))
#define HEAP_ALIGNMENT ((heap_bytes)8)
enum { HEAP_WORD_BITS = 8 * sizeof(heap_word), HEAP_SIZE_BITS = HEAP_WORD_BITS == 32 ? 30 : 37 };

/* Regions, requests and alignments are below this, so a sum of three cannot overflow. */
#define HEAP_SIZE_LIMIT ((heap_bytes)1 << HEAP_SIZE_BITS)

/* Blocks hold the caller's data of any type before and after they hold tags. */
typedef heap_word __attribute__((may_alias)) heap_cell;

HEAP_FAST void *heap_pointer(heap_address address) {
    return (void *)(STRATA_HEAP_MODEL_BASE + (uintptr_t)address);
}

HEAP_FAST heap_address heap_address_of(const void *pointer) {
    return (heap_address)((uintptr_t)pointer - STRATA_HEAP_MODEL_BASE);
}

HEAP_FAST heap_word heap_load(heap_address address) {
    return *(const heap_cell *)heap_pointer(address);
}

HEAP_FAST void heap_store(heap_address address, heap_word value) {
    *(heap_cell *)heap_pointer(address) = value;
}

HEAP_FAST heap_word heap_round_up(heap_word value, heap_bytes alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

HEAP_FAST bool heap_is_alignment(size_t value) {
    return value != 0 && (value & (value - 1)) == 0 && value < HEAP_SIZE_LIMIT;
}

HEAP_FAST heap_word heap_bit(unsigned position) {
    return (heap_word)1 << position;
}

/* `bits` is not 0, here and below. */
HEAP_FAST unsigned heap_lowest_bit(heap_word bits) {
    return (unsigned)(HEAP_WORD_BITS == 32 ? __builtin_ctz((uint32_t)bits) : __builtin_ctzll(bits));
}

HEAP_FAST unsigned heap_highest_bit(heap_word bits) {
    int zeros = HEAP_WORD_BITS == 32 ? __builtin_clz((uint32_t)bits) : __builtin_clzll(bits);
    return (unsigned)(zeros ^ (HEAP_WORD_BITS - 1));
}

#endif

/* Seeded random work on blocks whose contents are checked whenever they change hands. */
#ifndef TESTS_LIB_MALLOC_CHURN_H
#define TESTS_LIB_MALLOC_CHURN_H

#include "tests/lib/malloc/support.h"

#include <errno.h>
#include <stdatomic.h>
#include <strata/pages.h>

/* A block:  | size | stamp | stamp + 1 | stamp + 2 | ...   in words.
 * Past its first 2 KiB only one word in every 2 KiB is used, to keep the test quick. */
enum { DENSE_WORDS = 256 };

static inline size_t next_word(size_t index) {
    return index + (index < DENSE_WORDS ? 1 : DENSE_WORDS);
}

static inline uint64_t *stamp(uint64_t *block, size_t size, uint64_t value) {
    block[0] = size;
    for (size_t i = 1; i < size / sizeof *block; i = next_word(i)) {
        block[i] = value + i - 1;
    }
    return block;
}

static inline void verify(const uint64_t *block, size_t size) {
    for (size_t i = 1; i < size / sizeof *block; i = next_word(i)) {
        REQUIRE(block[i] == block[1] + i - 1);
    }
}

static inline void verify_and_free(uint64_t *block) {
    if (block != NULL) {
        REQUIRE(strata_malloc_usable_size(block) >= block[0]);
        verify(block, block[0]);
        strata_free(block);
    }
}

static inline size_t random_size(uint64_t *seed) {
    uint64_t kind = random_below(seed, 2000);
    size_t bound = kind < 1500 ? 200 : kind < 1900 ? 2 * KIB : kind < 1980 ? 40 * KIB : 600 * KIB;
    return 16 + random_below(seed, kind == 0 ? 9 * MIB : bound);
}

static inline uint64_t *allocate_somehow(uint64_t *seed, size_t size) {
    uint64_t way = random_below(seed, 8);
    if (way == 0) {
        size_t alignment = (size_t)16 << random_below(seed, 14);
        uint64_t *block = strata_aligned_alloc(alignment, size);
        REQUIRE((uintptr_t)block % alignment == 0);
        return block;
    }
    uint64_t *block = way == 1 ? strata_calloc(size, 1) : strata_malloc(size);
    for (size_t i = 0; way == 1 && block != NULL && i < size / sizeof *block; i = next_word(i)) {
        REQUIRE(block[i] == 0);
    }
    return block;
}

/* Frees, replaces or resizes the block in a slot, which other threads may be using too. Tells
 * whether the allocator had the memory. */
static inline bool churn(_Atomic(uint64_t *) *slot, uint64_t *seed) {
    uint64_t *old = atomic_exchange(slot, NULL);
    size_t size = random_size(seed);
    uint64_t *block = NULL;
    if (old != NULL && random_below(seed, 4) == 0) {
        block = strata_realloc(old, size);
        if (block == NULL) {
            verify_and_free(old);
        } else {
            verify(block, smaller(block[0], size));
        }
    } else {
        verify_and_free(old);
        block = allocate_somehow(seed, size);
    }
    if (block == NULL) {
        REQUIRE(errno == ENOMEM);
        return false;
    }
    verify_and_free(atomic_exchange(slot, stamp(block, size, *seed)));
    return true;
}

static inline void empty_slots(_Atomic(uint64_t *) *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        verify_and_free(atomic_exchange(&slots[i], NULL));
    }
}

#endif

/* A set of the blocks of one page, by number. */
#ifndef LIB_MALLOC_PAGES_BLOCK_SET_H
#define LIB_MALLOC_PAGES_BLOCK_SET_H

#include "lib/malloc/misuse.h"

/* No page has more: see next_page_size. */
enum { MOST_BLOCKS = 8192 };

typedef struct {
    uint64_t words[MOST_BLOCKS / 64];
} block_set;

static inline bool block_set_has(const block_set *set, size_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void block_set_add(block_set *set, size_t number) {
    set->words[number / 64] |= (uint64_t)1 << number % 64;
}

static inline void block_set_add_range(block_set *set, size_t first, size_t end) {
    for (size_t number = first; number < end; number++) {
        block_set_add(set, number);
    }
}

/* Adds a list of the page's free blocks, and returns its length. */
static inline uint32_t block_set_add_list(block_set *set, const span *page,
                                          const strata_free_block *block) {
    uintptr_t key = strata_seal_key(page->size_class);
    uint64_t reciprocal = UINT32_MAX / page->block_size + 1; /* exact for multiples */
    uint32_t count = 0;
    for (; block != NULL; block = next_sealed(block, key), count++) {
        block_set_add(set, (uint64_t)((const char *)block - page->start) * reciprocal >> 32);
    }
    return count;
}

static inline strata_free_block *block_at(const span *page, size_t number) {
    return (strata_free_block *)(page->start + number * page->block_size);
}

#endif

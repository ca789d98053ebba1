/* The layout that the inline calls of <strata/pages.h> compile in. Do not use it directly. */
#ifndef STRATA_PAGES_INLINE_H
#define STRATA_PAGES_INLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/api.h>

/* A free block:  | next | seal | left alone ...
 *
 * SEALED: the seal of a free block is its address ^ next ^ the key of its size class, and is wiped
 * when the block is handed out. So a block that arrives sealed is being released twice, and a
 * listed block that is not sealed has been written to. */
typedef struct STRATA_MAY_ALIAS strata_free_block {
    struct strata_free_block *next;
    uintptr_t seal;
} strata_free_block;

/* The blocks of one size class that a heap has at hand. A heap starts with an array of bins, in
 * which bin n serves sizes up to 16 n, as far as STRATA_BIN_MAX_SIZE. Bin 0 is always empty. */
typedef struct strata_bin {
    strata_free_block *first;
    size_t room; /* how many more blocks it takes */
    uintptr_t key;
    uint64_t reserved; /* the library's own */
} strata_bin;

#define STRATA_BIN_MAX_SIZE 1024

static inline strata_bin *strata_bin_for(void *heap, size_t size) {
    return (strata_bin *)heap + (size + 15) / 16;
}

static inline bool strata_block_is_sealed(const strata_free_block *block, uintptr_t key) {
    return block->seal == ((uintptr_t)block ^ key ^ (uintptr_t)block->next);
}

static inline void strata_block_seal(strata_free_block *block, strata_free_block *next,
                                     uintptr_t key) {
    block->next = next;
    block->seal = (uintptr_t)block ^ key ^ (uintptr_t)next;
}

/* Fails when the bin is empty or its first block is damaged. */
static inline bool strata_bin_pop(strata_bin *bin, void **block) {
    strata_free_block *first = bin->first;
    if (STRATA_UNLIKELY(!first || !strata_block_is_sealed(first, bin->key))) {
        return false;
    }
    bin->first = first->next;
    bin->room++;
    first->seal = 0;
    *block = first;
    return true;
}

/* Fails when the bin has no room or the block is free already. */
static inline bool strata_bin_offer(strata_bin *bin, void *address) {
    strata_free_block *block = (strata_free_block *)address;
    size_t room = bin->room;
    if (STRATA_UNLIKELY(room == 0 || strata_block_is_sealed(block, bin->key))) {
        return false;
    }
    strata_block_seal(block, bin->first, bin->key);
    bin->first = block;
    bin->room = room - 1;
    return true;
}

#endif

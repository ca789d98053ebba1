/* Finding out that an address is not a live block, and stopping the program. */
#ifndef LIB_MALLOC_MISUSE_H
#define LIB_MALLOC_MISUSE_H

#include "lib/malloc/arena/span.h"

/* Set once, before the first heap is made. */
extern __attribute__((visibility("hidden"))) uintptr_t strata_seal_secret;

/* Each class has its own key, so a seal left from a page's earlier life means nothing. */
static inline uintptr_t strata_seal_key(unsigned size_class) {
    return strata_seal_secret * (2 * size_class + 1);
}

/* With this, one multiplication tells whether an offset in a page is a multiple of `size`: the
 * product wraps to less than the reciprocal just when it is. A reciprocal of 0 refuses all. */
static inline uint64_t reciprocal_of(size_t size) {
    return UINT64_MAX / size + 1;
}

static inline bool is_multiple(size_t offset, uint64_t reciprocal) {
    return offset * reciprocal < reciprocal;
}

/* Prints "strata: CALL(ADDRESS): PROBLEM" and aborts. */
_Noreturn void strata_misuse(const char *call, const void *address, const char *problem);

/* For a listed block that is not sealed. */
_Noreturn void strata_misuse_damaged(const void *block);

/* The block after a listed one, which must still be sealed. */
static inline strata_free_block *next_sealed(const strata_free_block *block, uintptr_t key) {
    if (!strata_block_is_sealed(block, key)) {
        strata_misuse_damaged(block);
    }
    return block->next;
}

/* The span of a live block. For any other address it stops the program, naming `call`. */
span *strata_span_of_live_block(const char *call, const void *block);

#endif

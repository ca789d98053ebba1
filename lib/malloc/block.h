/* The slow paths: allocating, releasing and resizing a block of any size, with every check. */
#ifndef LIB_MALLOC_BLOCK_H
#define LIB_MALLOC_BLOCK_H

#include "lib/malloc/arena/large.h"

/* Allocates from `heap`, or from the thread's for NULL. The request's size and alignment may be of
 * any magnitude. On failure sets errno and returns NULL. */
void *strata_block_allocate(strata_pages *heap, const block_request *request);

/* Releases a live block in the span `home`. `heap` is the first-class heap that the caller is using
 * and that the block is from, or NULL. */
void strata_block_release(strata_pages *heap, span *home, void *block);

/* realloc, for a live block in the span `home` and a size that is not 0. */
void *strata_block_resize(span *home, void *block, size_t size);

static inline size_t block_usable_size(const span *home) {
    return home->kind == SPAN_PAGE ? home->block_size : home->size;
}

/* Whether a block of `usable` bytes is a good home for `size`. A small block that has just moved to
 * grow may be only 71% full, and must not move back: see block_slack and the size classes. */
static inline bool block_suits(size_t usable, size_t size) {
    return size <= usable && size + BLOCK_ALIGNMENT > usable / 16 * 11;
}

/* The extra bytes to ask for when a block must move. A block that grows gains at least a fixed
 * fraction, so growing by a few bytes at a time takes linear time. */
static inline size_t block_slack(size_t usable, size_t size) {
    /* The unused end of a large block stays untouched, until the block is big enough for huge
     * pages. */
    size_t gain = usable <= MAX_SMALL_SIZE ? usable / 4
                  : usable < FRAME_BYTES   ? usable / 2
                                           : usable / 8;
    size_t least = usable + gain;
    return size > usable && size < least ? least - size : 0;
}

/* The usable size, all of which a memory checker now lets the caller use. */
size_t strata_block_reveal(const span *home, const void *block);

#endif

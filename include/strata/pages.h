/* First-class heaps on the page allocator, the one behind strata_malloc.
 *
 * A heap is used by one thread at a time, which need not be the one that created it. Any other
 * thread may give a block back with strata_free. Every block is aligned to 16 bytes. Releasing a
 * block writes to its first 16 bytes only. Misuse stops the program with a message. */
#ifndef STRATA_PAGES_H
#define STRATA_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/api.h>
#include <strata/pages_inline.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct strata_pages strata_pages;

/* Every address that the heap ever hands out stays readable until the heap is destroyed. */
#define STRATA_PAGES_STAY_MAPPED 1U

/* An empty heap; NULL when memory is short or a flag is unknown. */
STRATA_API strata_pages *strata_pages_create(unsigned flags);

/* Releases the heap and every block in it. Does nothing with NULL. */
STRATA_API void strata_pages_destroy(strata_pages *heap);

/* Makes an allocation fail if it would take the footprint past `bytes`. The heap stays usable.
 * SIZE_MAX, the limit of a new heap, means none. */
STRATA_API void strata_pages_set_limit(strata_pages *heap, size_t bytes);

/* The bytes that the heap holds, in use or not, now and at most. It takes them 8 KiB or more at a
 * time, separately for each size class. */
STRATA_API size_t strata_pages_footprint(const strata_pages *heap);
STRATA_API size_t strata_pages_peak_footprint(const strata_pages *heap);

/* What strata_pages_allocate calls when it has no block at hand. */
STRATA_API void *strata_pages_allocate_slow(strata_pages *heap, size_t size);

/* A block of at least `size` bytes; NULL on failure. */
static inline void *strata_pages_allocate(strata_pages *heap, size_t size) {
    void *block;
    if (size <= STRATA_BIN_MAX_SIZE && strata_bin_pop(strata_bin_for(heap, size), &block)) {
        return block;
    }
    return strata_pages_allocate_slow(heap, size);
}

/* The same, at a multiple of `alignment`, which must be a power of two. */
STRATA_API void *strata_pages_allocate_aligned(strata_pages *heap, size_t size, size_t alignment);

/* The bytes that a live block of this heap takes, all of which may be used; 0 for NULL. */
STRATA_API size_t strata_pages_usable_size(const strata_pages *heap, const void *block);

/* Gives back a block of this heap. Does nothing with NULL. */
STRATA_API void strata_pages_release(strata_pages *heap, void *block);

/* The same, faster, for a caller that vouches for its arguments: `block` is not NULL and came from
 * this heap, by strata_pages_allocate for `size` bytes. A double release is still stopped. */
static inline void strata_pages_release_sized(strata_pages *heap, void *block, size_t size) {
    if (size > STRATA_BIN_MAX_SIZE || !strata_bin_offer(strata_bin_for(heap, size), block)) {
        strata_pages_release(heap, block);
    }
}

#ifdef __cplusplus
}
#endif

#endif

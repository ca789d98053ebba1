/* A heap's stash: large blocks that it has released lately and can hand out again without a lock.
 * It is PRIVATE, and no part of the heap's footprint. The caller is using the heap. */
#ifndef LIB_MALLOC_THREAD_LARGE_CACHE_H
#define LIB_MALLOC_THREAD_LARGE_CACHE_H

#include "lib/malloc/thread/heap.h"

#define MAX_STASHED_SIZE (STASH_LISTS * SLICE_BYTES)

static inline size_t stash_bytes(const span_stash *stash) {
    return atomic_load_explicit(&stash->bytes, memory_order_relaxed);
}

static inline void stash_set_bytes(span_stash *stash, size_t bytes) {
    atomic_store_explicit(&stash->bytes, bytes, memory_order_relaxed);
}

/* A span of `size` bytes or up to a quarter more, or NULL. `size` is 1 to MAX_STASHED_SIZE. */
static inline span *stash_take(span_stash *stash, size_t size) {
    size_t list = (size - 1) / SLICE_BYTES;
    uint64_t fitting = stash->occupied >> list & (((uint64_t)2 << (list + 1) / 4) - 1);
    if (stash->unasked > 0) {
        stash->unasked = 0;
    }
    if (fitting == 0) {
        return NULL;
    }
    list += (size_t)__builtin_ctzll(fitting);
    span *found = stash->lists[list];
    stash->lists[list] = found->next;
    stash->occupied ^= (uint64_t)(found->next == NULL) << list;
    stash_set_bytes(stash, stash_bytes(stash) - found->size);
    found->kind = SPAN_LARGE;
    return found;
}

/* For a span with no owner. Fails when the stash is full, or is due to take a sample. */
static inline bool stash_put(span_stash *stash, span *unused) {
    size_t list = unused->size / SLICE_BYTES - 1;
    size_t bytes = stash_bytes(stash) + unused->size;
    if (list >= STASH_LISTS || bytes > stash->limit || stash->puts_left == 0) {
        return false;
    }
    stash->puts_left--;
    unused->kind = SPAN_SPARE;
    unused->next = stash->lists[list];
    stash->lists[list] = unused;
    stash->occupied |= (uint64_t)1 << list;
    stash_set_bytes(stash, bytes);
    return true;
}

/* The same for any span, after making room if that is wise. */
bool strata_stash_offer(strata_pages *heap, span *unused);

/* Gives the arena all of it. */
void strata_stash_flush(strata_pages *heap);

#endif

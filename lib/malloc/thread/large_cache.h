/* A heap's large cache: large blocks that it has released lately and can hand out again without a
 * lock. It is PRIVATE, and no part of the heap's footprint. The caller is using the heap. */
#ifndef LIB_MALLOC_THREAD_LARGE_CACHE_H
#define LIB_MALLOC_THREAD_LARGE_CACHE_H

#include "lib/malloc/thread/heap.h"

#define MAX_CACHED_SIZE (LARGE_CACHE_LISTS * SLICE_BYTES)

static inline size_t large_cache_bytes(const large_block_cache *cache) {
    return atomic_load_explicit(&cache->bytes, memory_order_relaxed);
}

static inline void large_cache_set_bytes(large_block_cache *cache, size_t bytes) {
    atomic_store_explicit(&cache->bytes, bytes, memory_order_relaxed);
}

/* A span of `size` bytes or up to a quarter more, or NULL. `size` is 1 to MAX_CACHED_SIZE. */
static inline span *large_cache_take(large_block_cache *cache, size_t size) {
    size_t list = (size - 1) / SLICE_BYTES;
    uint64_t fitting = cache->occupied >> list & (((uint64_t)2 << (list + 1) / 4) - 1);
    if (cache->unasked > 0) {
        cache->unasked = 0;
    }
    if (fitting == 0) {
        return NULL;
    }
    list += (size_t)__builtin_ctzll(fitting);
    span *found = cache->lists[list];
    cache->lists[list] = found->next;
    cache->occupied ^= (uint64_t)(found->next == NULL) << list;
    large_cache_set_bytes(cache, large_cache_bytes(cache) - found->size);
    found->kind = SPAN_LARGE;
    return found;
}

/* For a span with no owner. Fails when the large cache is full, or may be due to take a sample. */
static inline bool large_cache_put(large_block_cache *cache, span *unused) {
    size_t list = unused->size / SLICE_BYTES - 1;
    size_t bytes = large_cache_bytes(cache) + unused->size;
    if (list >= LARGE_CACHE_LISTS || bytes > cache->limit || cache->puts_left == 0) {
        return false;
    }
    cache->puts_left--;
    unused->kind = SPAN_SPARE;
    unused->next = cache->lists[list];
    cache->lists[list] = unused;
    cache->occupied |= (uint64_t)1 << list;
    large_cache_set_bytes(cache, bytes);
    return true;
}

/* The same for any span, after making room if that is wise. */
bool strata_large_cache_offer(strata_pages *heap, span *unused);

/* Gives the arena all of it. */
void strata_large_cache_flush(strata_pages *heap);

#endif

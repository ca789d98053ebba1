/* One thread's free cells of one kind and size, which it takes and gives back without the lock.
 *
 *   block   | 64 cells | 64 cells | 64 cells | ...
 *                        ^ base
 *             used up    `ready`    `waiting`        a bit for each cell that the cache holds
 *
 * A signal may stop the thread at any instruction, and the collector leaves its caches as they
 * are. That is safe because of:
 *
 * HELD: at every instant a cell is in `waiting`, `ready` or `freed`, or else its address is in a
 *       register or in the client's hands. The collector marks the former without scanning them. */
#ifndef LIB_LIBGC_ALLOCATION_CACHE_H
#define LIB_LIBGC_ALLOCATION_CACHE_H

#include "lib/libgc/space.h"

#include <stdatomic.h>

typedef struct boehm_cache {
    _Alignas(64) uint64_t ready; /* cleared already, if their kind is */
    char *base;
    size_t cell_bytes;
    void *freed; /* by GC_free; linked through the first word, and cleared but for that */
    size_t freed_bytes;
    char *block;
    GC_word lent_in; /* the number of collections before that */
    uint8_t next_word;
    bool needs_clearing;
    gc_cell_bits waiting;
} boehm_cache;

typedef struct boehm_caches {
    size_t freed_bytes; /* not yet in boehm_counts */
    size_t reused_bytes;
    uint32_t kinds; /* a bit for each that has been used */
    boehm_cache of[KIND_COUNT][CLASS_COUNT];
} boehm_caches;

/* Used with the lock, by threads that have needed few cells of a size. A block for each size would
 * cost a mostly idle thread hundreds of KiB. */
extern boehm_caches boehm_common_caches;

/* Keeps the compiler from moving a store, or the computing of `address`, across this point. */
GC_INLINE void *in_register(void *address) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    return address;
}

GC_INLINE void keep_order(void) {
    atomic_signal_fence(memory_order_seq_cst);
}

/* ---- Without the lock ---- */

/* Fetches the cell that stands in the same place among the next 64, so that memory is at hand by
 * the time that those are cleared. */
GC_INLINE void fetch_successor(const void *cell, size_t cell_bytes) {
    __builtin_prefetch((const void *)((uintptr_t)cell + 64 * cell_bytes), 1);
}

/* `ready` is not empty. */
GC_INLINE void *cache_take_ready(boehm_cache *cache) {
    uint64_t ready = cache->ready;
    size_t cell_bytes = cache->cell_bytes;
    void *cell = in_register(cache->base + lowest_bit(ready) * cell_bytes);
    cache->ready = ready & (ready - 1);
    fetch_successor(cell, cell_bytes);
    return cell;
}

/* Makes the next waiting cells ready, if there are any. `ready` is empty. */
bool boehm_cache_advance(boehm_cache *cache);

void boehm_clear_cell(void *cell, size_t bytes);

/* ---- With the lock ---- */

/* Gives an empty cache freed or waiting cells. Fails if memory has run out. */
bool boehm_fill_cache(boehm_caches *caches, unsigned kind, unsigned size_class);

/* Offers a list of freed cells to all threads. */
void boehm_share_freed(void *cells);

/* Moves the caches' counts to boehm_counts. */
void boehm_settle_accounts(boehm_caches *caches);

/* Gives up all cells. The caches are the caller's own, or those of a thread that is gone. */
void boehm_empty_caches(boehm_caches *caches);

/* Before marking: the shared freed cells become free cells of their blocks. */
void boehm_release_shared(void);

/* Marks what a stopped thread's caches hold. */
void boehm_mark_caches(const boehm_caches *caches);

#endif

/* Explicit freeing and resizing. */
#include "lib/libgc/allocation/allocate.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/report.h"
#include "lib/libgc/statistics.h"
#include "lib/libgc/threads/threads.h"

#include <string.h>

/* A cache shares its freed cells once it has this many bytes of them. */
enum { MOST_FREED_BYTES = BLOCK_BYTES };

static void free_into_cache(boehm_caches *caches, void **cell, const gc_block *block) {
    boehm_cache *cache = &caches->of[block->kind][block->size_class];
    if (GC_RARELY(cache->freed == cell)) {
        boehm_abort("strata libgc: an object was freed twice");
    }
    if (GC_RARELY(cache->freed_bytes >= MOST_FREED_BYTES && cache->freed != NULL)) {
        boehm_lock();
        boehm_settle_accounts(caches);
        boehm_share_freed(cache->freed);
        cache->freed = NULL;
        cache->freed_bytes = 0;
        boehm_unlock();
    }
    caches->kinds |= 1U << block->kind;
    caches->freed_bytes += block->cell_bytes;
    cache->cell_bytes = block->cell_bytes;
    cache->freed_bytes += block->cell_bytes;
    *cell = cache->freed;
    keep_order();
    cache->freed = cell;
}

static void free_with_lock(void **cell, const gc_block *block) {
    boehm_lock();
    boehm_counts.freed += block->cell_bytes;
    if (block->state == BLOCK_LARGE) {
        strata_gc_blocks_free_large(&boehm_blocks, cell);
    } else {
        *cell = NULL;
        boehm_share_freed(cell);
    }
    boehm_unlock();
}

GC_INLINE const gc_block *checked_block_of(const void *object) {
    if (GC_RARELY(cell_around(object) != object)) {
        boehm_abort("strata libgc: GC_free or GC_realloc was not given the start of an object");
    }
    return block_of(object);
}

void GC_free(void *object) {
    if (object == NULL) {
        return;
    }
    const gc_block *block = checked_block_of(object);
    if (is_uncollectable(block->kind)) {
        __atomic_fetch_sub(&GC_non_gc_bytes, block->cell_bytes, __ATOMIC_RELAXED);
    }
    if (block->state == BLOCK_SMALL && boehm_kinds[block->kind].is_cleared) {
        boehm_clear_cell(object, block->cell_bytes);
    }
    boehm_thread *self = boehm_self;
    if (block->state == BLOCK_SMALL && self != NULL && self->blocked_at == NULL) {
        free_into_cache(&self->caches, object, block);
    } else {
        free_with_lock(object, block);
    }
}

void *GC_realloc(void *object, size_t bytes) {
    if (object == NULL) {
        return GC_malloc_kind(bytes, KIND_NORMAL);
    }
    if (bytes == 0) {
        GC_free(object);
        return NULL;
    }
    const gc_block *block = checked_block_of(object);
    size_t cell_bytes = block->cell_bytes;
    size_t needed = boehm_padded(bytes, block->kind);
    if (needed <= cell_bytes && size_round_up(needed, GRANULE_BYTES) >= cell_bytes / 2) {
        /* What is cut off must keep nothing alive, and read as zero if the object grows again. */
        if (boehm_kinds[block->kind].is_cleared) {
            memset((char *)object + bytes, 0, cell_bytes - bytes);
        }
        return object;
    }
    void *moved = GC_malloc_kind(bytes, block->kind);
    if (moved != NULL) {
        memcpy(moved, object, size_min(bytes, cell_bytes));
        GC_free(object);
    }
    return moved;
}

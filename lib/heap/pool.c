/* The fixed-size pool: one list of released blocks, newest first, and then the top.
 *
 *   a free block   | next | stamp | ...
 *
 * The stamp depends on the block's address, and is wiped when the block is handed out. A release
 * that finds it searches the list, so the caller's data is never mistaken for a double release. */
#include "lib/heap/host.h"
#include "lib/heap/space.h"

struct strata_pool {
    heap_space space;
    heap_bytes block_size;
    heap_bytes asked_size; /* before rounding */
    heap_address free;
};

static heap_word pool_stamp(heap_address block) {
    return block ^ ~(heap_word)0x53535353;
}

strata_pool *strata_pool_create(size_t block_size, void *buffer, size_t size,
                                const strata_heap_hooks *hooks) {
    if (block_size >= HEAP_SIZE_LIMIT) {
        return NULL;
    }
    strata_pool *pool = strata_space_create(sizeof(strata_pool), buffer, size, hooks);
    if (pool != NULL) {
        heap_bytes rounded = heap_round_up((heap_bytes)block_size, HEAP_ALIGNMENT);
        pool->asked_size = (heap_bytes)block_size;
        pool->block_size = rounded < 2 * HEAP_WORD ? 2 * HEAP_WORD : rounded;
        strata_host_watch_space(pool, true);
    }
    return pool;
}

static heap_address pool_take(strata_pool *pool) {
    heap_address block = pool->free;
    if (block != 0) {
        pool->free = heap_load(block);
        return block;
    }
    heap_region *region =
        space_find_top(&pool->space, &pool->space.first, pool->block_size, HEAP_ALIGNMENT);
    if (region != NULL) {
        block = heap_round_up(region->top, HEAP_ALIGNMENT);
        region_raise_top(region, block + pool->block_size);
        host_mark(forbid_lent, block, pool->block_size + region_margin(region));
    }
    return block;
}

void *strata_pool_allocate(strata_pool *pool) {
    space_lock(&pool->space);
    heap_address block = pool_take(pool);
    if (block != 0) {
        heap_store(block + HEAP_WORD, 0);
        host_mark(allow, block, pool->asked_size);
    }
    if (pool->space.hooks.unlock != NULL) {
        strata_host_report_span(pool, block, pool->block_size, HOST_USED);
    }
    space_unlock(&pool->space);
    return block == 0 ? NULL : heap_pointer(block);
}

static bool pool_has_block(const strata_pool *pool, heap_address block) {
    const heap_region *region = space_region_of(&pool->space, block);
    return region != NULL && block % HEAP_ALIGNMENT == 0 &&
           (block - heap_round_up(region->start, HEAP_ALIGNMENT)) % pool->block_size == 0;
}

static bool pool_is_free(const strata_pool *pool, heap_address block) {
    if (heap_load(block + HEAP_WORD) != pool_stamp(block)) {
        return false;
    }
    heap_address listed = pool->free;
    while (listed != 0 && listed != block) {
        listed = heap_load(listed);
    }
    return listed != 0;
}

void strata_pool_release(strata_pool *pool, void *block) {
    if (block == NULL) {
        return;
    }
    heap_address address = heap_address_of(block);
    space_lock(&pool->space);
    bool is_block = pool_has_block(pool, address);
    bool is_used = is_block && !pool_is_free(pool, address);
    if (is_used) {
        heap_store(address, pool->free);
        heap_store(address + HEAP_WORD, pool_stamp(address));
        pool->free = address;
        host_mark(forbid_lent, address, pool->block_size);
    }
    if (pool->space.hooks.unlock != NULL && is_used) {
        strata_host_report_span(pool, address, pool->block_size, HOST_HOLE);
    }
    space_unlock(&pool->space);
    if (!is_used) {
        strata_space_report(
            &pool->space, is_block ? STRATA_HEAP_DOUBLE_RELEASE : STRATA_HEAP_WILD_RELEASE, block);
    }
}

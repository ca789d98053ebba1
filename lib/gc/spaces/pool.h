/* The free blocks of a space. */
#ifndef LIB_GC_SPACES_POOL_H
#define LIB_GC_SPACES_POOL_H

#include "lib/gc/spaces/blocks.h"

#define NO_BLOCK SIZE_MAX

/* The first of `count` blocks in a row, now used, or NO_BLOCK. Past the first `*dirty_count` of
 * them they read as zero. */
size_t strata_gc_pool_take(gc_blocks *blocks, size_t count, gc_block_state use,
                           size_t *dirty_count);

/* Gives huge pages to the frames from the top up to `end`, which small cells will soon fill. */
bool strata_gc_pool_advise_ahead(gc_blocks *blocks, char *end);

void strata_gc_pool_give(gc_blocks *blocks, size_t first, size_t count);

static inline size_t blocks_free_bytes_in(const gc_blocks *blocks, size_t number) {
    const gc_block *block = &blocks->table[number];
    size_t count = cell_count(block);
    size_t free_count = count;
    for (size_t i = 0; i * 64 < count; i++) {
        free_count -= count_bits(blocks->rows[number].live[i]);
    }
    return free_count * block->cell_bytes;
}

static inline void blocks_list_partial(gc_blocks *blocks, size_t number) {
    const gc_block *block = &blocks->table[number];
    uint32_t *head = &blocks->partial[block->kind][block->size_class];
    blocks->rows[number].next_partial = *head;
    *head = (uint32_t)number + 1;
    blocks->partial_bytes[block->kind][block->size_class] += blocks_free_bytes_in(blocks, number);
}

/* Takes off its list the block that `link` leads to, and returns the bytes free in it. */
static inline size_t blocks_unlist_partial(gc_blocks *blocks, uint32_t *link) {
    size_t number = *link - 1;
    const gc_block *block = &blocks->table[number];
    size_t *listed = &blocks->partial_bytes[block->kind][block->size_class];
    size_t free_bytes = blocks_free_bytes_in(blocks, number);
    *link = blocks->rows[number].next_partial;
    *listed = saturating_sub(*listed, free_bytes); /* a user may free cells of a listed block */
    return free_bytes;
}

#endif

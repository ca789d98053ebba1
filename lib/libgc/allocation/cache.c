/* Fills and empties the threads' caches, and keeps the lists of freed cells that all threads share.
 */
#include "lib/libgc/allocation/cache.h"

#include "lib/gc/spaces/pool.h"
#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/statistics.h"

#include <string.h>

enum { LONGEST_INLINE_CLEARING = 128, CACHE_LINE_BYTES = 64 };

/* A freed cell. The first of a shared list also leads to the next list. */
typedef struct freed_cell {
    struct freed_cell *next;
    struct freed_cell *next_list;
} freed_cell;

static freed_cell *shared[KIND_COUNT][CLASS_COUNT];

boehm_caches boehm_common_caches;

GC_INLINE void clear_cell(char *cell, size_t bytes) {
    if (bytes > LONGEST_INLINE_CLEARING) {
        memset(cell, 0, bytes);
        return;
    }
    for (size_t i = 0; i < bytes; i += GRANULE_BYTES) {
        memset(cell + i, 0, GRANULE_BYTES);
        keep_order(); /* or the loop becomes a call */
    }
}

void boehm_clear_cell(void *cell, size_t bytes) {
    clear_cell(cell, bytes);
}

static void clear_cells(char *base, uint64_t cells, size_t cell_bytes) {
    size_t first = lowest_bit(cells);
    uint64_t from_first = cells >> first;
    if ((from_first & (from_first + 1)) == 0) {
        size_t count = 64 - (size_t)__builtin_clzll(from_first);
        memset(base + first * cell_bytes, 0, count * cell_bytes);
        return;
    }
    for (; cells != 0; cells &= cells - 1) {
        clear_cell(base + lowest_bit(cells) * cell_bytes, cell_bytes);
    }
}

bool boehm_cache_advance(boehm_cache *cache) {
    for (size_t word = cache->next_word; word < CELL_WORDS; word++) {
        uint64_t cells = cache->waiting[word];
        if (cells == 0) {
            continue;
        }
        cache->base = cache->block + word * 64 * cache->cell_bytes;
        if (cache->needs_clearing) {
            clear_cells(cache->base, cells, cache->cell_bytes);
        }
        keep_order();
        cache->ready = cells;
        keep_order(); /* HELD */
        cache->waiting[word] = 0;
        cache->next_word = (uint8_t)(word + 1);
        return true;
    }
    return false;
}

static void adopt_block(boehm_cache *cache, const gc_cursor *cursor, unsigned kind) {
    uint64_t *live = boehm_blocks.rows[block_number(&boehm_blocks, cursor->base)].live;
    for (size_t word = 0; word * 64 < cursor->cell_count; word++) {
        size_t left = cursor->cell_count - word * 64;
        uint64_t all = left >= 64 ? UINT64_MAX : bit_at(left) - 1;
        cache->waiting[word] = all & ~live[word];
        live[word] = all;
    }
    cache->block = cursor->base;
    cache->cell_bytes = cursor->cell_bytes;
    cache->lent_in = GC_gc_no;
    cache->next_word = 0;
    cache->needs_clearing = boehm_kinds[kind].is_cleared && !cursor->is_zero;
}

static void adopt_freed(boehm_cache *cache, freed_cell **lists) {
    freed_cell *first = *lists;
    *lists = first->next_list;
    first->next_list = NULL;
    cache->freed = first;
    cache->cell_bytes = block_of(first)->cell_bytes;
    cache->freed_bytes = 0;
}

bool boehm_fill_cache(boehm_caches *caches, unsigned kind, unsigned size_class) {
    boehm_cache *cache = &caches->of[kind][size_class];
    boehm_settle_accounts(caches);
    if (shared[kind][size_class] != NULL) {
        adopt_freed(cache, &shared[kind][size_class]);
    } else {
        gc_cursor cursor;
        if (boehm_find_block(&cursor, kind, size_class) == 0) {
            return false;
        }
        adopt_block(cache, &cursor, kind);
    }
    caches->kinds |= 1U << kind;
    return true;
}

void boehm_share_freed(void *cells) {
    freed_cell *first = cells;
    const gc_block *block = block_of(first);
    first->next_list = shared[block->kind][block->size_class];
    shared[block->kind][block->size_class] = first;
}

void boehm_settle_accounts(boehm_caches *caches) {
    boehm_counts.allocated += caches->reused_bytes;
    boehm_counts.freed += caches->freed_bytes;
    caches->reused_bytes = 0;
    caches->freed_bytes = 0;
}

/* Sets `held` to the cells of the cache's block that it has not handed out. Fails if none is. */
static bool find_held(const boehm_cache *cache, gc_cell_bits held) {
    if (cache->block == NULL) {
        return false;
    }
    memcpy(held, cache->waiting, sizeof(gc_cell_bits));
    if (cache->ready != 0) {
        held[(size_t)(cache->base - cache->block) / (64 * cache->cell_bytes)] |= cache->ready;
    }
    return bits_find(held, 0, (size_t)CELL_WORDS * 64, true) < (size_t)CELL_WORDS * 64;
}

static void empty_cache(boehm_cache *cache) {
    gc_cell_bits held;
    if (find_held(cache, held)) {
        size_t number = block_number(&boehm_blocks, cache->block);
        for (size_t word = 0; word < CELL_WORDS; word++) {
            boehm_blocks.rows[number].live[word] &= ~held[word];
            boehm_blocks.rows[number].marks[word] &= ~held[word];
        }
        /* After a sweep the block may be on the list already, or with another cache. */
        if (cache->lent_in == GC_gc_no) {
            boehm_counts.freed += count_cells(held, block_of(cache->block)) * cache->cell_bytes;
            blocks_list_partial(&boehm_blocks, number);
        }
    }
    if (cache->freed != NULL) {
        boehm_share_freed(cache->freed);
    }
    if (cache->block != NULL || cache->freed != NULL) {
        *cache = (boehm_cache){0};
    }
}

void boehm_empty_caches(boehm_caches *caches) {
    boehm_settle_accounts(caches);
    for (; caches->kinds != 0; caches->kinds &= caches->kinds - 1) {
        for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
            empty_cache(&caches->of[lowest_bit(caches->kinds)][size_class]);
        }
    }
}

/* A cell that was freed twice closes its list into a ring, so each walk stops at a repeat. */
static void release_list(const freed_cell *cell) {
    for (; cell != NULL && cell_around(cell) != NULL; cell = cell->next) {
        size_t number = block_number(&boehm_blocks, cell);
        bits_clear(boehm_blocks.rows[number].live, cell_number(block_of(cell), cell));
    }
}

void boehm_release_shared(void) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
            freed_cell **lists = &shared[kind][size_class];
            for (; *lists != NULL; *lists = (*lists)->next_list) {
                release_list(*lists);
            }
        }
    }
}

static void mark_cache(const boehm_cache *cache) {
    gc_cell_bits held;
    if (find_held(cache, held)) {
        uint64_t *marks = boehm_blocks.rows[block_number(&boehm_blocks, cache->block)].marks;
        for (size_t word = 0; word < CELL_WORDS; word++) {
            marks[word] |= held[word];
        }
    }
    const freed_cell *cell = cache->freed;
    for (; cell != NULL && !blocks_is_marked(&boehm_blocks, cell); cell = cell->next) {
        blocks_set_marked(&boehm_blocks, cell, true);
    }
}

void boehm_mark_caches(const boehm_caches *caches) {
    for (uint32_t kinds = caches->kinds; kinds != 0; kinds &= kinds - 1) {
        for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
            mark_cache(&caches->of[lowest_bit(kinds)][size_class]);
        }
    }
}

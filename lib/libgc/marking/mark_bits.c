#include "lib/libgc/marking/mark_bits.h"

#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/marking/parallel.h"
#include "lib/os/reserve.h"

#include <string.h>

gc_row *boehm_helpers_rows;
static strata_os_reservation helpers_memory;

static void invert(uint64_t *restrict result, const uint64_t *restrict bits) {
    for (size_t word = 0; word < CELL_WORDS; word++) {
        result[word] = ~bits[word];
    }
}

static void intersect(uint64_t *restrict result, const uint64_t *restrict bits) {
    for (size_t word = 0; word < CELL_WORDS; word++) {
        result[word] &= bits[word];
    }
}

static void move_bits(uint64_t *restrict to, uint64_t *restrict from) {
    for (size_t word = 0; word < CELL_WORDS; word++) {
        to[word] |= from[word];
    }
    memset(from, 0, sizeof(gc_cell_bits));
}

/* The first block from `number` on that holds cells, or the space's top. It strides over free
 * stretches, so that a collection's cost does not depend on how large the heap once was. */
static size_t next_with_cells(size_t number) {
    const gc_blocks *blocks = &boehm_blocks;
    while (number < blocks->top && !holds_cells(&blocks->table[number])) {
        number = bits_find(blocks->used, number + 1, blocks->top, true);
    }
    return number;
}

bool boehm_commit_helpers_marks(void) {
    if (boehm_helpers_rows == NULL &&
        strata_os_reserve(&helpers_memory, boehm_blocks.row_memory.size, 0)) {
        boehm_helpers_rows = (gc_row *)helpers_memory.start;
    }
    return strata_os_commit(&helpers_memory, boehm_blocks.top * sizeof(gc_row));
}

size_t boehm_helpers_marks_bytes(void) {
    return helpers_memory.committed;
}

void boehm_merge_helpers_marks(void) {
    gc_blocks *blocks = &boehm_blocks;
    for (size_t number = next_with_cells(0); number < blocks->top;
         number = next_with_cells(number + 1)) {
        move_bits(blocks->rows[number].marks, boehm_helpers_rows[number].marks);
    }
}

void boehm_clear_marks(void) {
    gc_blocks *blocks = &boehm_blocks;
    for (size_t number = next_with_cells(0); number < blocks->top;
         number = next_with_cells(number + 1)) {
        invert(blocks->rows[number].marks, blocks->rows[number].live);
    }
}

/* Block by block, so that the bits are fetched once. */
boehm_census boehm_sweep(void) {
    gc_blocks *blocks = &boehm_blocks;
    boehm_census census = {0};
    strata_gc_blocks_begin_sweep(blocks);
    for (size_t number = next_with_cells(0); number < blocks->top;
         number = next_with_cells(number + 1)) {
        const gc_block *block = &blocks->table[number];
        intersect(blocks->rows[number].marks, blocks->rows[number].live);
        blocks->sweep_next = number;
        strata_gc_blocks_sweep(blocks, 1);
        if (holds_cells(block)) {
            memcpy(blocks->rows[number].marks, blocks->rows[number].live,
                   sizeof(gc_cell_bits)); /* SWEPT */
            size_t bytes = count_cells(blocks->rows[number].live, block) * block->cell_bytes;
            *(holds_no_pointers(block->kind) ? &census.plain_bytes : &census.scanned_bytes) +=
                bytes;
        }
    }
    blocks->sweep_next = blocks->sweep_end;
    return census;
}

void boehm_mark_all(void) {
    gc_blocks *blocks = &boehm_blocks;
    for (size_t number = next_with_cells(0); number < blocks->top;
         number = next_with_cells(number + 1)) {
        memcpy(blocks->rows[number].marks, blocks->rows[number].live, sizeof(gc_cell_bits));
    }
}

void boehm_each_unmarked(uint32_t kinds, void (*each)(char *cell)) {
    const gc_blocks *blocks = &boehm_blocks;
    for (size_t number = next_with_cells(0); number < blocks->top;
         number = next_with_cells(number + 1)) {
        const gc_block *block = &blocks->table[number];
        if ((kinds >> block->kind & 1) == 0) {
            continue;
        }
        for (size_t word = 0; word < words_of_bits(block); word++) {
            for (uint64_t left = ~blocks->rows[number].marks[word]; left != 0; left &= left - 1) {
                size_t cell = word * 64 + lowest_bit(left);
                each(block_start(blocks, number) + cell * block->cell_bytes);
            }
        }
    }
}

bool boehm_is_dead(const void *address) {
    if (!blocks_hold(&boehm_blocks, address)) {
        return false;
    }
    const char *cell = cell_around(address);
    return cell == NULL || !blocks_is_marked(&boehm_blocks, cell);
}

/* A client's mark procedure may call the next two, and so on a helper's thread. */

static bool is_marked_in(const gc_row *rows, const char *cell) {
    size_t index = cell_number(block_of(cell), cell);
    const uint64_t *word = &rows[block_number(&boehm_blocks, cell)].marks[index / 64];
    return (__atomic_load_n(word, __ATOMIC_RELAXED) & bit_at(index)) != 0;
}

STRATA_API int GC_is_marked(const void *object) {
    const char *cell = cell_around(object);
    if (cell == NULL) {
        return !blocks_hold(&boehm_blocks, object);
    }
    return is_marked_in(boehm_blocks.rows, cell) ||
           (block_number(&boehm_blocks, cell) < helpers_memory.committed / sizeof(gc_row) &&
            is_marked_in(boehm_helpers_rows, cell));
}

STRATA_API void GC_set_mark_bit(const void *object) {
    const char *cell = cell_around(object);
    if (cell != NULL) {
        gc_row *rows = boehm_is_helper ? boehm_helpers_rows : boehm_blocks.rows;
        size_t index = cell_number(block_of(cell), cell);
        uint64_t *word = &rows[block_number(&boehm_blocks, cell)].marks[index / 64];
        __atomic_fetch_or(word, bit_at(index), __ATOMIC_RELAXED);
    }
}

STRATA_API void GC_clear_mark_bit(const void *object) {
    const char *cell = cell_around(object);
    if (cell != NULL) {
        blocks_set_marked(&boehm_blocks, cell, false);
    }
}

typedef struct enumeration {
    void (*each)(void *object, size_t bytes, void *data);
    void *data;
} enumeration;

static void report_if_marked(char *cell, void *context) {
    const enumeration *client = context;
    if (blocks_is_marked(&boehm_blocks, cell) || is_uncollectable(block_of(cell)->kind)) {
        client->each(cell, block_of(cell)->cell_bytes, client->data);
    }
}

STRATA_API void GC_enumerate_reachable_objects_inner(void (*each)(void *, size_t, void *),
                                                     void *data) {
    strata_gc_blocks_walk(&boehm_blocks, report_if_marked, &(enumeration){each, data});
}

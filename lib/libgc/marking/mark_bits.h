/* The space's marks, taken as a whole.
 *
 * During a collection the marks of cells that are not in use are set too, so that the marker needs
 * one test to tell that a word leads to nothing new. A cell is marked if both its bits are set. */
#ifndef LIB_LIBGC_MARKING_MARK_BITS_H
#define LIB_LIBGC_MARKING_MARK_BITS_H

#include "lib/libgc/space.h"

typedef struct boehm_census {
    size_t scanned_bytes;
    size_t plain_bytes;
} boehm_census;

/* Helpers set marks of their own, and every marker reads both sets. That spares the collecting
 * thread, and a lone helper, an atomic instruction that would cost most of what it takes to mark an
 * object. All are clear outside marking. */
extern gc_row *boehm_helpers_rows;

/* Makes them cover the space, which helpers need before each collection. */
bool boehm_commit_helpers_marks(void);

/* The bytes of them that can be touched. */
size_t boehm_helpers_marks_bytes(void);

/* Moves them to the space's marks. */
void boehm_merge_helpers_marks(void);

/* Leaves every cell in use unmarked. */
void boehm_clear_marks(void);

/* Frees the unmarked cells, and counts the others. */
boehm_census boehm_sweep(void);

/* Ends a collection that is given up: every cell in use counts as marked. */
void boehm_mark_all(void);

/* Calls `each` for the unmarked cells in use whose kind has its bit set in `kinds`. */
void boehm_each_unmarked(uint32_t kinds, void (*each)(char *cell));

/* Whether an address lies in a cell that is unmarked or free. One outside the heap does not. */
bool boehm_is_dead(const void *address);

static inline bool holds_cells(const gc_block *block) {
    return block->state == BLOCK_SMALL || block->state == BLOCK_LARGE;
}

static inline size_t words_of_bits(const gc_block *block) {
    return (cell_count(block) + 63) / 64;
}

static inline size_t count_cells(const uint64_t *bits, const gc_block *block) {
    size_t count = 0;
    for (size_t word = 0; word < words_of_bits(block); word++) {
        count += count_bits(bits[word]);
    }
    return count;
}

#endif

/* The one space of blocks, and the lock that libgc calls the allocation lock. A function here or
 * in another private header needs the lock held, unless it says otherwise.
 *
 * SWEPT: outside a collection every block is swept. A cell's `live` bit is set if the client or a
 *        cache has it, and its mark is set if it also survived the last collection. */
#ifndef LIB_LIBGC_SPACE_H
#define LIB_LIBGC_SPACE_H

#include "lib/gc/spaces/blocks.h"
#include "lib/libgc/libgc.h"

/* Every object is aligned to this, and every cell is a multiple of it. */
enum { GRANULE_BYTES = 16 };

extern gc_blocks boehm_blocks;

void boehm_lock(void);
void boehm_unlock(void);

void boehm_start_space(void);

/* Lends a block with free cells, after collecting or growing if need be. Returns the bytes free in
 * it, or 0 if memory has run out. */
size_t boehm_find_block(gc_cursor *cursor, unsigned kind, unsigned size_class);

/* The same for a cell of whole blocks. Only its first `*dirty_bytes` need zeroing. */
char *boehm_find_large(size_t bytes, unsigned kind, size_t *dirty_bytes);

/* Gives back all free blocks but `keep` bytes, and the tables that describe free blocks. */
void boehm_give_back(size_t keep);

/* The block that an object starts in. This needs no lock. */
static inline const gc_block *block_of(const void *object) {
    return &boehm_blocks.table[block_number(&boehm_blocks, object)];
}

/* The cell in use that an address lies in, or NULL. This needs no lock if the cell is reachable. */
static inline char *cell_around(const void *address) {
    return blocks_find_cell(&boehm_blocks, (uintptr_t)address);
}

#endif

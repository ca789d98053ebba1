/* The boundary tags of a block. A block's address is that of its header.
 *
 *   in use   | header | the caller's bytes ...                |
 *   a hole   | header | link | link | ...            | footer |
 *            ^ block  ^ aligned to 8                          ^ block + size
 *
 * The header holds the size and two flags. The footer repeats the size, so that the next block can
 * find the start of a hole; a block in use needs none, as that block's header says which it is.
 *
 * Headers are stored under a seal, so that the small numbers, pointers and text before a wild
 * address read as impossible sizes. A header that merging swallows is left marked free, so that a
 * second release of its block is recognised. */
#ifndef LIB_HEAP_BLOCK_H
#define LIB_HEAP_BLOCK_H

#include "lib/base/assert.h"
#include "lib/heap/word.h"

enum { BLOCK_FREE = 1, BLOCK_FOLLOWS_HOLE = 2 };

#define BLOCK_SMALLEST_HOLE (4 * HEAP_WORD)

/* An immediate operand on both Thumb-2 and x86-64. It leaves the flags alone. */
#define BLOCK_SEAL (~(heap_word)0x57575757)

HEAP_FAST heap_word block_header(heap_address block) {
    return heap_load(block) ^ BLOCK_SEAL;
}

HEAP_FAST void block_set_header(heap_address block, heap_word header) {
    heap_store(block, header ^ BLOCK_SEAL);
}

HEAP_FAST heap_bytes header_size(heap_word header) {
    return header & ~(HEAP_ALIGNMENT - 1);
}

HEAP_FAST heap_bytes block_size(heap_address block) {
    return header_size(block_header(block));
}

HEAP_FAST bool block_has(heap_address block, heap_word flag) {
    return (heap_load(block) & flag) != 0;
}

HEAP_FAST void block_set_flag(heap_address block, heap_word flag) {
    heap_store(block, heap_load(block) | flag);
}

HEAP_FAST void block_clear_flag(heap_address block, heap_word flag) {
    heap_store(block, heap_load(block) & ~flag);
}

/* Changes the size of a block in use. */
HEAP_INLINE void block_set_size(heap_address block, heap_bytes size) {
    block_set_header(block, size | (heap_load(block) & BLOCK_FOLLOWS_HOLE));
}

/* Cuts a block in use into two, of which the first has `size` bytes, and returns the second. */
HEAP_BULKY heap_address block_split(heap_address block, heap_bytes size) {
    block_set_header(block + size, block_size(block) - size);
    block_set_size(block, size);
    return block + size;
}

/* Writes a hole's own two tags. */
HEAP_FAST void block_tag_hole(heap_address hole, heap_bytes size) {
    block_set_header(hole, size | BLOCK_FREE);
    heap_store(hole + size - HEAP_WORD, size);
}

/* The size in the footer before a block that has BLOCK_FOLLOWS_HOLE. */
HEAP_FAST heap_bytes block_size_before(heap_address block) {
    return heap_load(block - HEAP_WORD);
}

HEAP_FAST void *block_payload(heap_address block) {
    return heap_pointer(block + HEAP_WORD);
}

HEAP_FAST heap_address block_of_payload(const void *payload) {
    return heap_address_of(payload) - HEAP_WORD;
}

#endif

/* The blocks of a program that has extents: those of getmem on any heap, and on an explicit heap
 * those of `new`, strings and dynamic arrays too. Each starts with a pas_block. */
#ifndef PASCAL_RUNTIME_HEAP_BLOCK_H
#define PASCAL_RUNTIME_HEAP_BLOCK_H

#include "pascal/runtime/heap/block_map.h"

/* A variable of the unit `system`. */
extern bool pas_returnnilifgrowheapfails;

pas_pointer pas_new_block(pas_at at, uint64_t bytes);
/* Gives the pointer to the block that `dispose` is to end, or faults. Nil stays nil. */
pas_pointer pas_disposable_block(pas_at at, pas_pointer pointer);
void pas_end_block(pas_at at, pas_pointer start);
/* `dispose` under a collector, of an object as the type that it was made with, or of a block. */
void pas_dispose_any(pas_at at, pas_pointer pointer);

/* The storage of a string or a dynamic array, whose pointer has no tag. */
pas_pointer pas_new_items(pas_at at, const pas_type *element, uint64_t bytes);
void pas_end_items(pas_pointer counted, uint64_t bytes);

/* getmem, which gives zeros; freemem, which gives the size; reallocmem; and memsize. */
pas_pointer pas_get_block(pas_at at, int64_t bytes);
int64_t pas_free_block(pas_at at, pas_pointer pointer);
pas_pointer pas_resize_block(pas_at at, pas_pointer pointer, int64_t bytes);
int64_t pas_block_size(pas_at at, pas_pointer pointer);

/* How many bytes from `place` on the pointer may reach. Faults if it dangles. Most pointers lead to
 * the start of a block, whose header answers. */
PAS_INLINE int64_t pas_bytes_left(pas_at at, pas_pointer pointer, const void *place) {
    const pas_block *block = pas_block_of(pointer);
    uint64_t offset = pas_distance(pointer, place);
    if (PAS_RARELY(!pas_is_block_start((uintptr_t)pas_address(pointer)) ||
                   !pas_starts_block(pointer) || block->kind > PAS_GROWING_BLOCK ||
                   offset >= block->bytes)) {
        return pas_find_bytes_left(at, pointer, place);
    }
    return (int64_t)(block->bytes - offset);
}

/* As in Free Pascal, the size that freemem is given is ignored. */
PAS_INLINE void pas_free_sized_block(pas_at at, pas_pointer pointer, int64_t bytes) {
    (void)bytes;
    pas_free_block(at, pointer);
}

#endif

/* Moving the top of a region. */
#ifndef LIB_HEAP_TOP_H
#define LIB_HEAP_TOP_H

#include "lib/heap/policy.h"

HEAP_BULKY void top_move(heap_region *region, heap_address top) {
    STRATA_ASSERT(top >= region->start && top + HEAP_WORD <= region->limit);
    block_set_header(top, BLOCK_FREE); /* CAPPED */
    region_raise_top(region, top);
}

/* Lengthens `block` to `size` bytes if it is the last of its region and there is room. */
HEAP_INLINE bool top_extend(strata_heap *heap, heap_address block, heap_region *region,
                            heap_bytes size) {
    if (block + block_size(block) != region->top) {
        return false;
    }
    /* Only the last region is likely to be extended by new memory. If it is not, that memory is
     * large enough for the block to move to. */
    while (region->limit - block < size + HEAP_WORD) {
        if (region->next != 0 || !strata_space_grow(&heap->space, size + HEAP_WORD)) {
            return false;
        }
    }
    block_set_size(block, size);
    top_move(region, block + size);
    return true;
}

#endif

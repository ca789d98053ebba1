/* The top of a region, which every policy cuts new blocks from. */
#include "lib/heap/policy.h"

HEAP_BULKY void top_move(heap_region *region, heap_address top) {
    block_set_header(top, BLOCK_FREE); /* CAPPED */
    region_raise_top(region, top);
}

heap_address strata_top_allocate(strata_heap *heap, heap_bytes size) {
    heap_region *region = &heap->space.first;
    if (!HEAP_TAKES_SHORTCUTS || HEAP_RARELY(region_room(region) < size + HEAP_WORD)) {
        region = strata_space_find_room(&heap->space, region, size + HEAP_WORD, 1);
        if (region == NULL) {
            return 0;
        }
    }
    heap_address block = region->top;
    block_set_header(block, size);
    top_move(region, block + size);
    return block;
}

bool strata_top_extend(strata_heap *heap, heap_address block, heap_region *region,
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

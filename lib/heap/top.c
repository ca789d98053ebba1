/* The top of a region, which every policy cuts new blocks from. */
#include "lib/heap/top.h"

heap_address strata_top_allocate(strata_heap *heap, heap_bytes size) {
    heap_region *region = &heap->space.first;
    if (!HEAP_TAKES_SHORTCUTS || HEAP_RARELY(region_free_bytes(region) < size + HEAP_WORD)) {
        region = space_find_top(&heap->space, region, size + HEAP_WORD, 1);
        if (region == NULL) {
            return 0;
        }
    }
    heap_address block = region->top;
    block_set_header(block, size);
    top_move(region, block + size);
    return block;
}

/* Resizing in place: a block grows into the hole or the top that follows it, and releases what
 * it does not need. */
#include "lib/heap/tags.h"

#include "lib/heap/top.h"

bool strata_tags_resize(strata_heap *heap, heap_address block, heap_region *region,
                        heap_bytes size) {
    heap_bytes whole = block_size(block);
    if (size > whole) {
        heap_address next = block + whole;
        whole += block_size(next);
        if (!block_has(next, BLOCK_FREE) || size > whole) {
            return top_extend(heap, block, region, size);
        }
        heap->policy->remove(heap, next);
        block_set_size(block, whole);
        block_clear_flag(block + whole, BLOCK_FOLLOWS_HOLE);
    }
    if (whole - size >= BLOCK_SMALLEST_HOLE) {
        heap->policy->release(heap, block_split(block, size), region);
    }
    return true;
}

/* Boundary tags (Knuth, The Art of Computer Programming, 2.5, Algorithm C): splitting and
 * coalescing in constant time. A released block reads the footer before it and the header after
 * it, takes each free neighbour off its list, and becomes one hole with them. block.h draws the
 * tags.
 *
 * Every policy that merges its holes uses this. The policy says which hole to take and how it
 * files them; its functions are inlined here. */
#ifndef LIB_HEAP_TAGS_H
#define LIB_HEAP_TAGS_H

#include "lib/heap/policy.h"

/* Both run while the hole's header holds the size that it is filed under. */
typedef void tags_insert(strata_heap *heap, heap_address hole, heap_bytes size);
typedef void tags_remove(strata_heap *heap, heap_address hole);

/* Makes a block of all `size` bytes of `hole`, which is on no list. */
HEAP_INLINE heap_address tags_take_whole(heap_address hole, heap_bytes size) {
    block_set_header(hole, size);
    block_clear_flag(hole + size, BLOCK_FOLLOWS_HOLE);
    return hole;
}

/* Makes a block of `size` bytes at the low end of `hole`, which is on no list. The rest is a new
 * hole, unless it is too small to be one. */
HEAP_INLINE heap_address tags_split(strata_heap *heap, heap_address hole, heap_bytes size,
                                    tags_insert *insert) {
    heap_bytes whole = block_size(hole);
    STRATA_ASSERT(block_has(hole, BLOCK_FREE) && whole >= size);
    heap_bytes rest = whole - size;
    if (rest < BLOCK_SMALLEST_HOLE) {
        return tags_take_whole(hole, whole);
    }
    block_set_header(hole, size);
    block_tag_hole(hole + size, rest);
    insert(heap, hole + size, rest);
    return hole;
}

/* The size of `block` together with the holes on either side of it. */
HEAP_INLINE heap_bytes tags_merged_size(heap_address block) {
    heap_address next = block + block_size(block);
    heap_bytes before = block_has(block, BLOCK_FOLLOWS_HOLE) ? block_size_before(block) : 0;
    heap_bytes after = block_has(next, BLOCK_FREE) ? block_size(next) : 0;
    return before + block_size(block) + after;
}

/* Frees `block`, and merges it with a hole on either side or with the top. */
HEAP_INLINE void tags_merge(strata_heap *heap, heap_address block, heap_region *region,
                            tags_insert *insert, tags_remove *remove) {
    heap_word header = block_header(block);
    STRATA_ASSERT(!(header & BLOCK_FREE) && block + header_size(header) <= region->top);
    heap_address end = block + header_size(header);
    if (header & BLOCK_FOLLOWS_HOLE) {
        block_set_header(block, header | BLOCK_FREE);
        block -= block_size_before(block);
        remove(heap, block);
    }
    heap_word next = block_header(end);
    if (!(next & BLOCK_FREE)) {
        block_set_header(end, next | BLOCK_FOLLOWS_HOLE);
    } else if (end == region->top) {
        block_set_header(block, BLOCK_FREE); /* CAPPED */
        region->top = block;
        return;
    } else {
        remove(heap, end);
        end += header_size(next);
    }
    block_tag_hole(block, end - block);
    insert(heap, block, end - block);
}

/* The `resize` of a policy that merges. */
STRATA_INTERNAL bool strata_tags_resize(strata_heap *heap, heap_address block, heap_region *region,
                                        heap_bytes size);

#endif

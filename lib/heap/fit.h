/* The sorted free list of first, next, best and worst fit.
 *
 * It is the textbook's doubly linked list while it is short. A long one would make every call
 * slow, so its holes are then linked as a tree with the same order, which finds the same hole.
 * Best fit sorts the holes by size, and the others by address. Each policy has its own search. */
#ifndef LIB_HEAP_FIT_H
#define LIB_HEAP_FIT_H

#include "lib/heap/list.h"
#include "lib/heap/policy.h"
#include "lib/heap/tree.h"

typedef struct fit_heap {
    strata_heap heap;
    heap_address holes; /* the head of the list or the root of the tree */
    heap_word hole_count;
    heap_word is_tree;
    heap_address rover; /* next fit resumes at the first hole that ends after this */
} fit_heap;

/* Ends a search that looked at `steps` holes: cuts the block from `hole`, or from the top if that
 * is 0. */
STRATA_INTERNAL heap_address strata_fit_take(strata_heap *heap, heap_address hole, heap_bytes size,
                                             heap_word steps);

STRATA_INTERNAL void strata_fit_release(strata_heap *heap, heap_address block, heap_region *region);
STRATA_INTERNAL void strata_fit_remove(strata_heap *heap, heap_address hole);

#endif

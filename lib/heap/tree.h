/* A search tree of holes that needs only their two links, and no recursion.
 *
 *   | header | left | right | ...
 *
 * Invariants.
 * SORTED: from left to right the holes are in the tree's order.
 * RANKED: no hole outranks its parent. The rank is a hash of the hole's place, which balances the
 *         tree (a treap). In address order the size counts before the hash, so that each hole is
 *         the largest of its subtree (Stephenson's Cartesian tree). */
#ifndef LIB_HEAP_TREE_H
#define LIB_HEAP_TREE_H

#include "lib/heap/policy.h"

typedef enum hole_order {
    HOLES_BY_ADDRESS,
    HOLES_BY_SIZE, /* and by address within one size */
} hole_order;

HEAP_FAST bool hole_precedes(hole_order order, heap_address hole, heap_address other) {
    if (order == HOLES_BY_SIZE && block_size(hole) != block_size(other)) {
        return block_size(hole) < block_size(other);
    }
    return hole < other;
}

/* A slot is the address of a word that names a subtree. */
HEAP_FAST heap_address tree_left_slot(heap_address hole) {
    return hole + HEAP_WORD;
}

HEAP_FAST heap_address tree_right_slot(heap_address hole) {
    return hole + 2 * HEAP_WORD;
}

HEAP_FAST bool tree_is_leaf(heap_address hole) {
    return (heap_load(tree_left_slot(hole)) | heap_load(tree_right_slot(hole))) == 0;
}

/* Makes a tree of `hole` alone. */
HEAP_FAST void tree_plant(heap_address *root, heap_address hole) {
    *root = hole;
    heap_store(tree_left_slot(hole), 0);
    heap_store(tree_right_slot(hole), 0);
}

STRATA_INTERNAL void strata_tree_insert(heap_address *root, hole_order order, heap_address hole);
STRATA_INTERNAL void strata_tree_remove(heap_address *root, hole_order order, heap_address hole);

/* The first hole in the tree's order that has `size` bytes and ends after `from`, or 0. `from` is
 * 0 unless the order is by address. Adds the holes looked at to `*steps`. */
STRATA_INTERNAL heap_address strata_tree_find(heap_address root, hole_order order, heap_bytes size,
                                              heap_address from, heap_word *steps);

/* Whether the tree is SORTED and RANKED and holds only holes of `least` to `most` bytes. Adds their
 * number to `*count`. */
STRATA_INTERNAL bool strata_tree_check(const strata_heap *heap, const heap_address *root,
                                       hole_order order, heap_bytes least, heap_bytes most,
                                       heap_word *count);

#endif

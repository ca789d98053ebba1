/* Insertion and removal without rotations, by unzipping and zipping a path (Stephenson). */
#include "lib/heap/tree.h"

HEAP_FAST heap_address tree_slot_toward(hole_order order, heap_address node, heap_address hole) {
    return hole_precedes(order, hole, node) ? tree_left_slot(node) : tree_right_slot(node);
}

/* Counts from the root's own address, so that a tree has the same shape wherever its heap lies. */
HEAP_FAST uint32_t tree_hash(const heap_address *root, heap_address hole) {
    uint32_t hash = (uint32_t)((hole - heap_address_of(root)) / HEAP_ALIGNMENT) * 0x9E3779B1U;
    return (hash ^ (hash >> 15)) * 0x85EBCA6BU;
}

HEAP_FAST bool tree_outranks(const heap_address *root, hole_order order, heap_address hole,
                             heap_address other) {
    if (order == HOLES_BY_ADDRESS && block_size(hole) != block_size(other)) {
        return block_size(hole) > block_size(other);
    }
    return tree_hash(root, hole) > tree_hash(root, other);
}

void strata_tree_insert(heap_address *root, hole_order order, heap_address hole) {
    heap_address slot = heap_address_of(root);
    heap_address node = *root;
    while (node != 0 && tree_outranks(root, order, node, hole)) {
        slot = tree_slot_toward(order, node, hole);
        node = heap_load(slot);
    }
    heap_store(slot, hole);

    /* The subtree that the hole displaces is unzipped into its two children. */
    heap_address before = tree_left_slot(hole);
    heap_address after = tree_right_slot(hole);
    while (node != 0) {
        if (hole_precedes(order, node, hole)) {
            heap_store(before, node);
            before = tree_right_slot(node);
            node = heap_load(before);
        } else {
            heap_store(after, node);
            after = tree_left_slot(node);
            node = heap_load(after);
        }
    }
    heap_store(before, 0);
    heap_store(after, 0);
}

void strata_tree_remove(heap_address *root, hole_order order, heap_address hole) {
    heap_address slot = heap_address_of(root);
    while (heap_load(slot) != hole) {
        slot = tree_slot_toward(order, heap_load(slot), hole);
    }

    /* The two children are zipped into one subtree. */
    heap_address left = heap_load(tree_left_slot(hole));
    heap_address right = heap_load(tree_right_slot(hole));
    while (left != 0 && right != 0) {
        if (tree_outranks(root, order, left, right)) {
            heap_store(slot, left);
            slot = tree_right_slot(left);
            left = heap_load(slot);
        } else {
            heap_store(slot, right);
            slot = tree_left_slot(right);
            right = heap_load(slot);
        }
    }
    heap_store(slot, left != 0 ? left : right);
}

heap_address strata_tree_find(heap_address root, hole_order order, heap_bytes size,
                              heap_address from, heap_word *steps) {
    heap_address found = 0;
    for (heap_address node = root; node != 0; ++*steps) {
        heap_bytes node_size = block_size(node);
        if (node_size >= size && node + node_size > from) {
            found = node;
            node = heap_load(tree_left_slot(node));
        } else if (node_size < size && order == HOLES_BY_ADDRESS) {
            node = 0; /* RANKED: nothing below is larger */
        } else {
            node = heap_load(tree_right_slot(node));
        }
    }
    return found;
}

/* Stores the hole that follows `*hole`, or the first if that is 0, checking each one on the way
 * down. The bounds close in at every step, so a cycle fails. */
static bool tree_check_step(const strata_heap *heap, const heap_address *root, hole_order order,
                            heap_address *hole) {
    heap_address lower = 0;
    heap_address upper = 0;
    heap_address parent = 0;
    for (heap_address node = *root; node != 0;) {
        if (!strata_is_free_block(heap, node) ||
            (parent != 0 && tree_outranks(root, order, node, parent)) ||
            (lower != 0 && !hole_precedes(order, lower, node)) ||
            (upper != 0 && !hole_precedes(order, node, upper))) {
            return false;
        }
        parent = node;
        if (*hole == 0 || hole_precedes(order, *hole, node)) {
            upper = node;
            node = heap_load(tree_left_slot(node));
        } else {
            lower = node;
            node = heap_load(tree_right_slot(node));
        }
    }
    *hole = upper;
    return true;
}

bool strata_tree_check(const strata_heap *heap, const heap_address *root, hole_order order,
                       heap_bytes least, heap_bytes most, heap_word *count) {
    heap_address hole = 0;
    while (tree_check_step(heap, root, order, &hole)) {
        if (hole == 0) {
            return true;
        }
        if (block_size(hole) < least || block_size(hole) > most) {
            return false;
        }
        ++*count;
    }
    return false;
}

/* A doubly linked list of holes.
 *
 *   | header | next | holder | ...
 *
 * A slot is the address of a word that names a hole: a list's head, or another hole's `next`. The
 * link backward is the slot that names this hole, so the first hole is no special case. */
#ifndef LIB_HEAP_LIST_H
#define LIB_HEAP_LIST_H

#include "lib/heap/policy.h"

HEAP_FAST heap_address list_slot_after(heap_address hole) {
    return hole + HEAP_WORD;
}

HEAP_FAST heap_address list_next(heap_address hole) {
    return heap_load(list_slot_after(hole));
}

HEAP_FAST heap_address list_holder(heap_address hole) {
    return heap_load(hole + 2 * HEAP_WORD);
}

HEAP_FAST void list_set_holder(heap_address hole, heap_address slot) {
    heap_store(hole + 2 * HEAP_WORD, slot);
}

/* Puts `hole` before the one that `slot` names. Returns false if there is none. */
HEAP_INLINE bool list_insert(heap_address slot, heap_address hole) {
    heap_address next = heap_load(slot);
    heap_store(list_slot_after(hole), next);
    heap_store(slot, hole);
    list_set_holder(hole, slot);
    if (next != 0) {
        list_set_holder(next, list_slot_after(hole));
    }
    return next != 0;
}

/* Returns the slot that named `hole` if the list now ends there, and 0 if it goes on. */
HEAP_INLINE heap_address list_remove(heap_address hole) {
    heap_address slot = list_holder(hole);
    STRATA_ASSERT(heap_load(slot) == hole);
    heap_address next = list_next(hole);
    heap_store(slot, next);
    if (next == 0) {
        return slot;
    }
    list_set_holder(next, slot);
    return 0;
}

/* Puts `hole` in the place of `old`, whose links it must not overlap. */
HEAP_FAST void list_replace(heap_address old, heap_address hole) {
    heap_address slot = list_holder(old);
    heap_store(slot, list_next(old));
    list_insert(slot, hole);
}

/* Whether the list at `head` is well linked and holds only holes of `least` to `most` bytes. Adds
 * its length to `*count`. A cycle fails, since some hole in it is reached from a second slot. */
static inline bool list_check(const strata_heap *heap, const heap_address *head, heap_bytes least,
                              heap_bytes most, heap_word *count) {
    heap_address slot = heap_address_of(head);
    for (heap_address hole = *head; hole != 0; hole = list_next(hole)) {
        if (!strata_is_free_block(heap, hole) || list_holder(hole) != slot ||
            block_size(hole) < least || block_size(hole) > most) {
            return false;
        }
        slot = list_slot_after(hole);
        ++*count;
    }
    return true;
}

#endif

/* new and dispose on explicit heaps, and the layer above the allocator that catches dangling
 * pointers.
 *
 *   block | uses | check | object ...       pointer | tag: 16 bits | address: 48 bits |
 *                        ^ address
 *
 * `check` is made from the whole pointer, so it matches only until the object is disposed, whatever
 * the block is used for next. That needs the block to stay readable, so these heaps never unmap.
 * `uses` counts the var parameters and `with` statements that refer into the object. Without
 * PAS_TAGS there is no header and no tag. */
#ifndef PASCAL_RUNTIME_EXPLICIT_H
#define PASCAL_RUNTIME_EXPLICIT_H

#include "pascal/runtime/heap.h"

#include <strata/pages.h>

typedef struct pas_header {
    uint32_t uses;
    uint32_t check;
} pas_header;

/* Left in a disposed object, past the bytes that an allocator uses for its links. */
typedef struct __attribute__((may_alias)) pas_tombstone {
    uint32_t site;
    uint32_t check;
} pas_tombstone;

enum {
    PAS_TAG_SHIFT = 48,
    /* Tags run from 1 to this prime, so that no loop of a round length meets its own tag. */
    PAS_LAST_TAG = 65521,
    PAS_TOMBSTONE_OFFSET = 8,
    PAS_SMALLEST_OBJECT = PAS_TOMBSTONE_OFFSET + sizeof(pas_tombstone),
};

extern const struct pas_heap_kind pas_explicit_heap;
extern strata_pages *pas_pages;
extern uint16_t pas_tag;

/* The way to the heap when it is not `pages`, or is being counted or traced. */
void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes);
void pas_give_watched(void *block, uint64_t object_bytes);

/* A variable-length array that lasts until the program ends. */
void *pas_lasting_array(pas_at at, int64_t bytes);

void pas_drop_use(void *header);

/* A weak pointer names a cell of a table, and how many times that cell had been reused. Unlike a
 * tag, it never mistakes a later object for its own. */
pas_pointer pas_new_weak_cell(pas_at at, pas_pointer object);
void pas_free_weak_cell(pas_pointer weak);
pas_pointer pas_weak_cell_object(pas_pointer weak);

PAS_INLINE pas_pointer pas_strengthen(pas_pointer weak) {
    return pas_weak_cell_object(weak);
}

PAS_INLINE void *pas_address(pas_pointer pointer) {
    return (void *)((uintptr_t)pointer << (64 - PAS_TAG_SHIFT) >> (64 - PAS_TAG_SHIFT));
}

PAS_INLINE pas_header *pas_header_of(pas_pointer pointer) {
    return (pas_header *)pas_address(pointer) - 1;
}

PAS_INLINE uint32_t pas_check_word(pas_pointer pointer) {
    return (uint32_t)((uintptr_t)pointer >> 32) ^ (uint32_t)(uintptr_t)pointer;
}

PAS_INLINE pas_tombstone *pas_tombstone_of(pas_pointer pointer) {
    return (pas_tombstone *)((char *)pas_address(pointer) + PAS_TOMBSTONE_OFFSET);
}

PAS_INLINE bool pas_is_live(pas_pointer pointer) {
    return pointer != NULL && pas_header_of(pointer)->check == pas_check_word(pointer);
}

PAS_INLINE void pas_check_pointer(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer))) {
        pas_fault_pointer(at, pointer);
    }
}

/* For a program that has pointers with no tag too. */
PAS_INLINE void pas_check_any_pointer(pas_at at, pas_pointer pointer) {
    if (pointer == NULL || pointer != pas_address(pointer)) {
        pas_check_pointer(at, pointer);
    }
}

/* Gives back the tag that a cast or arithmetic has taken off. */
pas_pointer pas_retagged(pas_pointer pointer);

PAS_INLINE pas_pointer pas_disposed_object(pas_at at, pas_pointer pointer) {
    (void)at;
    return pas_retagged(pointer);
}

PAS_INLINE void pas_check_pointer_value(pas_at at, pas_pointer pointer) {
    if (pointer != NULL) {
        pas_check_pointer(at, pointer);
    }
}

PAS_INLINE void pas_check_disposable(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer) || pas_header_of(pointer)->uses != 0)) {
        pas_fault_dispose(at, pointer);
    }
}

/* The holder may be nil. */
PAS_INLINE void pas_hold(strata_cleanup *entry, const pas_pointer *holder) {
    pas_header *header = *holder != NULL ? pas_header_of(*holder) : NULL;
    if (header != NULL) {
        header->uses++;
    }
    pas_enter_scope(entry, pas_drop_use, NULL, header);
}

PAS_INLINE void pas_let_go(strata_cleanup *entry) {
    if (entry->object != NULL) {
        ((pas_header *)entry->object)->uses--;
    }
    strata_cleanup_pop(&pas_control, entry);
}

PAS_INLINE pas_pointer pas_weaken(pas_pointer pointer, const pas_type *type) {
    return pas_is_live(pointer) ? *pas_weak_word(pas_address(pointer), type) : NULL;
}

PAS_INLINE pas_pointer pas_tag_block(pas_header *header) {
    pas_tag = PAS_RARELY(pas_tag == PAS_LAST_TAG) ? 1 : pas_tag + 1;
    pas_pointer pointer =
        (pas_pointer)((uintptr_t)(header + 1) | (uintptr_t)pas_tag << PAS_TAG_SHIFT);
    /* The allocator saw these bytes as another type. */
    pas_header fresh = {0, pas_check_word(pointer)};
    __builtin_memcpy(header, &fresh, sizeof fresh);
    return pointer;
}

/* Leaves a tombstone, and gives the block. */
PAS_INLINE void *pas_untag(pas_at at, pas_pointer pointer) {
    *pas_tombstone_of(pointer) = (pas_tombstone){at.site, pas_check_word(pointer)};
    return __builtin_memset(pas_header_of(pointer), 0, sizeof(pas_header));
}

#ifdef PAS_TAGS /* only in compiled programs */

PAS_INLINE void *pas_object(pas_pointer pointer) {
    return PAS_TAGS ? pas_address(pointer) : (void *)pointer;
}

PAS_INLINE uint64_t pas_block_bytes(const pas_type *type) {
    uint64_t bytes = pas_object_bytes(type);
    if (!PAS_TAGS) {
        return bytes;
    }
    return sizeof(pas_header) + (bytes > PAS_SMALLEST_OBJECT ? bytes : PAS_SMALLEST_OBJECT);
}

PAS_INLINE pas_pointer pas_new(pas_at at, const pas_type *type) {
    pas_header *header = PAS_WATCHED ? pas_take_watched(at, pas_block_bytes(type), type->bytes)
                                     : strata_pages_allocate(pas_pages, pas_block_bytes(type));
    if (PAS_RARELY(header == NULL)) {
        pas_fault_heap(at, type->bytes);
    }
    if (!PAS_TAGS) {
        return (pas_pointer)header;
    }
    pas_pointer pointer = pas_tag_block(header);
    if (type->is_weakly_held) {
        *pas_weak_word(header + 1, type) = pas_new_weak_cell(at, pointer);
    }
    return pointer;
}

PAS_INLINE void pas_dispose(pas_at at, pas_pointer pointer, const pas_type *type) {
    if (type->drop != NULL || type->is_weakly_held) {
        pas_dropping_at = at;
        pas_release_owned(pointer, type);
        return;
    }
    void *block = PAS_TAGS ? pas_untag(at, pointer) : pointer;
    if (PAS_WATCHED) {
        pas_give_watched(block, type->bytes);
    } else {
        strata_pages_release_sized(pas_pages, block, pas_block_bytes(type));
    }
}

#endif
#endif

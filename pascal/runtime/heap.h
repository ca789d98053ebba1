/* new and dispose, and the layer above the allocator that catches dangling pointers.
 *
 *   block | uses | check | object ...       pointer | tag: 16 bits | address: 48 bits |
 *                        ^ address
 *
 * `check` is made from the whole pointer, so it matches only until the object is disposed, whatever
 * the block is used for next. That needs the block to stay readable, so these heaps never unmap.
 * `uses` counts the var parameters and `with` statements that refer into the object. Without
 * checks there is no header and no tag. */
#ifndef PASCAL_RUNTIME_HEAP_H
#define PASCAL_RUNTIME_HEAP_H

#include "pascal/runtime/core.h"

#include <strata/pages.h>

typedef struct pas_tagged_address *pas_pointer;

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

extern strata_pages *pas_pages;
extern uint16_t pas_tag;

PAS_FAULT void pas_fault_pointer(pas_at at, pas_pointer pointer);
PAS_FAULT void pas_fault_dispose(pas_at at, pas_pointer pointer);
PAS_FAULT void pas_fault_heap(pas_at at, uint64_t bytes);

/* The way to the heap when it is not `pages`, or is being counted or traced. */
void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes);
void pas_give_watched(void *block, uint64_t object_bytes);

void pas_drop_use(void *header);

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

/* Under --strict even copying or comparing a dangling pointer is a fault. */
PAS_INLINE void pas_check_pointer_value(pas_at at, pas_pointer pointer) {
    if (pointer != NULL) {
        pas_check_pointer(at, pointer);
    }
}

PAS_INLINE void pas_hold(pas_cleanup *entry, pas_pointer pointer) {
    pas_header_of(pointer)->uses++;
    pas_enter_scope(entry, pas_drop_use, pas_header_of(pointer));
}

PAS_INLINE void pas_let_go(pas_cleanup *entry) {
    ((pas_header *)entry->object)->uses--;
    pas_cleanups = entry->previous;
}

#ifdef PAS_CHECKS /* only in compiled programs */

PAS_INLINE void *pas_object(pas_pointer pointer) {
    return PAS_CHECKS ? pas_address(pointer) : (void *)pointer;
}

PAS_INLINE uint64_t pas_block_bytes(uint64_t bytes) {
    if (!PAS_CHECKS) {
        return bytes;
    }
    return sizeof(pas_header) + (bytes > PAS_SMALLEST_OBJECT ? bytes : PAS_SMALLEST_OBJECT);
}

PAS_INLINE pas_pointer pas_new(pas_at at, uint64_t bytes, bool is_watched) {
    pas_header *header = is_watched ? pas_take_watched(at, pas_block_bytes(bytes), bytes)
                                    : strata_pages_allocate(pas_pages, pas_block_bytes(bytes));
    if (PAS_RARELY(header == NULL)) {
        pas_fault_heap(at, bytes);
    }
    if (!PAS_CHECKS) {
        return (pas_pointer)header;
    }
    pas_tag = PAS_RARELY(pas_tag == PAS_LAST_TAG) ? 1 : pas_tag + 1;
    pas_pointer pointer =
        (pas_pointer)((uintptr_t)(header + 1) | (uintptr_t)pas_tag << PAS_TAG_SHIFT);
    /* The allocator saw these bytes as another type. */
    pas_header fresh = {0, pas_check_word(pointer)};
    __builtin_memcpy(header, &fresh, sizeof fresh);
    return pointer;
}

PAS_INLINE void pas_check_disposable(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer) || pas_header_of(pointer)->uses != 0)) {
        pas_fault_dispose(at, pointer);
    }
}

PAS_INLINE void pas_dispose(pas_at at, pas_pointer pointer, uint64_t bytes, bool is_watched) {
    void *block = pointer;
    if (PAS_CHECKS) {
        block = pas_header_of(pointer);
        *pas_tombstone_of(pointer) = (pas_tombstone){at.site, pas_check_word(pointer)};
        __builtin_memset(block, 0, sizeof(pas_header));
    }
    if (is_watched) {
        pas_give_watched(block, bytes);
    } else {
        strata_pages_release_sized(pas_pages, block, pas_block_bytes(bytes));
    }
}

#endif
#endif

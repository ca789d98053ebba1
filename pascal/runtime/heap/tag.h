/* Locks and keys (Fischer and LeBlanc, 1980), which tell a dangling pointer from a live one. The
 * key is a tag in the unused top bits of the pointer, and the lock is the word before the object.
 *
 *   block | uses | check | object ...       pointer | tag: 16 bits | address: 48 bits |
 *                        ^ address
 *
 * `check` is made from the whole pointer, so it matches only until the object is disposed, whatever
 * the block is used for next. `uses` counts the var parameters and `with` statements that refer
 * into the object. */
#ifndef PASCAL_RUNTIME_HEAP_TAG_H
#define PASCAL_RUNTIME_HEAP_TAG_H

#include "pascal/runtime/core.h"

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

PAS_INLINE void *pas_address(pas_pointer pointer) {
    return (void *)((uintptr_t)pointer << (64 - PAS_TAG_SHIFT) >> (64 - PAS_TAG_SHIFT));
}

PAS_INLINE uintptr_t pas_tag_of(pas_pointer pointer) {
    return (uintptr_t)pointer >> PAS_TAG_SHIFT;
}

PAS_INLINE pas_pointer pas_tagged(const void *address, uintptr_t tag) {
    return (pas_pointer)((uintptr_t)address | tag << PAS_TAG_SHIFT);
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

/* Starts an object's life, and gives its pointer. */
PAS_INLINE pas_pointer pas_put_header(pas_header *header, uintptr_t tag) {
    pas_pointer pointer = pas_tagged(header + 1, tag);
    /* The allocator saw these bytes as another type. */
    pas_header fresh = {0, pas_check_word(pointer)};
    __builtin_memcpy(header, &fresh, sizeof fresh);
    return pointer;
}

/* Leaves a tombstone, and gives the header. */
PAS_INLINE void *pas_untag(pas_at at, pas_pointer pointer) {
    *pas_tombstone_of(pointer) = (pas_tombstone){at.site, pas_check_word(pointer)};
    return __builtin_memset(pas_header_of(pointer), 0, sizeof(pas_header));
}

/* The end of a use. */
void pas_drop_use(void *header);

/* A var parameter or a `with` starts to use the object with this header, which may be null. */
PAS_INLINE void pas_enter_use(strata_cleanup *entry, pas_header *header) {
    if (header != NULL) {
        header->uses++;
    }
    strata_cleanup_push(&pas_control, entry, pas_drop_use, NULL, header);
}

#endif

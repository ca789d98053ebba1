/* new and dispose on explicit heaps. A dangling pointer is found by its tag, which needs a disposed
 * block to stay readable, so these heaps never unmap. Without PAS_TAGS there is no header and no
 * tag. With PAS_EXTENTS every object is a block of block.h. */
#ifndef PASCAL_RUNTIME_HEAP_EXPLICIT_H
#define PASCAL_RUNTIME_HEAP_EXPLICIT_H

#include "pascal/runtime/heap/block.h"

#include <strata/pages.h>

extern const struct pas_heap_kind pas_explicit_heap;
extern strata_pages *pas_pages;
extern uint16_t pas_tag;

/* The way to the heap when it is not `pages`, or is being counted or traced. */
void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes);
void pas_give_watched(void *block, uint64_t object_bytes);

/* A variable-length array that lasts until the program ends. */
void *pas_lasting_array(pas_at at, int64_t bytes);

/* A weak pointer names a cell of a table, and how many times that cell had been reused. Unlike a
 * tag, it never mistakes a later object for its own. */
pas_pointer pas_new_weak_cell(pas_at at, pas_pointer object);
void pas_free_weak_cell(pas_pointer weak);
pas_pointer pas_weak_cell_object(pas_pointer weak);

PAS_INLINE pas_pointer pas_strengthen(pas_pointer weak) {
    return pas_weak_cell_object(weak);
}

PAS_INLINE bool pas_is_live(pas_pointer pointer) {
    return pointer != NULL && pas_header_of(pointer)->check == pas_check_word(pointer);
}

PAS_INLINE void pas_check_pointer(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer))) {
        pas_fault_pointer(at, pointer);
    }
}

PAS_INLINE void pas_check_disposable(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer) || pas_header_of(pointer)->uses != 0)) {
        pas_fault_dispose(at, pointer);
    }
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
    return pas_put_header(header, pas_tag);
}

#ifdef PAS_TAGS /* only in compiled programs */

PAS_INLINE void *pas_object(pas_pointer pointer) {
    return PAS_TAGS ? pas_address(pointer) : (void *)pointer;
}

PAS_INLINE void pas_check_pointer_value(pas_at at, pas_pointer pointer) {
    if (PAS_EXTENTS) {
        pas_check_extent(at, pointer, pas_address(pointer));
    } else if (pointer != NULL) {
        pas_check_pointer(at, pointer);
    }
}

/* The holder may be nil. */
PAS_INLINE void pas_hold(strata_cleanup *entry, const pas_pointer *holder) {
    pas_header *header = *holder != NULL ? pas_header_of(*holder) : NULL;
    if (PAS_EXTENTS && !pas_starts_block(*holder)) {
        header = pas_header_behind(*holder);
    }
    pas_enter_use(entry, header);
}

PAS_INLINE uint64_t pas_block_bytes(const pas_type *type) {
    uint64_t bytes = pas_object_bytes(type);
    if (!PAS_TAGS) {
        return bytes;
    }
    return sizeof(pas_header) + (bytes > PAS_SMALLEST_OBJECT ? bytes : PAS_SMALLEST_OBJECT);
}

PAS_INLINE pas_pointer pas_new_object(pas_at at, const pas_type *type) {
    pas_header *header = PAS_WATCHED ? pas_take_watched(at, pas_block_bytes(type), type->bytes)
                                     : strata_pages_allocate(pas_pages, pas_block_bytes(type));
    if (PAS_RARELY(header == NULL)) {
        pas_fault_heap(at, type->bytes);
    }
    return PAS_TAGS ? pas_tag_block(header) : (pas_pointer)header;
}

PAS_INLINE pas_pointer pas_new(pas_at at, const pas_type *type) {
    pas_pointer pointer =
        PAS_EXTENTS ? pas_new_block(at, pas_object_bytes(type)) : pas_new_object(at, type);
    if (type->is_weakly_held) {
        *pas_weak_word(pas_address(pointer), type) = pas_new_weak_cell(at, pointer);
    }
    return pointer;
}

PAS_INLINE void pas_dispose(pas_at at, pas_pointer pointer, const pas_type *type) {
    if (type->drop != NULL || type->is_weakly_held) {
        pas_dropping_at = at;
        pas_release_owned(pointer, type);
        return;
    }
    if (PAS_EXTENTS) {
        pas_end_block(at, pointer);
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

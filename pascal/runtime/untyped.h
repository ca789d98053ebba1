/* Pointers that `new` did not make, and variables seen as bytes. Such a pointer has no tag, so it
 * is never found to dangle. */
#ifndef PASCAL_RUNTIME_UNTYPED_H
#define PASCAL_RUNTIME_UNTYPED_H

#include "pascal/runtime/text.h"

/* An address, and how many bytes from there on may be used; negative if it lies outside. */
typedef pas_text pas_span;

void pas_fill_bytes(pas_at at, pas_span target, int64_t count, int64_t byte);
void pas_fill_words(pas_at at, pas_span target, int64_t count, int64_t value, int64_t bytes);
void pas_move(pas_at at, pas_span source, pas_span target, int64_t count);
int64_t pas_compare_bytes(pas_at at, pas_span one, pas_span other, int64_t count);
/* fillchar with zero, for values that hold pointers. `base` is the object that they lie in. */
void pas_zero_values(pas_at at, pas_pointer base, pas_span target, int64_t count,
                     const pas_type *type);
void pas_check_span(pas_at at, pas_span span, int64_t count);

/* The block is zeroed. */
pas_pointer pas_get_block(pas_at at, int64_t bytes);
void pas_free_block(pas_at at, pas_pointer block);
pas_pointer pas_resize_block(pas_at at, pas_pointer block, int64_t bytes);

PAS_INLINE pas_span pas_open_span(const void *address) {
    return (pas_span){address, INT64_MAX};
}

PAS_INLINE pas_span pas_span_in(const void *address, const void *whole, int64_t bytes) {
    int64_t offset = (int64_t)((uintptr_t)address - (uintptr_t)whole);
    return (pas_span){address, offset < 0 ? -1 : bytes - offset};
}

PAS_INLINE pas_pointer pas_raw(const void *address) {
    return (pas_pointer)address;
}

PAS_INLINE pas_pointer pas_pointer_from(int64_t bits) {
    return (pas_pointer)(uintptr_t)bits;
}

PAS_INLINE pas_pointer pas_items_or_nil(pas_pointer counted) {
    return counted != NULL ? pas_items(counted) : NULL;
}

PAS_INLINE pas_pointer pas_characters(pas_pointer string) {
    return pas_raw(string != NULL ? pas_items(string) : "");
}

#ifdef PAS_TAGS /* only in compiled programs */
PAS_INLINE int64_t pas_pointer_bits(pas_pointer pointer) {
    return (int64_t)(uintptr_t)pas_object(pointer);
}

PAS_INLINE pas_text pas_pointed_text(pas_pointer characters) {
    const char *start = characters != NULL ? pas_object(characters) : "";
    return (pas_text){start, (int64_t)__builtin_strlen(start)};
}
#endif

#endif

/* Variables seen as bytes, and pointers seen as numbers. */
#ifndef PASCAL_RUNTIME_VALUES_UNTYPED_H
#define PASCAL_RUNTIME_VALUES_UNTYPED_H

#include "pascal/runtime/heap/block.h"
#include "pascal/runtime/values/text.h"

/* An address, and how many bytes from there on may be used; negative if it lies outside. */
typedef pas_text pas_span;

/* memset, for a count that may be small. */
void pas_fill_some(char *to, uint8_t byte, uint64_t count);
void pas_fill_words(pas_at at, pas_span target, int64_t count, int64_t value, int64_t bytes);
/* These work on `count` numbers of `bytes` each. A search with a negative count has no end but its
 * variable's, and gives -1 for no match. Those for `text` stop at a null too. */
int64_t pas_compare_words(pas_at at, pas_span one, pas_span other, int64_t count, int64_t bytes);
int64_t pas_find_word(pas_at at, pas_span within, int64_t count, int64_t wanted, int64_t bytes);
int64_t pas_compare_text(pas_at at, pas_span one, pas_span other, int64_t count);
int64_t pas_find_in_text(pas_at at, pas_span within, int64_t count, int64_t wanted);
void pas_move_text(pas_at at, pas_span source, pas_span target, int64_t count);
/* fillchar with zero, for values that hold pointers. `base` is the object that they lie in. */
void pas_zero_values(pas_at at, pas_pointer base, pas_span target, int64_t count,
                     const pas_type *type);
PAS_FAULT void pas_fault_span(pas_at at, pas_span span, int64_t count);

/* For GetFPCHeapStatus: the bytes of live objects, now or at most. */
int64_t pas_heap_used(pas_at at, bool at_peak);

PAS_INLINE void pas_check_span(pas_at at, pas_span span, int64_t count) {
    if (PAS_RARELY(count > 0 && count > span.length)) {
        pas_fault_span(at, span, count);
    }
}

PAS_INLINE void pas_fill_bytes(pas_at at, pas_span target, int64_t count, int64_t byte) {
    if (count > 0) {
        pas_check_span(at, target, count);
        if (__builtin_constant_p(count)) {
            __builtin_memset((char *)target.at, (int)byte, pas_bulk_size((uint64_t)count));
        } else {
            pas_fill_some((char *)target.at, (uint8_t)byte, (uint64_t)count);
        }
        PAS_STORED(target.at, count);
    }
}

PAS_INLINE void pas_move(pas_at at, pas_span source, pas_span target, int64_t count) {
    if (count > 0) {
        pas_check_span(at, source, count);
        pas_check_span(at, target, count);
        __builtin_memmove((char *)target.at, source.at, pas_bulk_size((uint64_t)count));
        PAS_STORED(target.at, count);
    }
}

PAS_INLINE pas_span pas_open_span(const void *address) {
    return (pas_span){address, INT64_MAX};
}

PAS_INLINE pas_span pas_span_in(const void *address, const void *whole, int64_t bytes) {
    int64_t offset = (int64_t)((uintptr_t)address - (uintptr_t)whole);
    return (pas_span){address, offset < 0 || offset > bytes ? PAS_OUTSIDE : bytes - offset};
}

PAS_INLINE pas_pointer pas_raw(const void *address) {
    return (pas_pointer)address;
}

PAS_INLINE pas_pointer pas_pointer_plus(pas_pointer pointer, int64_t count, int64_t bytes) {
    return (pas_pointer)((uintptr_t)pointer + (uint64_t)count * (uint64_t)bytes);
}

#ifdef PAS_TAGS /* only in compiled programs */
/* To the first element, or nil. */
PAS_INLINE pas_pointer pas_items_or_nil(pas_pointer counted, int64_t item_bytes) {
    if (counted == NULL) {
        return NULL;
    }
    return PAS_TAGS ? pas_item_pointer(counted, pas_items(counted), item_bytes)
                    : pas_raw(pas_items(counted));
}

PAS_INLINE pas_pointer pas_characters(pas_pointer string, int64_t item_bytes) {
    if (string == NULL) {
        return PAS_TAGS ? pas_constant_pointer("\0", item_bytes) : pas_raw("\0");
    }
    return pas_items_or_nil(string, item_bytes);
}

PAS_INLINE pas_pointer pas_pointer_from(int64_t bits) {
    return PAS_TAGS ? pas_adopted_pointer(bits) : (pas_pointer)(uintptr_t)bits;
}

PAS_INLINE int64_t pas_pointer_bits(pas_pointer pointer) {
    return PAS_TAGS && pas_tag_of(pointer) != 0 ? pas_untagged_bits(pointer) : (int64_t)pointer;
}

PAS_INLINE int64_t pas_pointer_difference(pas_pointer left, pas_pointer right) {
    if (PAS_RARELY(PAS_TAGS && pas_tag_of(left) != pas_tag_of(right))) {
        return (int64_t)((uint64_t)pas_pointer_bits(left) - (uint64_t)pas_pointer_bits(right));
    }
    return (int64_t)((uintptr_t)left - (uintptr_t)right);
}

/* Negative, zero or positive, as `left` lies before, at or after `right`. */
PAS_INLINE int64_t pas_pointer_order(pas_pointer left, pas_pointer right) {
    if (PAS_USUALLY(((uintptr_t)left ^ (uintptr_t)right) >> PAS_TAG_SHIFT == 0)) {
        return (uintptr_t)left < (uintptr_t)right ? -1 : left != right;
    }
    uint64_t one = (uint64_t)pas_pointer_bits(left);
    uint64_t other = (uint64_t)pas_pointer_bits(right);
    return (one > other) - (one < other);
}

/* One address may have two tags: a live object's and a dangling pointer's, or none. */
PAS_INLINE bool pas_same_pointer(pas_pointer left, pas_pointer right) {
    return left == right || (PAS_RARELY(PAS_TAGS && pas_address(left) == pas_address(right)) &&
                             pas_pointer_difference(left, right) == 0);
}

PAS_INLINE pas_text pas_pointed_text(pas_pointer characters) {
    const char *start = characters != NULL ? pas_object(characters) : "";
    return (pas_text){start, (int64_t)__builtin_strlen(start)};
}
#endif

#endif

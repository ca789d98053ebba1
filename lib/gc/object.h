/* Objects, their types, and references to them.
 *
 *   low | header | fields ... | tail ... | high
 *       ^ cell   ^ object                        gc_inline.h draws the header */
#ifndef LIB_GC_OBJECT_H
#define LIB_GC_OBJECT_H

#include "lib/gc/base/bits.h"

#include <strata/gc.h>

enum {
    HEADER_FORWARDED = 1 << 0, /* the rest of the header is the address of the copy */
    HEADER_STAYS = 1 << 1,     /* pinned for this collection */
    HEADER_FINALIZE = 1 << 2,
    HEADER_REMEMBERED = 1 << 3,  /* generational: all its slots are, as one entry */
    HEADER_IN_TABLE = 1 << 3,    /* refcount: it has been added to a weak table */
    HEADER_POPULAR = 1 << 4,     /* generational: it is pinned, and entries for it are parked */
    HEADER_CANDIDATE = 1 << 4,   /* refcount: its count has fallen since the last search */
    HEADER_ON_TRIAL = 1 << 5,    /* refcount: not yet shown to be alive */
    HEADER_WEAKLY_HELD = 1 << 6, /* refcount: it is the key of some weak object */
    HEADER_SUBTRACTED = 1 << 7,  /* refcount: a weak object whose value does not count it */
    HEADER_NUMBER_SHIFT = 30,    /* to the count or the hash */
};

typedef enum gc_shape {
    SHAPE_BITMAP, /* `slots` names them all */
    SHAPE_VECTOR, /* and then comes a tail of plain slots */
    SHAPE_OTHER,
} gc_shape;

typedef struct gc_type {
    uint64_t slots;
    size_t bytes;         /* with the header, without the tail */
    size_t element_bytes; /* 0 if there is no tail */
    const strata_gc_description *description;
    uint8_t shape;
    uint8_t kind;         /* of its blocks */
    uint8_t cursor;       /* which of a set of cursors serves it, if it is small and has no tail */
    bool is_fixed;        /* never allocated in a bump space */
    bool is_watched;      /* weak, or it has a reclaim hook */
    bool has_loose_slots; /* a word that is a slot now may not be one later */
    bool is_common; /* small, SHAPE_BITMAP, no tail, and nobody watches, observes or checks it */
    bool is_inline; /* strata_gc_allocate cuts it from a run */
    uint8_t length_size;
    uint32_t length_offset;
    char padding[16]; /* to a size that a shift can index by */
} gc_type;

_Static_assert(sizeof(gc_type) == 64, "one cache line");

/* The fields of STRATA_GC_WEAK_TYPE. No visitor sees them. */
typedef struct gc_weak {
    strata_gc_word key;
    strata_gc_word value;
    struct gc_weak *next; /* refcount: the others with the same key */
    struct gc_weak *previous;
} gc_weak;

typedef struct gc_encoding {
    uintptr_t tag_mask;
    uintptr_t tag;
    uintptr_t other_tag; /* 0 if plain pointers are references, and else the same */
    uintptr_t address_mask;
} gc_encoding;

/* The address in a value that has a reference's tag, or NULL. It may lie outside the heap. */
GC_INLINE char *address_in(const gc_encoding *encoding, uintptr_t value) {
    uintptr_t tag = value & encoding->tag_mask;
    bool has_tag = GC_USUALLY(tag == encoding->tag) || tag == encoding->other_tag;
    return has_tag ? (char *)(value & encoding->address_mask) : NULL;
}

/* Tells in one comparison whether a value has a reference's tag and leads into a range. */
typedef struct gc_range_test {
    uintptr_t mask;
    uintptr_t first; /* the start of the range, as a reference */
    size_t words;
    char *start;
    bool takes_plain; /* pointers too, which costs a second comparison */
} gc_range_test;

GC_INLINE gc_range_test range_test(const gc_encoding *encoding, char *start, size_t bytes) {
    return (gc_range_test){encoding->tag_mask | encoding->address_mask,
                           (uintptr_t)start | encoding->tag, bytes / 8, start,
                           encoding->other_tag != encoding->tag};
}

/* The number of the word that the value refers to, which is below `words` only if it passes. A
 * wrong tag is a difference in the high bits, or in the three low ones, which rotate there. */
GC_INLINE size_t range_word(const gc_range_test *test, uintptr_t value) {
    uintptr_t offset = (value & test->mask) - test->first;
    size_t word = offset >> 3 | offset << 61;
    if (word >= test->words && GC_RARELY(test->takes_plain)) {
        offset = (value & test->mask) - (uintptr_t)test->start;
        word = offset >> 3 | offset << 61;
    }
    return word;
}

/* The object that the value refers to, or NULL if it does not pass. */
GC_INLINE char *range_object(const gc_range_test *test, uintptr_t value) {
    size_t word = range_word(test, value);
    if (word >= test->words) {
        return NULL;
    }
    char *object = test->start + word * sizeof value;
    if (object == NULL) {
        __builtin_unreachable();
    }
    return object;
}

/* The same value, tags and all, for an object that has moved. */
GC_INLINE uintptr_t redirected(const gc_encoding *encoding, uintptr_t value, const void *object) {
    return (value & ~encoding->address_mask) | (uintptr_t)object;
}

GC_INLINE strata_gc_word *header_of(const void *object) {
    return (strata_gc_word *)object - 1;
}

GC_INLINE char *cell_of(const void *object) {
    return (char *)header_of(object);
}

GC_INLINE char *object_in(const void *cell) {
    return (char *)cell + STRATA_GC_HEADER_BYTES;
}

GC_INLINE const gc_type *type_in(const gc_type *types, uintptr_t header) {
    return &types[header >> STRATA_GC_TYPE_SHIFT & STRATA_GC_TYPE_MASK];
}

GC_INLINE char *forwarded_to(uintptr_t header) {
    STRATA_ASSERT(header & HEADER_FORWARDED);
    return (char *)(header - HEADER_FORWARDED);
}

GC_INLINE size_t tail_length(const gc_type *type, const void *object) {
    const char *length = (const char *)object + type->length_offset;
    if (GC_USUALLY(type->length_size == 8)) {
        return *(const strata_gc_word *)length;
    }
    if (type->length_size == 4) {
        return *(const uint32_t STRATA_MAY_ALIAS *)length;
    }
    return type->length_size == 2 ? *(const uint16_t STRATA_MAY_ALIAS *)length : (uint8_t)*length;
}

/* The object is new, and all zero. The machine is little-endian. */
GC_INLINE void set_tail_length(const gc_type *type, void *object, size_t length) {
    size_t offset = type->length_offset;
    ((strata_gc_word *)object)[offset / 8] = length << offset % 8 * 8;
}

GC_INLINE char *tail_of(const gc_type *type, const void *object) {
    return cell_of(object) + type->bytes;
}

/* With the header. */
GC_INLINE size_t object_bytes(const gc_type *type, const void *object) {
    if (GC_USUALLY(type->element_bytes == 0)) {
        return type->bytes;
    }
    return size_round_up(type->bytes + tail_length(type, object) * type->element_bytes, 8);
}

/* Copies an object of a few words faster than a call to memcpy would. `to` lies below `from`, or
 * clear of it. */
GC_INLINE void copy_cell(char *to, const char *from, size_t bytes) {
    typedef uintptr_t pair __attribute__((vector_size(16), aligned(8), may_alias));
    if (GC_RARELY(bytes > 256)) {
        __builtin_memmove(to, from, bytes);
        return;
    }
    pair last = *(const pair *)(from + bytes - sizeof(pair));
    size_t done = 0;
    do {
        *(pair *)(to + done) = *(const pair *)(from + done);
        done += sizeof(pair);
        __asm__("" : "+r"(done)); /* or the compiler turns the loop back into that call */
    } while (done + sizeof(pair) < bytes);
    *(pair *)(to + bytes - sizeof(pair)) = last;
}

/* A longer tail is scanned in pieces. */
enum { LONGEST_SIMPLE_TAIL = 512 };

GC_INLINE bool has_simple_slots(const gc_type *type, const void *object) {
    return GC_USUALLY(type->shape == SHAPE_BITMAP) ||
           (type->shape == SHAPE_VECTOR && tail_length(type, object) <= LONGEST_SIMPLE_TAIL);
}

GC_INLINE void each_bitmap_slot(uint64_t slots, void *object,
                                void (*each)(strata_gc_word *slot, void *context), void *context) {
    for (uint64_t left = slots; left != 0; left &= left - 1) {
        each((strata_gc_word *)object + lowest_bit(left), context);
    }
}

/* The fast way over an object that has_simple_slots. Returns the length of its tail of slots. */
GC_INLINE size_t each_simple_slot(const gc_type *type, void *object,
                                  void (*each)(strata_gc_word *slot, void *context),
                                  void *context) {
    size_t length = GC_RARELY(type->shape == SHAPE_VECTOR) ? tail_length(type, object) : 0;
    each_bitmap_slot(type->slots, object, each, context);
    for (size_t i = 0; i < length; i++) {
        each((strata_gc_word *)tail_of(type, object) + i, context);
    }
    return length;
}

#endif

/* The checks of a program that makes pointers of its own, with `@`, getmem, casts or arithmetic.
 *
 * An EXTENT is a run of bytes that a pointer may move within: a block of the heap, the elements of
 * a string or a dynamic array, a variable whose address is taken, or a string constant. Each has a
 * tag, which every pointer into it carries and arithmetic keeps. An access is good if a live extent
 * with the pointer's tag holds all of its bytes. So one test finds an overrun, a freed block and an
 * ended activation, even where something else now has the address.
 *
 * block_map.h and variable_table.h find an extent by an address in it. In front of them is a cache
 * of recent extents, by tag, which an extent leaves when it ends.
 *
 * A pointer that is made from an integer takes the tag of the extent at that address. With none it
 * has no tag, and is looked up at each use. */
#ifndef PASCAL_RUNTIME_HEAP_EXTENT_H
#define PASCAL_RUNTIME_HEAP_EXTENT_H

#include "pascal/runtime/heap/tag.h"
#include "pascal/runtime/values/counted.h"

enum {
    /* Blocks and variables each have a prime number of tags, for the reason in tag.h. */
    PAS_TAGS_OF_A_KIND = 32749,
    PAS_FIRST_VARIABLE_TAG = 1 << 15,
    /* Of storage that is good but in no extent, such as a temporary behind a var parameter. */
    PAS_TRUSTED_TAG = PAS_FIRST_VARIABLE_TAG + PAS_TAGS_OF_A_KIND,
    PAS_RECENT_EXTENTS = 4096,
};

typedef enum pas_extent_kind {
    PAS_NO_EXTENT,
    PAS_BLOCK,         /* from new or getmem */
    PAS_GROWING_BLOCK, /* from reallocmem, with spare capacity */
    PAS_STRING_ITEMS,
    PAS_ARRAY_ITEMS,
    PAS_VARIABLE,
    PAS_CONSTANT,
    PAS_ELSEWHERE, /* trusted, or the C library's */
} pas_extent_kind;

/* What lies before each block's object. For a string or an array, `bytes` is an element's. */
typedef struct __attribute__((may_alias)) pas_block {
    uint64_t kind : 3;
    uint64_t was_cached : 1; /* in pas_recent, which few blocks ever are */
    uint64_t bytes : 60;
    pas_header header;
} pas_block;

/* A variable's extent. It is on the clean-up list, so that a goto ends it too. */
typedef struct pas_variable {
    strata_cleanup entry;
    struct pas_variable *next;
    pas_pointer start;
    uint64_t bytes;
    uint32_t site; /* of its name */
    pas_extent_kind kind;
} pas_variable;

typedef struct pas_recent_extent {
    uintptr_t start; /* with its tag */
    uint64_t bytes;
} pas_recent_extent;

/* Those that may be read, and those that may be written, which no constant is among. */
extern pas_recent_extent pas_recent[2][PAS_RECENT_EXTENTS];

/* These give the variable's tag. A lasting one never ends. */
uintptr_t pas_enter_variable(pas_at at, pas_variable *entry, const void *address, int64_t bytes);
uintptr_t pas_lasting_variable(pas_at at, const void *address, int64_t bytes);
void pas_leave_variable(pas_variable *entry);

/* The tag for an address that came with none, as a var parameter's does. */
uintptr_t pas_tag_at(const void *address);
pas_pointer pas_constant_pointer(const void *address, int64_t bytes);
/* To a place among the elements of a string or a dynamic array, which may be nil. */
pas_pointer pas_item_pointer(pas_pointer counted, const void *place, int64_t item_bytes);

/* Casts between pointers and integers. An integer never shows a tag, and any comes back whole. */
int64_t pas_untagged_bits(pas_pointer pointer);
pas_pointer pas_adopted_pointer(int64_t bits);

/* What pas_bytes_left gives for a place that is in no extent. */
enum { PAS_OUTSIDE = -1, PAS_BEHIND_NIL = -2 };

/* The slow path of pas_bytes_left, in block.h. */
int64_t pas_find_bytes_left(pas_at at, pas_pointer pointer, const void *place);
/* Faults unless the extent holds a null from `place` on, or `most` characters. */
void pas_check_characters(pas_at at, pas_pointer pointer, const void *place, int64_t most);
/* Faults unless the pointer is nil, or the place lies in its extent or at the end. */
void pas_check_extent(pas_at at, pas_pointer pointer, const void *place);

/* A slow path that returns. A C compiler saves registers around it, and not around the fast one. */
#ifdef PAS_TAGS
#define PAS_SLOW_PATH __attribute__((cold))
#else /* the run time itself still optimises it for speed */
#define PAS_SLOW_PATH
#endif

/* That of pas_check_reach. */
PAS_SLOW_PATH void pas_find_reach(pas_at at, pas_pointer pointer, uint64_t offset, uint64_t bytes,
                                  bool writes);

/* The header of the block that a pointer leads into, or null. */
pas_header *pas_header_behind(pas_pointer pointer);

PAS_INLINE bool pas_has_block_tag(pas_pointer pointer) {
    return (intptr_t)pointer >= (intptr_t)1 << PAS_TAG_SHIFT;
}

PAS_INLINE pas_block *pas_block_of(pas_pointer start) {
    return (pas_block *)((uintptr_t)pas_address(start) - sizeof(pas_block));
}

PAS_INLINE uint64_t pas_distance(pas_pointer pointer, const void *place) {
    return (uintptr_t)place - (uintptr_t)pas_address(pointer);
}

/* The pointer to a place that was reached through `pointer`. */
PAS_INLINE pas_pointer pas_moved_to(pas_pointer pointer, const void *place) {
    return (pas_pointer)((uintptr_t)pointer + pas_distance(pointer, place));
}

PAS_INLINE bool pas_lies_within(uint64_t offset, uint64_t bytes, uint64_t whole) {
    return offset < whole && offset + bytes <= whole;
}

PAS_INLINE const pas_recent_extent *pas_recent_for(pas_pointer pointer, bool writes) {
    return &pas_recent[writes][pas_tag_of(pointer) % PAS_RECENT_EXTENTS];
}

PAS_INLINE bool pas_is_recent(pas_pointer pointer, const void *place, int64_t bytes, bool writes) {
    const pas_recent_extent *recent = pas_recent_for(pointer, writes);
    uint64_t offset = (uintptr_t)pas_moved_to(pointer, place) - recent->start;
    return pas_lies_within(offset, (uint64_t)bytes, recent->bytes);
}

/* Before the use of `bytes` at `place`, which was reached through `pointer`. */
PAS_INLINE void pas_check_reach(pas_at at, pas_pointer pointer, const void *place, int64_t bytes,
                                bool writes) {
    if (PAS_RARELY(!pas_is_recent(pointer, place, bytes, writes))) {
        pas_find_reach(at, pointer, pas_distance(pointer, place), (uint64_t)bytes, writes);
    }
}

/* Brings the extent that a place lies in into the cache, if the pointer has that extent's tag. */
PAS_SLOW_PATH void pas_look_up(pas_pointer pointer, uint64_t offset);

/* Whether pas_check_reach would surely pass both places, and all between them. */
PAS_INLINE bool pas_holds_places(pas_pointer pointer, const void *first, const void *last,
                                 int64_t bytes, bool writes) {
    if (PAS_RARELY(!pas_is_recent(pointer, first, bytes, writes))) {
        pas_look_up(pointer, pas_distance(pointer, first));
    }
    return pointer != NULL && pas_is_recent(pointer, first, bytes, writes) &&
           pas_is_recent(pointer, last, bytes, writes);
}

/* The places where an access of one size may start, for a loop: see ir/loop_extents.c. */
typedef struct pas_extent_window {
    uintptr_t start; /* with its tag */
    uint64_t places;
} pas_extent_window;

/* Any pointer will do, since each entry of the cache is a live extent or is empty. */
PAS_INLINE void pas_open_window(pas_extent_window *window, pas_pointer pointer, int64_t bytes,
                                bool writes) {
    const pas_recent_extent *recent = pas_recent_for(pointer, writes);
    window->start = recent->start;
    window->places = recent->bytes >= (uint64_t)bytes ? recent->bytes - (uint64_t)bytes + 1 : 0;
}

PAS_INLINE void pas_check_window(pas_at at, pas_extent_window *window, pas_pointer pointer,
                                 const void *place, int64_t bytes, bool writes) {
    if (PAS_RARELY((uintptr_t)pas_moved_to(pointer, place) - window->start >= window->places)) {
        pas_check_reach(at, pointer, place, bytes, writes);
        pas_open_window(window, pointer, bytes, writes);
    }
}

/* Before the use of a pchar's characters. Nil has none. */
PAS_INLINE void pas_check_pchar(pas_at at, pas_pointer characters) {
    if (characters != NULL) {
        pas_check_characters(at, characters, pas_address(characters), INT64_MAX);
    }
}

PAS_INLINE bool pas_starts_block(pas_pointer pointer) {
    uint32_t check = 0;
    if (PAS_RARELY(!pas_has_block_tag(pointer))) {
        return false;
    }
    /* A pointer into a block's middle may have any alignment. */
    __builtin_memcpy(&check, (char *)pas_address(pointer) - sizeof check, sizeof check);
    return check == pas_check_word(pointer);
}

/* For a field, whose offset is a constant, this is one comparison of the size. pas_lies_within
 * makes two, which cost a walk of a tree a fifth more time. */
PAS_INLINE bool pas_block_holds(pas_pointer pointer, uint64_t offset, uint64_t bytes) {
    return PAS_USUALLY(pas_starts_block(pointer)) && offset >> PAS_TAG_SHIFT == 0 &&
           PAS_USUALLY(offset + (bytes > 0 ? bytes : 1) <= pas_block_of(pointer)->bytes);
}

/* pas_check_reach for a record on an explicit heap. The nodes of a list are too many for the cache,
 * but each pointer leads to a block's start, where the header answers. */
PAS_INLINE void pas_check_node(pas_at at, pas_pointer pointer, const void *place, int64_t bytes,
                               bool writes) {
    if (!pas_block_holds(pointer, pas_distance(pointer, place), (uint64_t)bytes)) {
        pas_check_reach(at, pointer, place, bytes, writes);
    }
}

/* Whether pas_check_node would surely pass each place in the first `bytes` behind the pointer. */
PAS_INLINE bool pas_holds_node(pas_pointer pointer, int64_t bytes, bool writes) {
    return pas_block_holds(pointer, 0, (uint64_t)bytes) ||
           pas_is_recent(pointer, pas_address(pointer), bytes, writes);
}

/* pas_check_node, out of line. */
PAS_SLOW_PATH void pas_check_node_alone(pas_at at, pas_pointer pointer, uint64_t offset,
                                        int64_t bytes, bool writes);

PAS_INLINE void pas_check_part(pas_at at, bool holds_whole, pas_pointer pointer, const void *place,
                               int64_t bytes, bool writes) {
    if (PAS_RARELY(!holds_whole)) {
        pas_check_node_alone(at, pointer, pas_distance(pointer, place), bytes, writes);
    }
}

#endif

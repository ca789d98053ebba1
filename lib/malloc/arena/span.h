/* A span is a run of slices. Its descriptor lies apart from it, where no overrun reaches. */
#ifndef LIB_MALLOC_ARENA_SPAN_H
#define LIB_MALLOC_ARENA_SPAN_H

#include "lib/malloc/units.h"

#include <stdatomic.h>

struct strata_pages;
struct survivors;

typedef enum {
    SPAN_FREE,    /* in the arena */
    SPAN_SPARE,   /* unused, but held by a heap */
    SPAN_PAGE,    /* cut into blocks of one size class */
    SPAN_LARGE,   /* one block */
    SPAN_MAPPING, /* one block, outside the arena */
} span_kind;

enum { SPAN_ALIGNMENT = 128 };

typedef struct span {
    /* What releasing a block reads comes first, in one cache line. */
    _Alignas(SPAN_ALIGNMENT) char *start;
    _Atomic(struct strata_pages *) owner; /* NULL for a large block of no first-class heap */
    strata_free_block *free;              /* blocks that the owner has released */
    _Atomic uint64_t remote;              /* blocks that others have released: see page.h */
    _Atomic uint32_t used;                /* carved blocks that are not on `free` */
    _Atomic uint32_t regroup_at;          /* with this few live blocks it changes group */
    uint32_t block_size;
    uint32_t capacity;
    uint32_t carved; /* the blocks past these have never been touched */
    uint8_t size_class;
    uint8_t group;
    uint8_t kind;
    bool first_class;        /* whether its owner is */
    bool guarded;            /* even its owner takes the lock to use `free`: see holes.h */
    bool sampled;            /* its blocks may be in the heap profile: see sampling.h */
    _Atomic uint16_t vacant; /* used blocks that are free and on no list: see holes.h */
    uint16_t blocked;        /* used blocks that survivors lie in: see recut.h */
    uint16_t punched_at;     /* 1 more than its live blocks when it was last punched, or 0 */

    size_t size;
    struct span *previous;
    struct span *next;
    struct span *next_noticed;
    size_t resident;        /* free: the bytes that may be resident; taken: how far those reached */
    _Atomic uint64_t holes; /* see holes.h */
    struct span *former;    /* what a recut page was before */
    struct survivors *survivors; /* of a former page */
} span;

_Static_assert(sizeof(span) == SPAN_ALIGNMENT, "a descriptor is two cache lines");

static inline char *span_end(const span *which) {
    return which->start + which->size;
}

static inline struct strata_pages *span_owner(const span *which) {
    return atomic_load_explicit(&which->owner, memory_order_relaxed);
}

static inline void span_set_owner(span *which, struct strata_pages *owner) {
    atomic_store_explicit(&which->owner, owner, memory_order_release);
}

static inline void span_list_push(span **list, span *item) {
    item->previous = NULL;
    item->next = *list;
    if (*list != NULL) {
        (*list)->previous = item;
    }
    *list = item;
}

static inline void span_list_remove(span **list, span *item) {
    if (item->previous != NULL) {
        item->previous->next = item->next;
    } else {
        *list = item->next;
    }
    if (item->next != NULL) {
        item->next->previous = item->previous;
    }
}

/* The pool of descriptors, which the arena's lock guards. After a successful reserve, `count` calls
 * of strata_span_create cannot fail. */
bool strata_span_reserve(size_t count);
span *strata_span_create(char *start, size_t size);
void strata_span_destroy(span *unused);

#endif

/* Growing arrays for the collectors' own records. They lie in mappings of their own, so they can
 * grow while a stopped thread holds malloc's lock. If the system refuses, the program stops: a
 * collection cannot be left half done. All zero is an empty list. */
#ifndef LIB_GC_BASE_LIST_H
#define LIB_GC_BASE_LIST_H

#include "lib/gc/base/basics.h"

/* A zeroed array. */
void *strata_gc_array_new(size_t capacity, size_t item_bytes);

/* Takes an array that holds `capacity` items to the next capacity. */
void *strata_gc_array_grown(void *items, size_t capacity, size_t item_bytes);
void strata_gc_array_free(void *items, size_t capacity, size_t item_bytes);

static inline size_t array_next_capacity(size_t capacity) {
    return capacity == 0 ? 512 : 2 * capacity;
}

typedef struct gc_list {
    void **items;
    size_t count;
    size_t capacity;
} gc_list;

GC_INLINE void list_push(gc_list *list, void *item) {
    if (GC_RARELY(list->count == list->capacity)) {
        list->items = strata_gc_array_grown(list->items, list->capacity, sizeof item);
        list->capacity = array_next_capacity(list->capacity);
    }
    list->items[list->count++] = item;
}

/* Makes sure of the capacity for `count` more items. */
GC_INLINE void list_reserve(gc_list *list, size_t count) {
    while (GC_RARELY(list->capacity - list->count < count)) {
        list->items = strata_gc_array_grown(list->items, list->capacity, sizeof *list->items);
        list->capacity = array_next_capacity(list->capacity);
    }
}

GC_INLINE void *list_pop(gc_list *list) {
    STRATA_ASSERT(list->count > 0);
    return list->items[--list->count];
}

void strata_gc_list_free(gc_list *list);

/* Empties the list, and gives back its memory if that is much. */
void strata_gc_list_reset(gc_list *list);

/* Moves all of `from` to the end of `to`. */
void strata_gc_list_take_all(gc_list *to, gc_list *from);

/* Puts the items in address order and drops repeats. May call malloc. */
void strata_gc_list_sort(gc_list *list);

/* Sets aside the memory that arrays fall back on. It comes before the first heap. */
bool strata_gc_hold_reserve(void);

#endif

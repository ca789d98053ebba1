/* Arrays that double as they fill. */
#ifndef LIB_LAYOUT_GROW_H
#define LIB_LAYOUT_GROW_H

#include <stdint.h>
#include <stdlib.h>

/* Returns `items`, moved if it had no room for one more than `count`. Null if memory runs out,
 * and then `items` is as it was. */
static inline void *strata_grow_array(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    size_t larger = count == 0 ? 16 : 2 * count;
    void *moved = larger <= SIZE_MAX / size ? realloc(items, larger * size) : NULL;
    if (moved != NULL) {
        *capacity = larger;
    }
    return moved;
}

#endif

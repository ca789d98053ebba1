/* Allocation. Nothing here needs the lock. */
#ifndef LIB_LIBGC_ALLOCATION_ALLOCATE_H
#define LIB_LIBGC_ALLOCATION_ALLOCATE_H

#include "lib/libgc/libgc.h"

void boehm_start_allocation(void);

/* The bytes that an object needs of its cell. With interior pointers that is one more than its
 * size, so that a pointer just past its end still points into the cell. */
size_t boehm_padded(size_t bytes, unsigned kind);

/* A cell of at least `bytes`, with no padding added; or NULL, without asking the client's hook. */
void *boehm_take_cell(size_t bytes, unsigned kind);

static inline size_t saturating_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

#endif

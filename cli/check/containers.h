/* stb_ds's arrays and tables, and the few operations on arrays that it lacks. */
#ifndef CLI_CHECK_CONTAINERS_H
#define CLI_CHECK_CONTAINERS_H

#define typeof __typeof__ /* stb_ds uses the GNU spelling */
#include <stb/stb_ds.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A plain array of zeros. It ends the command if there is no memory. */
void *zeroed_array(size_t count, size_t size);

#define SORT(array, compare) sort_items(array, arrlenu(array), sizeof *(array), compare)

static inline void sort_items(void *items, size_t count, size_t size,
                              int (*compare)(const void *, const void *)) {
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

static inline int compare_numbers(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static inline size_t mix_hash(size_t hash, size_t added) {
    hash = (hash ^ added) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The next two are for items whose first two fields are the start and the end of a range. */
int compare_ranges(const void *left, const void *right);

/* In an stb_ds array that is sorted by start, the item that holds the address, or NULL. */
#define RANGE_AT(array, address)                                                                   \
    ((typeof(array))find_range(array, arrlenu(array), sizeof *(array), address))

void *find_range(const void *items, size_t count, size_t size, uintptr_t address);

#endif

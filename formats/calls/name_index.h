/* A map from names to numbers. In a large call graph the time goes to cache misses in looking up
 * callees, so this map can look up many names at once, and their misses overlap. */
#ifndef FORMATS_CALLS_NAME_INDEX_H
#define FORMATS_CALLS_NAME_INDEX_H

#include <stddef.h>
#include <stdint.h>

enum { NO_SUCH_NAME = -1, NAME_BATCH = 64 };

typedef struct name_slot {
    const char *name; /* null if the slot is empty */
    uint32_t hash;
    int32_t number;
} name_slot;

/* Starts as {0}. It keeps the names that it is given, and copies none. */
typedef struct name_index {
    name_slot *slots; /* an stb_ds array: a power of two of them, never more than half full */
    size_t count;
} name_index;

void name_index_release(name_index *index);
void name_index_set(name_index *index, const char *name, ptrdiff_t number);
ptrdiff_t name_index_find(const name_index *index, const char *name);

/* Brings what a search for each name reads into the cache. `count` is at most NAME_BATCH. */
void name_index_prefetch(const name_index *index, const char *const *names, size_t count);

#endif

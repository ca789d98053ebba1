#include "formats/calls/name_index.h"

#include <stb/stb_ds.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

static uint32_t hash_of(const char *name) {
    return (uint32_t)XXH3_64bits(name, strlen(name));
}

/* The name's slot, or the empty one where it belongs. */
static name_slot *slot_of(name_slot *slots, const char *name, uint32_t hash) {
    size_t mask = arrlenu(slots) - 1;
    size_t place = hash & mask;
    while (slots[place].name != NULL &&
           (slots[place].hash != hash || strcmp(slots[place].name, name) != 0)) {
        place = (place + 1) & mask;
    }
    return &slots[place];
}

static void grow(name_index *index) {
    size_t capacity = index->slots == NULL ? FIRST_CAPACITY : 2 * arrlenu(index->slots);
    name_slot *slots = NULL;
    arrsetlen(slots, capacity);
    for (size_t place = 0; place < arrlenu(slots); place++) {
        slots[place].name = NULL;
    }
    for (size_t place = 0; place < arrlenu(index->slots); place++) {
        name_slot moved = index->slots[place];
        if (moved.name != NULL) {
            *slot_of(slots, moved.name, moved.hash) = moved;
        }
    }
    arrfree(index->slots);
    index->slots = slots;
}

void name_index_release(name_index *index) {
    arrfree(index->slots);
    index->count = 0;
}

void name_index_set(name_index *index, const char *name, ptrdiff_t number) {
    if (2 * index->count >= arrlenu(index->slots)) {
        grow(index);
    }
    uint32_t hash = hash_of(name);
    name_slot *slot = slot_of(index->slots, name, hash);
    index->count += slot->name == NULL;
    *slot = (name_slot){name, hash, (int32_t)number};
}

ptrdiff_t name_index_find(const name_index *index, const char *name) {
    if (index->slots == NULL) {
        return NO_SUCH_NAME;
    }
    const name_slot *slot = slot_of(index->slots, name, hash_of(name));
    return slot->name != NULL ? slot->number : NO_SUCH_NAME;
}

void name_index_prefetch(const name_index *index, const char *const *names, size_t count) {
    if (index->slots == NULL) {
        return;
    }
    size_t mask = arrlenu(index->slots) - 1;
    uint32_t hashes[NAME_BATCH];
    for (size_t each = 0; each < count; each++) {
        hashes[each] = hash_of(names[each]);
        __builtin_prefetch(&index->slots[hashes[each] & mask]);
    }
    for (size_t each = 0; each < count; each++) {
        size_t place = hashes[each] & mask;
        while (index->slots[place].name != NULL && index->slots[place].hash != hashes[each]) {
            place = (place + 1) & mask;
        }
        __builtin_prefetch(index->slots[place].name);
    }
}

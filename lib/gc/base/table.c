#include "lib/gc/base/table.h"

#include "lib/gc/base/list.h"

#include <string.h>

enum { LEAST_CAPACITY = 512 };

static size_t home_of(const gc_table *table, const void *key) {
    uint64_t mixed = (uintptr_t)key * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 32) & (table->capacity - 1);
}

/* The key's entry, or the empty one where it would go. */
static gc_entry *probe(const gc_table *table, const void *key) {
    size_t index = home_of(table, key);
    while (table->entries[index].key != NULL && table->entries[index].key != key) {
        index = (index + 1) & (table->capacity - 1);
    }
    return &table->entries[index];
}

static void resize(gc_table *table, size_t capacity) {
    gc_table resized = {.count = table->count, .capacity = capacity};
    resized.entries = strata_gc_array_new(capacity, sizeof(gc_entry));
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].key != NULL) {
            *probe(&resized, table->entries[i].key) = table->entries[i];
        }
    }
    strata_gc_table_free(table);
    *table = resized;
}

gc_entry *strata_gc_table_find(const gc_table *table, const void *key) {
    if (table->count == 0) {
        return NULL;
    }
    gc_entry *entry = probe(table, key);
    return entry->key != NULL ? entry : NULL;
}

gc_entry *strata_gc_table_enter(gc_table *table, void *key) {
    if (2 * table->count >= table->capacity) {
        resize(table, size_max(2 * table->capacity, LEAST_CAPACITY));
    }
    gc_entry *entry = probe(table, key);
    if (entry->key == NULL) {
        *entry = (gc_entry){.key = key};
        table->count++;
    }
    return entry;
}

/* Later entries of the same probe sequence close the gap, so none needs a tombstone. */
void strata_gc_table_remove(gc_table *table, gc_entry *entry) {
    size_t mask = table->capacity - 1;
    size_t gap = (size_t)(entry - table->entries);
    for (size_t i = (gap + 1) & mask; table->entries[i].key != NULL; i = (i + 1) & mask) {
        size_t distance_from_home = (i - home_of(table, table->entries[i].key)) & mask;
        if (distance_from_home >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap].key = NULL;
    table->count--;
    if (table->capacity > LEAST_CAPACITY && table->count < table->capacity / 16) {
        resize(table, table->capacity / 2);
    }
}

void strata_gc_table_free(gc_table *table) {
    strata_gc_array_free(table->entries, table->capacity, sizeof(gc_entry));
    *table = (gc_table){0};
}

void strata_gc_table_reset(gc_table *table) {
    size_t bytes = table->capacity * sizeof(gc_entry);
    if (bytes > 2 * GC_MIB || table->capacity > size_max(LEAST_CAPACITY, 16 * table->count)) {
        strata_gc_table_free(table);
    } else if (table->count > 0) {
        memset(table->entries, 0, bytes);
        table->count = 0;
    }
}

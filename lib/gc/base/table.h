/* A map from addresses to words, with open addressing. It gets its memory as a gc_list does. All
 * zero is an empty table. */
#ifndef LIB_GC_BASE_TABLE_H
#define LIB_GC_BASE_TABLE_H

#include "lib/gc/base/basics.h"

typedef struct gc_entry {
    void *key; /* NULL in an empty entry */
    uintptr_t value;
} gc_entry;

typedef struct gc_table {
    gc_entry *entries;
    size_t count;
    size_t capacity; /* a power of two, at least twice `count` */
} gc_table;

/* An entry stays where it is until the table next changes. */
gc_entry *strata_gc_table_find(const gc_table *table, const void *key);

/* The key's entry; a new one has the value 0. */
gc_entry *strata_gc_table_enter(gc_table *table, void *key);

void strata_gc_table_remove(gc_table *table, gc_entry *entry);
void strata_gc_table_free(gc_table *table);

/* Empties the table, and gives back its memory if that is much, or was hardly used. */
void strata_gc_table_reset(gc_table *table);

#endif

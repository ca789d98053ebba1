/* Text in aligned columns. */
#ifndef CLI_LAYOUT_TABLE_H
#define CLI_LAYOUT_TABLE_H

#include "formats/text_pool.h"

#include <stdint.h>
#include <stdio.h>

typedef struct text_table {
    text_pool *pool;
    const char *indent;
    const char *sides; /* '<' or '>' for each column: the side that its cells keep to */
    const char **cells;
} text_table;

/* Cells are added row by row. The text must last until the table is printed. */
void table_add(text_table *table, const char *text);
void table_add_number(text_table *table, uint64_t number);

/* Adds a cell for each part of "a|b|c". */
void table_add_headings(text_table *table, const char *headings);

/* Also empties the table. */
void table_print(text_table *table, FILE *out);

#endif

/* Text in aligned columns. Cells are added row by row. */
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include "support/buffer.h"

typedef struct text_table {
    const char *indent;
    const char *sides; /* '<' or '>' for each column: the side that its cells keep to */
    char *cells;       /* a buffer, with a null before each cell */
} text_table;

/* Returns the buffer to add the new cell's text to. */
char **table_open_cell(text_table *table);

void table_add(text_table *table, const char *text);
void table_add_number(text_table *table, uint64_t number);

/* Adds a cell for each part of "a|b|c". */
void table_add_headings(text_table *table, const char *headings);

/* Also empties the table. */
void table_print(text_table *table, FILE *out);

#endif

#include "cli/layout/table.h"

#include <inttypes.h>
#include <string.h>

/* A wider cell pushes its own row out of line, and no other. */
enum { WIDEST_COLUMN = 48, MOST_COLUMNS = 8, GUTTER = 2 };

void table_add(text_table *table, const char *text) {
    arrput(table->cells, text);
}

void table_add_number(text_table *table, uint64_t number) {
    table_add(table, pool_format(table->pool, "%" PRIu64, number));
}

void table_add_headings(text_table *table, const char *headings) {
    for (size_t column = 0; table->sides[column] != '\0'; column++) {
        size_t length = strcspn(headings, "|");
        table_add(table, pool_copy_part(table->pool, headings, length));
        headings += length + (headings[length] != '\0');
    }
}

/* In characters of UTF-8. */
static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text != '\0'; text++) {
        width += (*text & 0xC0) != 0x80;
    }
    return width;
}

/* Blanks are put off until text follows them, so that no line ends in any. */
static void print_row(const text_table *table, const char **row, const size_t *widths, FILE *out) {
    size_t blanks = strlen(table->indent);
    for (size_t column = 0; table->sides[column] != '\0'; column++) {
        size_t width = width_of(row[column]);
        size_t spare = widths[column] > width ? widths[column] - width : 0;
        blanks += table->sides[column] == '>' ? spare : 0;
        for (; width > 0 && blanks > 0; blanks--) {
            putc_unlocked(' ', out);
        }
        fputs(row[column], out);
        blanks += GUTTER + (table->sides[column] == '<' ? spare : 0);
    }
    putc('\n', out);
}

void table_print(text_table *table, FILE *out) {
    size_t columns = strlen(table->sides);
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t index = 0; index < arrlenu(table->cells); index++) {
        size_t width = width_of(table->cells[index]);
        if (width > widths[index % columns] && width <= WIDEST_COLUMN) {
            widths[index % columns] = width;
        }
    }
    for (size_t index = 0; index < arrlenu(table->cells); index += columns) {
        print_row(table, table->cells + index, widths, out);
    }
    arrfree(table->cells);
}

#include "support/table.h"

#include "support/encoding.h"

/* A wider cell pushes its own row out of line, and no other. */
enum { WIDEST_COLUMN = 48, MOST_COLUMNS = 8, GUTTER = 2 };

typedef struct cell {
    const char *text;
    size_t length;
    size_t width; /* on a terminal */
} cell;

char **table_open_cell(text_table *table) {
    arrput(table->cells, '\0');
    return &table->cells;
}

void table_add(text_table *table, const char *text) {
    buffer_add(table_open_cell(table), text);
}

void table_add_number(text_table *table, uint64_t number) {
    buffer_add_number(table_open_cell(table), number);
}

void table_add_headings(text_table *table, const char *headings) {
    for (size_t column = 0; table->sides[column] != '\0'; column++) {
        size_t length = strcspn(headings, "|");
        buffer_add_part(table_open_cell(table), headings, length);
        headings += length + (headings[length] != '\0');
    }
}

static cell take_cell(const char **next) {
    cell taken = {*next + 1, strlen(*next + 1), 0};
    taken.width = terminal_width(taken.text, taken.length);
    *next = taken.text + taken.length;
    return taken;
}

/* Blanks are put off until text follows them, so that no line ends in any. */
static void add_row(const text_table *table, const char **next, const size_t *widths, char **text) {
    size_t blanks = strlen(table->indent);
    for (size_t column = 0; table->sides[column] != '\0'; column++) {
        cell each = take_cell(next);
        size_t spare = widths[column] > each.width ? widths[column] - each.width : 0;
        blanks += table->sides[column] == '>' ? spare : 0;
        if (each.length > 0) {
            char *added = arraddnptr(*text, blanks + each.length);
            memset(added, ' ', blanks);
            memcpy(added + blanks, each.text, each.length);
            blanks = 0;
        }
        blanks += GUTTER + (table->sides[column] == '<' ? spare : 0);
    }
    arrput(*text, '\n');
}

void table_print(text_table *table, FILE *out) {
    arrput(table->cells, '\0');
    const char *end = &arrlast(table->cells);
    size_t widths[MOST_COLUMNS] = {0};
    for (const char *next = table->cells; next < end;) {
        for (size_t column = 0; table->sides[column] != '\0'; column++) {
            size_t width = take_cell(&next).width;
            if (width > widths[column] && width <= WIDEST_COLUMN) {
                widths[column] = width;
            }
        }
    }
    char *text = NULL;
    for (const char *next = table->cells; next < end;) {
        add_row(table, &next, widths, &text);
        buffer_drain(&text, out);
    }
    buffer_finish(&text, out);
    arrfree(table->cells);
}

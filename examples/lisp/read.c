/* Turns text into a tree of literals, names and lists. */
#include "code.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TOKEN = 4095 };

typedef struct {
    FILE *input;
    size_t *line;
} reader;

node *new_node(node_kind kind) {
    node *made = allocate_static(sizeof *made);
    made->kind = kind;
    made->line = current_line;
    return made;
}

node *new_literal(value any) {
    node *made = new_node(LITERAL);
    made->literal = or_out_of_memory(strata_gc_new_handle(control.mutator, any));
    return made;
}

static int peek(reader *source) {
    return ungetc(getc(source->input), source->input);
}

static int take(reader *source) {
    int character = getc(source->input);
    *source->line += character == '\n';
    current_line = *source->line;
    return character;
}

/* Returns the first character that is neither blank nor in a comment, and leaves it unread. */
static int skip_blanks(reader *source) {
    for (bool in_comment = false;; take(source)) {
        int character = peek(source);
        in_comment = character == ';' || (in_comment && character != '\n');
        if (character == EOF || !(in_comment || isspace(character))) {
            current_line = *source->line;
            return character;
        }
    }
}

static void append(char *token, size_t *length, int character) {
    if (*length == LONGEST_TOKEN) {
        fail("a name or string has more than %d bytes", LONGEST_TOKEN);
    }
    token[(*length)++] = (char)character;
    token[*length] = '\0';
}

/* escape = "\n" | "\t" | "\\" | '\"' . */
static int read_escape(reader *source) {
    int character = take(source);
    if (character == 'n' || character == 't') {
        return character == 'n' ? '\n' : '\t';
    }
    if (character != '\\' && character != '"') {
        fail("unknown escape in a string");
    }
    return character;
}

/* string = '"' { character | escape } '"' . */
static node *read_string(reader *source) {
    static char token[LONGEST_TOKEN + 1];
    size_t length = 0;
    take(source);
    while (peek(source) != '"') {
        if (peek(source) == EOF || peek(source) == '\n') {
            fail("a string is not closed on its line");
        }
        int character = take(source);
        append(token, &length, character == '\\' ? read_escape(source) : character);
    }
    take(source);
    node *made = new_literal(NULL);
    memcpy(new_string(length, made->literal)->text, token, length);
    return made;
}

static node *new_name(const char *name) {
    node *made = new_node(NAME);
    made->name = intern(name);
    return made;
}

static node *atom_from(const char *token) {
    if (strcmp(token, "#t") == 0 || strcmp(token, "#f") == 0) {
        return new_literal(from_boolean(token[1] == 't'));
    }
    if (!isdigit((unsigned char)token[token[0] == '-' || token[0] == '+'])) {
        return new_name(token);
    }
    char *end = NULL;
    long long number = strtoll(token, &end, 10);
    if (*end != '\0' || number < SMALLEST_INTEGER || number > LARGEST_INTEGER) {
        fail("%s is not an integer of 63 bits", token);
    }
    return new_literal(from_integer(number));
}

static bool ends_atom(int character) {
    return character == EOF || isspace(character) ||
           (character != '\0' && strchr("()'\";", character) != NULL);
}

/* atom = integer | "#t" | "#f" | name . */
static node *read_atom(reader *source) {
    static char token[LONGEST_TOKEN + 1];
    size_t length = 0;
    do {
        int character = take(source);
        if (iscntrl(character) || character == ')') {
            fail(character == ')' ? "unexpected )" : "unexpected control character");
        }
        append(token, &length, tolower(character));
    } while (!ends_atom(peek(source)));
    return atom_from(token);
}

static node *read_datum(reader *source);

/* list = "(" { datum } ")" . */
static node *read_list(reader *source) {
    node *list = new_node(LIST);
    take(source);
    for (node **link = &list->first; skip_blanks(source) != ')'; link = &(*link)->next) {
        if (peek(source) == EOF) {
            current_line = list->line;
            fail("this list is not closed");
        }
        *link = read_datum(source);
        list->count++;
    }
    take(source);
    return list;
}

/* quotation = "'" datum . */
static node *read_quotation(reader *source) {
    node *list = new_node(LIST);
    take(source);
    list->first = new_name("quote");
    list->first->next = read_datum(source);
    list->count = 2;
    return list;
}

/* datum = list | quotation | string | atom . */
static node *read_datum(reader *source) {
    check_stack();
    switch (skip_blanks(source)) {
    case EOF:
        fail("nothing follows the quote");
    case '(':
        return read_list(source);
    case '\'':
        return read_quotation(source);
    case '"':
        return read_string(source);
    default:
        return read_atom(source);
    }
}

static void skip_byte_order_mark(reader *source) {
    for (const char *mark = "\xef\xbb\xbf"; *mark != '\0' && peek(source) == (unsigned char)*mark;
         mark++) {
        take(source);
    }
}

node *read_form(FILE *input, size_t *line) {
    reader source = {input, line};
    if (*line == 0) {
        *line = 1;
        skip_byte_order_mark(&source);
    }
    return skip_blanks(&source) == EOF ? NULL : read_datum(&source);
}

/* The tokens of ISO 7185, and the scanner that finds them. */
#ifndef PASCAL_SYNTAX_TOKEN_H
#define PASCAL_SYNTAX_TOKEN_H

#include "pascal/base/unit.h"

// clang-format off
typedef enum token_kind {
    TOKEN_IDENTIFIER, TOKEN_INTEGER, TOKEN_REAL, TOKEN_STRING, TOKEN_END_OF_FILE,

    TOKEN_PLUS, TOKEN_MINUS, TOKEN_STAR, TOKEN_SLASH, TOKEN_EQUAL, TOKEN_NOT_EQUAL, TOKEN_LESS,
    TOKEN_LESS_EQUAL, TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_OPEN_BRACKET, TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN, TOKEN_CLOSE, TOKEN_DOT, TOKEN_RANGE, TOKEN_COMMA, TOKEN_COLON, TOKEN_SEMICOLON,
    TOKEN_ARROW, TOKEN_ASSIGN,

    TOKEN_AND, TOKEN_ARRAY, TOKEN_BEGIN, TOKEN_CASE, TOKEN_CONST, TOKEN_DIV, TOKEN_DO, TOKEN_DOWNTO,
    TOKEN_ELSE, TOKEN_END, TOKEN_FILE, TOKEN_FOR, TOKEN_FUNCTION, TOKEN_GOTO, TOKEN_IF, TOKEN_IN,
    TOKEN_LABEL, TOKEN_MOD, TOKEN_NIL, TOKEN_NOT, TOKEN_OF, TOKEN_OR, TOKEN_PACKED, TOKEN_PROCEDURE,
    TOKEN_PROGRAM, TOKEN_RECORD, TOKEN_REPEAT, TOKEN_SET, TOKEN_THEN, TOKEN_TO, TOKEN_TYPE,
    TOKEN_UNTIL, TOKEN_VAR, TOKEN_WHILE, TOKEN_WITH,

    TOKEN_KINDS,
    TOKEN_FIRST_WORD = TOKEN_AND,
} token_kind;
// clang-format on

/* One per distinct identifier, whatever its letter case. */
typedef struct name {
    const char *text;       /* in lower case */
    token_kind kind;        /* TOKEN_IDENTIFIER, or the reserved word that it spells */
    struct symbol *meaning; /* check/ keeps the innermost declaration here */
    bool is_spawned;        /* it follows `spawn` somewhere */
    int dynamic_number;     /* check/: from 1, if dynamic scope ever looks for it */
} name;

typedef struct name_entry {
    char *key;
    name *value;
} name_entry;

typedef struct token {
    token_kind kind;
    span where;
    name *name;
    int64_t integer;
    double real;
    const char *string; /* without its quotes; may hold nulls */
    uint32_t length;
} token;

typedef struct scanner {
    unit *job;
    const char *text;
    uint32_t at;
    bool stopped; /* gives TOKEN_END_OF_FILE from now on */
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_OTHER } encoding;
    char *scratch;
} scanner;

void scanner_open(scanner *scan, unit *job);
void scanner_close(scanner *scan);
token scanner_next(scanner *scan);

/* Moves past blanks and comments. */
void scanner_skip_space(scanner *scan);

/* The one name for a text in lower case. */
name *intern(unit *job, const char *text);

const char *token_spelling(token_kind kind);

#endif

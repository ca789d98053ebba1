#include "pascal/syntax/token.h"

#include "pascal/base/limits.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
static const char *const spellings[TOKEN_KINDS] = {
    "a name", "a number", "a number", "a string", "the end of the file",

    "+", "-", "*", "/", "=", "<>", "<", "<=", ">", ">=", "[", "]", "(", ")", ".", "..", ",", ":",
    ";", "^", ":=",

    "and", "array", "begin", "case", "const", "div", "do", "downto", "else", "end", "file", "for",
    "function", "goto", "if", "in", "label", "mod", "nil", "not", "of", "or", "packed", "procedure",
    "program", "record", "repeat", "set", "then", "to", "type", "until", "var", "while", "with",
};

/* Each symbol stands before any that is a prefix of it. */
static const struct {
    char text[3];
    token_kind kind;
} symbols[] = {
    {";", TOKEN_SEMICOLON}, {",", TOKEN_COMMA}, {":=", TOKEN_ASSIGN}, {":", TOKEN_COLON},
    {"(.", TOKEN_OPEN_BRACKET}, {"(", TOKEN_OPEN}, {")", TOKEN_CLOSE}, {"[", TOKEN_OPEN_BRACKET},
    {"]", TOKEN_CLOSE_BRACKET}, {".)", TOKEN_CLOSE_BRACKET}, {"..", TOKEN_RANGE}, {".", TOKEN_DOT},
    {"+", TOKEN_PLUS}, {"-", TOKEN_MINUS}, {"*", TOKEN_STAR}, {"/", TOKEN_SLASH},
    {"=", TOKEN_EQUAL}, {"<>", TOKEN_NOT_EQUAL}, {"<=", TOKEN_LESS_EQUAL}, {"<", TOKEN_LESS},
    {">=", TOKEN_GREATER_EQUAL}, {">", TOKEN_GREATER}, {"^", TOKEN_ARROW}, {"@", TOKEN_ARROW},
};

/* What people bring from other languages, and the token that they mean. */
static const struct {
    char text[3];
    token_kind meant;
} foreign_symbols[] = {
    {"==", TOKEN_EQUAL}, {"!=", TOKEN_NOT_EQUAL}, {"&&", TOKEN_AND}, {"&", TOKEN_AND},
    {"||", TOKEN_OR}, {"|", TOKEN_OR}, {"!", TOKEN_NOT}, {"%", TOKEN_MOD},
};
// clang-format on

const char *token_spelling(token_kind kind) {
    return spellings[kind];
}

name *intern(unit *job, const char *text) {
    name *found = shget(job->names, text);
    if (found == NULL) {
        char *key = arena_copy(&job->memory, text, strlen(text));
        found = NEW(&job->memory, name);
        found->text = key;
        shput(job->names, key, found);
    }
    return found;
}

void scanner_open(scanner *scan, unit *job) {
    *scan = (scanner){.job = job, .text = job->source->text};
    for (token_kind kind = TOKEN_FIRST_WORD; kind < TOKEN_KINDS; kind++) {
        intern(job, spellings[kind])->kind = kind;
    }
}

void scanner_close(scanner *scan) {
    arrfree(scan->scratch);
}

static unsigned char peek(const scanner *scan, uint32_t ahead) {
    return (unsigned char)scan->text[scan->at + ahead];
}

static span since(const scanner *scan, const token *started) {
    return (span){started->where.start, scan->at};
}

static void keep(scanner *scan, uint32_t index, char byte) {
    arrsetlen(scan->scratch, index + 1);
    scan->scratch[index] = byte;
}

/* identifier = letter { letter | digit } . */
static void scan_word(scanner *scan, token *word) {
    uint32_t length = 0;
    while (isalnum(peek(scan, 0)) || peek(scan, 0) == '_') {
        keep(scan, length++, (char)tolower(peek(scan, 0)));
        scan->at++;
    }
    keep(scan, length, '\0');
    word->name = intern(scan->job, scan->scratch);
    word->kind = word->name->kind;
    if (scan->job->options->strict && strchr(word->name->text, '_') != NULL) {
        report(scan->job, since(scan, word), "ISO 7185 allows no '_' in a name");
    }
}

static void skip_digits(scanner *scan) {
    while (isdigit(peek(scan, 0))) {
        scan->at++;
    }
}

/* unsigned-number = digits [ "." digits ] [ "e" [ sign ] digits ] . */
static void scan_number(scanner *scan, token *number) {
    number->kind = TOKEN_INTEGER;
    skip_digits(scan);
    if (peek(scan, 0) == '.' && isdigit(peek(scan, 1))) {
        number->kind = TOKEN_REAL;
        scan->at++;
        skip_digits(scan);
    }
    if (tolower(peek(scan, 0)) == 'e') {
        uint32_t digit = peek(scan, 1) == '+' || peek(scan, 1) == '-' ? 2 : 1;
        if (isdigit(peek(scan, digit))) {
            number->kind = TOKEN_REAL;
            scan->at += digit;
            skip_digits(scan);
        }
    }

    span where = since(scan, number);
    const char *text =
        arena_copy(&scan->job->memory, scan->text + where.start, where.end - where.start);
    errno = 0;
    if (number->kind == TOKEN_REAL) {
        number->real = strtod(text, NULL);
    } else {
        number->integer = strtoll(text, NULL, 10);
    }
    if (isinf(number->real)) {
        report(scan->job, where, "this number is too large for a real");
    } else if (number->kind == TOKEN_INTEGER && errno != 0) {
        report(scan->job, where, "this number is larger than maxint, 9223372036854775807");
    } else if (scan->job->options->strict && isalpha(peek(scan, 0))) {
        report(scan->job, where, "ISO 7185 needs a space between a number and the next word");
    }
}

/* character-string = "'" string-element { string-element } "'" . */
static void scan_string(scanner *scan, token *string) {
    unsigned char quote = peek(scan, 0);
    uint32_t length = 0;
    bool closed = false;
    scan->at++;
    while (!closed && scan->at < scan->job->source->length && peek(scan, 0) != '\n') {
        closed = peek(scan, 0) == quote && peek(scan, 1) != quote;
        if (!closed) {
            keep(scan, length++, scan->text[scan->at]);
        }
        scan->at += !closed && peek(scan, 0) == quote ? 2 : 1;
    }
    keep(scan, length, '\0');
    string->kind = TOKEN_STRING;
    string->string = arena_copy(&scan->job->memory, scan->scratch, length);
    string->length = length;

    if (quote == '"') {
        report(scan->job, since(scan, string), "a string goes in single quotes, as in 'text'");
    } else if (!closed) {
        report(scan->job, since(scan, string), "this string has no closing quote on its line");
        scan->job->syntax_is_whole = false;
    } else if (length == 0 && scan->job->options->strict) {
        report(scan->job, since(scan, string), "ISO 7185 allows no empty string");
    }
}

static bool take(scanner *scan, const char text[3]) {
    if (scan->text[scan->at] != text[0] ||
        (text[1] != '\0' && peek(scan, 1) != (unsigned char)text[1])) {
        return false;
    }
    scan->at += text[1] != '\0' ? 2 : 1;
    return true;
}

static bool scan_symbol(scanner *scan, token *symbol) {
    for (size_t i = 0; i < sizeof foreign_symbols / sizeof *foreign_symbols; i++) {
        if (take(scan, foreign_symbols[i].text)) {
            symbol->kind = foreign_symbols[i].meant;
            report(scan->job, since(scan, symbol), "Pascal has no '%s'; did you mean '%s'?",
                   foreign_symbols[i].text, spellings[symbol->kind]);
            return true;
        }
    }
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        if (take(scan, symbols[i].text)) {
            symbol->kind = symbols[i].kind;
            return true;
        }
    }
    return false;
}

static void skip_stray(scanner *scan, const token *stray) {
    unsigned char first = peek(scan, 0);
    do {
        scan->at++;
    } while (first >= 0x80 && peek(scan, 0) >= 0x80);

    span where = since(scan, stray);
    if (first == '}') {
        report(scan->job, where, "this '}' closes no comment; comments do not nest");
    } else if (iscntrl(first)) {
        report(scan->job, where, "byte %u is not text; is this a Pascal source file?", first);
        scan->stopped = true;
    } else {
        report(scan->job, where, "'%s' can stand only in a string or a comment",
               spelling(scan->job, where));
    }
    scan->job->syntax_is_whole = false;
}

static void skip_line_comment(scanner *scan) {
    report(scan->job, (span){scan->at, scan->at + 2},
           "'//' does not start a comment in ISO Pascal; write { comment }");
    scan->at += (uint32_t)strcspn(scan->text + scan->at, "\n");
}

/* Returns false where it skipped something that is no token. */
static bool scan_token(scanner *scan, token *next) {
    unsigned char first = peek(scan, 0);
    if (isalpha(first) || first == '_') {
        scan_word(scan, next);
    } else if (isdigit(first)) {
        scan_number(scan, next);
    } else if (first == '\'' || first == '"') {
        scan_string(scan, next);
    } else if (first == '/' && peek(scan, 1) == '/') {
        skip_line_comment(scan);
        return false;
    } else if (!scan_symbol(scan, next)) {
        skip_stray(scan, next);
        return false;
    }
    return true;
}

token scanner_next(scanner *scan) {
    for (;;) {
        scan->stopped |= scan->job->errors > LIMIT_ERRORS;
        if (!scan->stopped) {
            scanner_skip_space(scan);
        }
        token next = {.kind = TOKEN_END_OF_FILE, .where = {scan->at, scan->at}};
        if (scan->stopped || scan->at >= scan->job->source->length || scan_token(scan, &next)) {
            next.where.end = scan->at;
            return next;
        }
    }
}

/* The steps that every part of the FORTRAN reader takes through a statement's text. */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <string.h>

enum { EXCERPT_LENGTH = 24 };

text_place fortran_place(const fortran_parser *parser) {
    const fortran_statement *statement = parser->statement;
    return (text_place){statement->path, statement->lines[parser->next - statement->text]};
}

bool fortran_take(fortran_parser *parser, const char *text) {
    if (*parser->next != *text || strncmp(parser->next, text, strlen(text)) != 0) {
        return false;
    }
    parser->next += strlen(text);
    return true;
}

const char *fortran_take_name(fortran_parser *parser) {
    const char *start = parser->next;
    if (!isupper((unsigned char)*start)) {
        return NULL;
    }
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_' || *parser->next == '$') {
        parser->next++;
    }
    return pool_copy_part(parser->unit->program->pool, start, (size_t)(parser->next - start));
}

bool fortran_fail(const fortran_parser *parser, const char *expected) {
    const char *hint = "";
    if (parser->statement->cut_line != 0) {
        hint = "; a line is too long, see --line-length";
    }
    int length = 0;
    while (length < EXCERPT_LENGTH && isgraph((unsigned char)parser->next[length])) {
        length++;
    }
    if (length == 0) {
        return fail_at(
            fortran_place(parser), "expected %s %s%s", expected,
            *parser->next ? "in place of a stray character" : "before the statement ends", hint);
    }
    return fail_at(fortran_place(parser), "expected %s at '%.*s'%s", expected, length, parser->next,
                   hint);
}

bool fortran_expect(fortran_parser *parser, const char *text) {
    return fortran_take(parser, text) ||
           fortran_fail(parser, pool_format(parser->unit->program->pool, "'%s'", text));
}

bool fortran_expect_end(const fortran_parser *parser) {
    return *parser->next == '\0' || fortran_fail(parser, "',' or the end of the statement");
}

const char *skip_nested(const char *text, const char *stops) {
    for (size_t depth = 0; *text != '\0'; text++) {
        if (depth == 0 && (*text == ')' || strchr(stops, *text) != NULL)) {
            break;
        }
        depth += *text == '(' || *text == '[';
        depth -= depth > 0 && (*text == ')' || *text == ']');
    }
    return text;
}

fortran_symbol *fortran_take_symbol(fortran_parser *parser) {
    fortran_unit *unit = parser->unit;
    text_place place = fortran_place(parser);
    const char *name = fortran_take_name(parser);
    if (name == NULL) {
        fortran_fail(parser, "a name");
        return NULL;
    }
    if (shgeti(unit->symbols, name) < 0) {
        shputs(unit->symbols, ((fortran_symbol){.key = name, .place = place, .block = NO_BLOCK}));
    }
    return shgetp(unit->symbols, name);
}

fortran_type fortran_type_of(const fortran_unit *unit, const fortran_symbol *symbol) {
    return symbol->type.base != FORTRAN_UNTYPED ? symbol->type : unit->implicit[*symbol->key - 'A'];
}

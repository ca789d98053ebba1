/* The words after a declaration that tell Free Pascal how to call, link or warn about it. Apart
 * from `overload`, they change no meaning in a program that is compiled whole. */
#include "pascal/syntax/parser.h"

#include <string.h>

static const char hints[] = "deprecated experimental library platform unimplemented";

static const char modifiers[] =
    "cdecl cppdecl export far far16 hardfloat inline interrupt iocheck local ms_abi_cdecl "
    "ms_abi_default mwpascal near noinline noreturn nostackframe oldfpccall overload pascal public "
    "register safecall softfloat stdcall sysv_abi_cdecl sysv_abi_default vectorcall winapi";

static bool at_one_of(const parser *p, const char *words) {
    return in_turbo(p) && at(p, TOKEN_IDENTIFIER) && is_among(p->current.name->text, words);
}

/* None of these words is reserved, so one may be the name of the next declaration. */
static bool is_next_name(parser *p) {
    token_kind next = kind_after_current(p);
    return next == TOKEN_COLON || next == TOKEN_COMMA || next == TOKEN_EQUAL;
}

/* hints = { hint [ character-string ] } . */
void parse_hints(parser *p) {
    while (at_one_of(p, hints)) {
        advance(p);
        accept(p, TOKEN_STRING);
    }
}

/* modifier = word [ [ "name" | ":" ] character-string ] . */
static void parse_modifier(parser *p, routine_node *node) {
    if (node != NULL && at_word(p, "overload")) {
        node->is_overloaded = true;
    }
    advance(p);
    if (at_added_word(p, "name", TOKEN_STRING) || at(p, TOKEN_COLON)) {
        advance(p);
    }
    accept(p, TOKEN_STRING);
}

static bool at_modifier_word(const parser *p) {
    return at_one_of(p, modifiers) || at_one_of(p, hints);
}

bool at_modifier(parser *p) {
    if (at_one_of(p, "alias")) {
        return kind_after_current(p) == TOKEN_COLON;
    }
    return (at_modifier_word(p) && !is_next_name(p)) || (in_turbo(p) && at(p, TOKEN_OPEN_BRACKET));
}

static void parse_bracketed_modifiers(parser *p, routine_node *node) {
    do {
        advance(p);
        if (at_modifier_word(p) || at_word(p, "alias")) {
            parse_modifier(p, node);
        } else {
            syntax_error(p, "a directive such as 'cdecl'");
        }
    } while (at(p, TOKEN_COMMA));
    expect(p, TOKEN_CLOSE_BRACKET);
}

/* modifiers = { ( modifier | "[" modifier { "," modifier } "]" ) [ ";" ] } . */
void parse_modifiers(parser *p, routine_node *node) {
    while (at_modifier(p)) {
        (at(p, TOKEN_OPEN_BRACKET) ? parse_bracketed_modifiers : parse_modifier)(p, node);
        accept(p, TOKEN_SEMICOLON);
    }
}

/* Whether a `;` stands here, and after it a modifier that is not the next declaration's name. One
 * before `=` is taken as a modifier only where a first value may follow. */
static bool at_parted_modifier(parser *p) {
    if (!at(p, TOKEN_SEMICOLON) || kind_after_current(p) != TOKEN_IDENTIFIER ||
        !is_among(p->following.name->text, modifiers)) {
        return false;
    }
    const char *after = p->scan.text + p->following.where.end;
    after += strspn(after, " \t\r\n");
    return *after != ':' && *after != ',' && (*after != '=' || p->awaits_value);
}

/* type-modifiers = { [ ";" ] modifier } . They follow a procedural type. */
void parse_type_modifiers(parser *p) {
    while (in_turbo(p) && (at_modifier_word(p) || at_parted_modifier(p))) {
        accept(p, TOKEN_SEMICOLON);
        parse_modifier(p, NULL);
    }
}

/* variable-modifiers = { ( "cvar" | "export" | "public" ) [ "name" character-string ] ";" } . */
void parse_variable_modifiers(parser *p) {
    while (at_one_of(p, "cvar export public external") && !is_next_name(p)) {
        if (at_word(p, "external")) {
            refuse_feature(p, "external variables are not supported");
            return;
        }
        parse_modifier(p, NULL);
        expect_declaration_end(p);
    }
}

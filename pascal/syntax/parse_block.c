/* The program, its routines and their declarations. */
#include "pascal/syntax/parser.h"

#include "pascal/base/limits.h"

#include <string.h>

static routine_node *parse_heading(parser *p);
static void parse_block(parser *p, routine_node *routine);

/* mark = "var" | "ref" | "inout" | "name" . */
static parameter_mark parse_mark(parser *p) {
    static const char *const words[] = {
        [MARK_REF] = "ref", [MARK_INOUT] = "inout", [MARK_NAME] = "name"};
    for (parameter_mark mark = MARK_REF; mark <= MARK_NAME; mark++) {
        if (at_added_word(p, words[mark], TOKEN_IDENTIFIER)) {
            take_addition(p);
            p->job->has_name_parameters |= mark == MARK_NAME;
            return mark;
        }
    }
    return accept(p, TOKEN_VAR) ? MARK_VAR : MARK_NONE;
}

/* formal-parameter-section = [ mark ] identifier-list ":" parameter-type | heading . */
static parameter_node *parse_parameter_section(parser *p) {
    parameter_node *node = NEW(&p->job->memory, parameter_node);
    if (at(p, TOKEN_PROCEDURE) || at(p, TOKEN_FUNCTION)) {
        nest(p, &p->type_nesting, LIMIT_TYPE_NESTING, "parameter lists");
        node->heading = parse_heading(p);
        node->names = &node->heading->identifier;
        p->type_nesting--;
        return node;
    }
    node->mark = parse_mark(p);
    node->names = parse_identifier_list(p);
    expect(p, TOKEN_COLON);
    node->type = parse_parameter_type(p);
    return node;
}

/* formal-parameter-list = "(" formal-parameter-section { ";" formal-parameter-section } ")" . */
static parameter_node *parse_parameter_list(parser *p) {
    parameter_node *first = parse_parameter_section(p);
    for (parameter_node *last = first; !p->lost && !at(p, TOKEN_CLOSE); last = last->next) {
        expect_not(p, TOKEN_SEMICOLON, TOKEN_COMMA, "a ';' separates groups of parameters");
        last->next = parse_parameter_section(p);
    }
    while (!accept(p, TOKEN_CLOSE) && !at(p, TOKEN_BEGIN) && !at(p, TOKEN_END_OF_FILE)) {
        advance(p);
    }
    return first;
}

/* signature = [ formal-parameter-list ] [ ":" identifier ] . */
void parse_signature(parser *p, routine_node *node) {
    if (accept(p, TOKEN_OPEN)) {
        if (!at(p, TOKEN_CLOSE)) {
            node->parameters = parse_parameter_list(p);
        } else {
            if (p->job->options->strict) {
                repair(p, p->previous, "in ISO 7185 a routine with no parameters has no '()'");
            }
            advance(p);
        }
    }
    if (accept(p, TOKEN_COLON)) {
        node->result = parse_type_name(p, "a result");
    }
}

/* heading = ( "procedure" | "function" ) identifier signature . */
static routine_node *parse_heading(parser *p) {
    routine_node *node = NEW(&p->job->memory, routine_node);
    node->kind = p->current.kind;
    advance(p);
    node->identifier = *parse_identifier(p);
    parse_signature(p, node);
    return node;
}

/* routine-declaration = heading ";" ( "forward" | block ) ";" . */
static routine_node *parse_routine(parser *p) {
    routine_node *node = parse_heading(p);
    expect_declaration_end(p);
    if (at(p, TOKEN_IDENTIFIER) && strcmp(p->current.name->text, "forward") == 0) {
        node->is_forward = true;
        advance(p);
    } else {
        nest(p, &p->routine_nesting, LIMIT_ROUTINE_NESTING, "routines");
        parse_block(p, node);
        p->routine_nesting--;
    }
    expect_declaration_end(p);
    return node;
}

/* constant-definition = identifier "=" constant .
 * type-definition = identifier "=" type-denoter . */
static declaration *parse_definition(parser *p, part_kind kind) {
    declaration *node = NEW(&p->job->memory, declaration);
    node->names = parse_identifier(p);
    expect_not(p, TOKEN_EQUAL, at(p, TOKEN_COLON) && kind == PART_TYPE ? TOKEN_COLON : TOKEN_ASSIGN,
               "a definition is written with '='");
    if (kind == PART_CONST) {
        node->value = parse_constant(p);
    } else {
        node->type = parse_type(p);
    }
    return node;
}

/* variable-declaration = identifier-list ":" type-denoter [ "absolute" identifier ] . */
static declaration *parse_variables(parser *p) {
    declaration *node = parse_typed_names(p);
    if (at_added_word(p, "absolute", TOKEN_IDENTIFIER)) {
        take_addition(p);
        node->absolute = parse_identifier(p);
    }
    return node;
}

static bool at_own_section(parser *p) {
    return at_added_word(p, "own", TOKEN_IDENTIFIER);
}

static bool at_declaration(parser *p, part_kind kind) {
    token_kind next = kind_after_current(p);
    if (at_own_section(p)) {
        return false;
    }
    if (at(p, TOKEN_IDENTIFIER)) {
        return kind < PART_VAR || (next != TOKEN_ASSIGN && next != TOKEN_OPEN);
    }
    return p->current.name != NULL && !at(p, TOKEN_BEGIN) &&
           (next == TOKEN_COLON || next == TOKEN_COMMA);
}

/* section = ( "const" | "type" | "var" | "own" ) declaration ";" { declaration ";" } . */
static declaration *parse_section(parser *p, part_kind kind) {
    declaration *first = NULL;
    declaration **link = &first;
    do {
        *link = kind >= PART_VAR ? parse_variables(p) : parse_definition(p, kind);
        link = &(*link)->next;
        expect_declaration_end(p);
    } while (at_declaration(p, kind));
    return first;
}

/* label-declaration-part = "label" label { "," label } ";" . */
static expression *parse_labels(parser *p) {
    expression *first = parse_label(p);
    for (expression *last = first; accept(p, TOKEN_COMMA); last = last->next) {
        last->next = parse_label(p);
    }
    expect_declaration_end(p);
    return first;
}

part *parse_part(parser *p) {
    part *node = NEW(&p->job->memory, part);
    if (accept(p, TOKEN_LABEL)) {
        node->kind = PART_LABEL;
        node->labels = parse_labels(p);
    } else if (at(p, TOKEN_PROCEDURE) || at(p, TOKEN_FUNCTION)) {
        node->kind = PART_ROUTINE;
        node->routine = parse_routine(p);
    } else if (at_own_section(p)) {
        take_addition(p);
        node->kind = PART_OWN;
        node->declarations = parse_section(p, PART_OWN);
    } else {
        node->kind = at(p, TOKEN_CONST) ? PART_CONST : at(p, TOKEN_TYPE) ? PART_TYPE : PART_VAR;
        advance(p);
        node->declarations = parse_section(p, node->kind);
    }
    return node;
}

static bool at_statement(parser *p) {
    token_kind next = kind_after_current(p);
    return at(p, TOKEN_IDENTIFIER) && (next == TOKEN_ASSIGN || next == TOKEN_OPEN);
}

/* block = [ label-declaration-part ] [ constants ] [ types ] [ variables ]
 *         { routine-declaration } compound-statement . */
static void parse_block(parser *p, routine_node *routine) {
    part *last = NULL;
    while (!at(p, TOKEN_BEGIN) && !at(p, TOKEN_END_OF_FILE) && !at_statement(p)) {
        if (!starts_block_part(p->current.kind) && !at_own_section(p)) {
            syntax_error(p, "'begin' or a declaration");
            advance(p);
            continue;
        }
        span word = p->current.where;
        p->lost = false;
        part *next = parse_part(p);
        bool in_order = last == NULL || last->kind < next->kind || next->kind == PART_ROUTINE;
        if (!in_order && p->job->options->strict) {
            repair(p, word,
                   "ISO 7185 allows one section each, in the order label, const, type, var, "
                   "routines");
        }
        *(last != NULL ? &last->next : &routine->parts) = next;
        last = next;
    }
    routine->body = parse_compound_statement(p);
    routine->end = p->previous;
}

/* program-heading = "program" identifier [ "(" identifier-list ")" ] ";" . */
static void parse_program_heading(parser *p, routine_node *program) {
    if (!accept(p, TOKEN_PROGRAM)) {
        syntax_error(p, "a heading such as 'program hello(input, output);'");
        return;
    }
    program->identifier = *parse_identifier(p);
    if (accept(p, TOKEN_OPEN)) {
        program->files = parse_identifier_list(p);
        expect(p, TOKEN_CLOSE);
    }
    expect_declaration_end(p);
}

/* program = program-heading block "." . Whatever follows the "." is not read. */
bool parse_program(unit *job) {
    parser p = {.job = job};
    job->syntax_is_whole = true;
    job->syntax = NEW(&job->memory, routine_node);
    job->syntax->kind = TOKEN_PROGRAM;
    scanner_open(&p.scan, job);
    advance(&p);
    if (at(&p, TOKEN_END_OF_FILE) && job->errors == 0) {
        report(job, (span){0, 0}, "the file is empty: it holds no program");
        p.scan.stopped = true;
    }
    parse_program_heading(&p, job->syntax);
    parse_block(&p, job->syntax);
    if (at(&p, TOKEN_END_OF_FILE) && job->syntax_is_whole) {
        repair_missing(&p, TOKEN_DOT);
    } else if (!at(&p, TOKEN_DOT) && job->syntax_is_whole) {
        syntax_error(&p, "'.' after the program's last 'end'");
    }
    scanner_close(&p.scan);
    return job->syntax_is_whole && !p.scan.stopped;
}

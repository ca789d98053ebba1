/* Type denoters and conformant array schemas. */
#include "pascal/syntax/parser.h"

#include "pascal/base/limits.h"

#include <ctype.h>

static type_node *new_type_node(parser *p, type_node_kind kind) {
    type_node *node = NEW(&p->job->memory, type_node);
    node->kind = kind;
    node->where = p->current.where;
    node->packing = p->current.packing;
    return node;
}

static void nest_type(parser *p) {
    nest(p, &p->type_nesting, LIMIT_TYPE_NESTING, "types");
}

void give_written_type(identifier *names, const type_node *written) {
    FOR_EACH(each, names) {
        each->written_type = written;
    }
}

/* record-section = identifier-list ":" type-denoter . */
declaration *parse_typed_names(parser *p) {
    declaration *node = NEW(&p->job->memory, declaration);
    node->names = parse_identifier_list(p);
    expect_not(p, TOKEN_COLON, TOKEN_EQUAL, "a ':' stands between a variable and its type");
    node->type = parse_type(p);
    give_written_type(node->names, node->type);
    parse_hints(p);
    return node;
}

static fields_node *parse_field_list(parser *p);

/* variant = case-constant-list ":" "(" field-list ")" . */
static variant_node *parse_variant(parser *p) {
    variant_node *node = NEW(&p->job->memory, variant_node);
    node->constants = parse_constant_list(p);
    expect(p, TOKEN_COLON);
    expect(p, TOKEN_OPEN);
    nest_type(p);
    node->fields = parse_field_list(p);
    p->type_nesting--;
    expect(p, TOKEN_CLOSE);
    return node;
}

/* tag = [ identifier ":" ] identifier . In Turbo Pascal its type may be declared in place. */
static void parse_tag(parser *p, fields_node *fields) {
    if (kind_after_current(p) == TOKEN_COLON) {
        fields->tag = parse_identifier(p);
        advance(p);
    }
    type_node *of = in_turbo(p) ? parse_type(p) : parse_type_name(p, "a tag");
    fields->tag_type = of->names;
    if (of->kind != TYPE_NODE_NAME || of->unit != NULL) {
        fields->tag_denoter = of;
        fields->tag_type = NEW(&p->job->memory, identifier);
        *fields->tag_type = (identifier){.name = intern(p->job, ""), .where = of->where};
    }
}

/* variant-part = "case" tag "of" variant { ";" variant } . */
static void parse_variant_part(parser *p, fields_node *fields) {
    parse_tag(p, fields);
    expect(p, TOKEN_OF);
    variant_node **link = &fields->variants;
    do {
        *link = parse_variant(p);
        link = &(*link)->next;
    } while (accept(p, TOKEN_SEMICOLON) && !at(p, TOKEN_END) && !at(p, TOKEN_CLOSE) && !p->lost);
}

/* field-list = [ ( fixed-part [ ";" variant-part ] | variant-part ) [ ";" ] ] . */
static fields_node *parse_field_list(parser *p) {
    fields_node *fields = NEW(&p->job->memory, fields_node);
    declaration **link = &fields->fixed;
    while (!p->lost && (at(p, TOKEN_IDENTIFIER) || kind_after_current(p) == TOKEN_COLON) &&
           !at(p, TOKEN_CASE)) {
        *link = parse_typed_names(p);
        link = &(*link)->next;
        if (!accept(p, TOKEN_SEMICOLON) && (at(p, TOKEN_IDENTIFIER) || at(p, TOKEN_CASE))) {
            repair_missing(p, TOKEN_SEMICOLON);
        }
        refuse_methods(p);
    }
    if (accept(p, TOKEN_CASE)) {
        parse_variant_part(p, fields);
    }
    return fields;
}

/* record-type = "record" field-list "end" . */
static void parse_record_type(parser *p, type_node *node) {
    node->kind = TYPE_NODE_RECORD;
    refuse_methods(p);
    node->fields = parse_field_list(p);
    if (!at(p, TOKEN_END)) {
        syntax_error(p, "a field or the record's 'end'");
    }
    while (!accept(p, TOKEN_END) && !at(p, TOKEN_END_OF_FILE) &&
           !starts_block_part(p->current.kind)) {
        advance(p);
    }
}

/* index-type = ordinal-type | expression ".." expression . */
static type_node *parse_index_type(parser *p) {
    token_kind next = kind_after_current(p);
    bool is_name = next == TOKEN_COMMA || next == TOKEN_CLOSE_BRACKET;
    if (p->job->language.strict || is_name || at(p, TOKEN_OPEN) || in_turbo(p)) {
        return parse_type(p);
    }
    type_node *node = new_type_node(p, TYPE_NODE_SUBRANGE);
    node->low = parse_expression(p);
    expect(p, TOKEN_RANGE);
    node->high = parse_expression(p);
    if (p->previous.end > node->where.start) {
        node->where.end = p->previous.end;
    }
    return node;
}

/* array-type = "array" "[" index-type { "," index-type } "]" "of" type-denoter .
 * Called after the "[" or a ",". */
static void parse_array_indices(parser *p, type_node *node) {
    node->kind = TYPE_NODE_ARRAY;
    node->index = parse_index_type(p);
    if (accept(p, TOKEN_COMMA)) {
        node->element = new_type_node(p, TYPE_NODE_ARRAY);
        node->element->packed = node->packed;
        node->element->bitpacked = node->bitpacked;
        nest_type(p);
        parse_array_indices(p, node->element);
        p->type_nesting--;
    } else {
        expect(p, TOKEN_CLOSE_BRACKET);
        expect(p, TOKEN_OF);
        node->element = parse_type(p);
    }
}

/* dynamic-array-type = "array" "of" type-denoter . Called after the "array". */
static void parse_array_type(parser *p, type_node *node) {
    if (in_turbo(p) && accept(p, TOKEN_OF)) {
        node->kind = TYPE_NODE_OPEN;
        if (at(p, TOKEN_CONST)) {
            refuse_feature(p, "'array of const' can be the type of a parameter only");
        }
        node->element = parse_type(p);
    } else {
        expect(p, TOKEN_OPEN_BRACKET);
        parse_array_indices(p, node);
    }
}

/* structured-type = [ "packed" ] ( array-type | record-type | set-type | file-type ) . */
static bool parse_structured_type(parser *p, type_node *node) {
    node->bitpacked = at(p, TOKEN_PACKED) && (p->current.switches & SWITCH_BIT_PACKING) != 0;
    node->packed = accept(p, TOKEN_PACKED);
    if (!node->packed && in_turbo(p) && at_word(p, "bitpacked")) {
        advance(p);
        node->packed = node->bitpacked = true;
    }
    refuse_unsupported_type(p);
    if (accept(p, TOKEN_ARRAY)) {
        parse_array_type(p, node);
    } else if (accept(p, TOKEN_RECORD)) {
        parse_record_type(p, node);
    } else if (at(p, TOKEN_SET) || at(p, TOKEN_FILE)) {
        node->kind = at(p, TOKEN_SET) ? TYPE_NODE_SET : TYPE_NODE_FILE;
        advance(p);
        if (node->kind == TYPE_NODE_SET || !in_turbo(p) || at(p, TOKEN_OF)) {
            expect(p, TOKEN_OF);
            node->element = parse_type(p);
        }
    } else if (node->packed) {
        syntax_error(p, "'array', 'record', 'set' or 'file' after 'packed'");
    }
    return node->packed || node->kind != TYPE_NODE_ERROR;
}

static bool at_subrange(parser *p) {
    if (at(p, TOKEN_OPEN)) {
        return in_turbo(p) && kind_after_current(p) != TOKEN_IDENTIFIER;
    }
    if (at(p, TOKEN_IDENTIFIER)) {
        token_kind next = kind_after_current(p);
        bool computes = next == TOKEN_OPEN || next == TOKEN_STAR || next == TOKEN_DIV ||
                        next == TOKEN_MOD || next == TOKEN_SHL || next == TOKEN_SHR;
        return next == TOKEN_RANGE || next == TOKEN_PLUS || next == TOKEN_MINUS ||
               (in_turbo(p) && computes);
    }
    return at(p, TOKEN_INTEGER) || at(p, TOKEN_REAL) || at(p, TOKEN_STRING) || at(p, TOKEN_PLUS) ||
           at(p, TOKEN_MINUS);
}

/* closure-type = [ "reference" "to" ] ( "procedure" | "function" ) signature [ "is" "nested" ] . */
static void parse_closure_type(parser *p, type_node *node) {
    if (at(p, TOKEN_IDENTIFIER)) {
        take_addition(p);
        advance(p);
    }
    if (!at(p, TOKEN_PROCEDURE) && !at(p, TOKEN_FUNCTION)) {
        syntax_error(p, "'procedure' or 'function'");
        return;
    }
    node->kind = TYPE_NODE_CLOSURE;
    node->heading = NEW(&p->job->memory, routine_node);
    node->heading->kind = p->current.kind;
    node->heading->identifier = (identifier){.name = p->current.name, .where = p->current.where};
    advance(p);
    parse_signature(p, node->heading);
    if (at(p, TOKEN_OF)) {
        refuse_feature(p, "objects and their methods are not supported");
    } else if (in_turbo(p) && at_added_word(p, "is", TOKEN_IDENTIFIER)) {
        advance(p);
        advance(p);
    }
    parse_type_modifiers(p);
}

/* enumerated-type = "(" identifier [ "=" constant ] { "," identifier [ "=" constant ] } ")" .
 * Called after the "(". A name with no value gets an erroneous one, to keep the lists in step. */
static void parse_enumeration(parser *p, type_node *node) {
    node->kind = TYPE_NODE_ENUMERATION;
    identifier **name = &node->names;
    expression **value = &node->low;
    do {
        *name = parse_identifier(p);
        (*name)->name->is_declared = true;
        bool has_value = in_turbo(p) && (accept(p, TOKEN_EQUAL) || accept(p, TOKEN_ASSIGN));
        *value = has_value ? parse_expression(p) : new_expression(p, EXPRESSION_ERROR);
        name = &(*name)->next;
        value = &(*value)->next;
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_CLOSE);
}

/* type-name = [ identifier "." ] identifier | "string" "[" constant "]" . */
static void parse_named_type(parser *p, type_node *node) {
    node->kind = TYPE_NODE_NAME;
    node->names = parse_identifier(p);
    if (in_turbo(p) && accept(p, TOKEN_DOT)) {
        node->unit = node->names;
        node->names = parse_identifier(p);
    } else if (at(p, TOKEN_LESS)) {
        refuse_type_parameters(p);
    } else if (isupper((unsigned char)node->names->name->text[0]) &&
               accept(p, TOKEN_OPEN_BRACKET)) {
        node->kind = TYPE_NODE_STRING;
        node->high = parse_expression(p);
        expect(p, TOKEN_CLOSE_BRACKET);
    }
}

/* simple-type = identifier | "(" identifier-list ")" | constant ".." constant .
 * pointer-type = [ "weak" | "unique" ] "^" identifier . */
static void parse_unstructured_type(parser *p, type_node *node) {
    bool is_weak = at_added_word(p, "weak", TOKEN_ARROW);
    if (is_weak || at_added_word(p, "unique", TOKEN_ARROW)) {
        node->pointer = is_weak ? POINTER_WEAK : POINTER_UNIQUE;
        take_addition(p);
    }
    bool is_procedural = in_turbo(p) && (at(p, TOKEN_PROCEDURE) || at(p, TOKEN_FUNCTION));
    if (is_procedural || at_added_word(p, "reference", TOKEN_TO)) {
        parse_closure_type(p, node);
    } else if (at_subrange(p)) {
        node->kind = TYPE_NODE_SUBRANGE;
        node->low = parse_constant(p);
        expect(p, TOKEN_RANGE);
        node->high = parse_constant(p);
    } else if (at(p, TOKEN_IDENTIFIER)) {
        parse_named_type(p, node);
    } else if (accept(p, TOKEN_OPEN)) {
        parse_enumeration(p, node);
    } else if (accept(p, TOKEN_ARROW)) {
        node->kind = TYPE_NODE_POINTER;
        if (in_turbo(p) && at(p, TOKEN_FILE) && kind_after_current(p) != TOKEN_OF) {
            p->current.kind = TOKEN_IDENTIFIER;
            p->current.name = intern(p->job, "File");
        }
        if (at(p, TOKEN_IDENTIFIER)) {
            p->current.name->is_declared = true; /* perhaps further down */
        }
        node->element = parse_type_name(p, "what a pointer points to");
        node->names = node->element->names;
    } else {
        syntax_error(p, "a type");
    }
}

/* type-denoter = simple-type | structured-type | pointer-type | closure-type . */
type_node *parse_type(parser *p) {
    nest_type(p);
    type_node *node = new_type_node(p, TYPE_NODE_ERROR);
    if (!parse_structured_type(p, node)) {
        parse_unstructured_type(p, node);
    }
    p->type_nesting--;
    if (p->previous.end > node->where.start) {
        node->where.end = p->previous.end;
    }
    return node;
}

/* distinct-type = type-denoter | "ansistring" "(" code-page ")" . A string's bytes are never
 * converted, which is right for the code pages of the system, of UTF-8 and of raw bytes. */
type_node *parse_distinct_type(parser *p) {
    enum { CODE_PAGE_UTF8 = 65001, CODE_PAGE_NONE = 65535 };
    if (!at_added_word(p, "ansistring", TOKEN_OPEN)) {
        return parse_type(p);
    }
    type_node *node = new_type_node(p, TYPE_NODE_NAME);
    node->names = parse_identifier(p);
    advance(p);
    int64_t page = at(p, TOKEN_INTEGER) ? p->current.integer : -1;
    if (page != 0 && page != CODE_PAGE_UTF8 && page != CODE_PAGE_NONE && !at_word(p, "cp_acp") &&
        !at_word(p, "cp_utf8") && !at_word(p, "cp_none")) {
        refuse_feature(p, "strings with a code page of their own are not supported");
    }
    advance(p);
    expect(p, TOKEN_CLOSE);
    return node;
}

/* A place where only a type's name may stand. */
type_node *parse_type_name(parser *p, const char *role) {
    type_node *node = parse_type(p);
    if (node->kind != TYPE_NODE_NAME) {
        repair(p, node->where,
               arena_format(&p->job->memory,
                            "the type of %s must be a name; declare it under 'type' first", role));
        p->job->syntax_is_whole = false;
    }
    return node;
}

/* index-type-specification = identifier ".." identifier ":" identifier .
 * Called after the "[" or a ";". */
static type_node *parse_schema(parser *p, bool packed) {
    type_node *node = new_type_node(p, TYPE_NODE_CONFORMANT);
    node->packed = packed;
    nest_type(p);
    if (!at(p, TOKEN_IDENTIFIER)) {
        syntax_error(p, "bounds as in [low..high: integer]; an array with fixed bounds needs a "
                        "name, declared under 'type'");
    }
    node->names = parse_identifier(p);
    expect(p, TOKEN_RANGE);
    node->names->next = parse_identifier(p);
    expect(p, TOKEN_COLON);
    node->index = parse_type_name(p, "a bound");
    if (!packed && accept(p, TOKEN_SEMICOLON)) {
        node->element = parse_schema(p, false);
    } else {
        expect(p, TOKEN_CLOSE_BRACKET);
        expect(p, TOKEN_OF);
        node->element = packed ? parse_type_name(p, "an element") : parse_parameter_type(p);
    }
    p->type_nesting--;
    return node;
}

/* open-array = "array" "of" ( type-denoter | "const" ) . */
static type_node *parse_open_array(parser *p) {
    type_node *node = new_type_node(p, TYPE_NODE_OPEN);
    advance(p);
    advance(p);
    if (accept(p, TOKEN_CONST)) {
        intern(p->job, "tvarrec"); /* so that the library's declaration of it is read */
    } else {
        node->element = parse_type(p);
    }
    if (p->previous.end > node->where.start) {
        node->where.end = p->previous.end;
    }
    return node;
}

/* parameter-type = identifier | [ "packed" ] "array" "[" index-type-specification
 *                  { ";" index-type-specification } "]" "of" parameter-type . */
type_node *parse_parameter_type(parser *p) {
    if (in_turbo(p) && at(p, TOKEN_FILE)) {
        return parse_type(p);
    }
    if (!at(p, TOKEN_ARRAY) && !at(p, TOKEN_PACKED)) {
        return parse_type_name(p, "a parameter");
    }
    bool packed = accept(p, TOKEN_PACKED);
    if (in_turbo(p) && at(p, TOKEN_ARRAY) && kind_after_current(p) == TOKEN_OF) {
        return parse_open_array(p);
    }
    expect(p, TOKEN_ARRAY);
    expect(p, TOKEN_OPEN_BRACKET);
    return parse_schema(p, packed);
}

#include "pascal/check/text_conversion.h"

#include <string.h>

/* Makes `node` the sequence of these, of which the last may be null. */
static void become_sequence(statement *node, statement *first, statement *second,
                            statement *third) {
    node->kind = STATEMENT_COMPOUND;
    node->value = NULL;
    node->body = first;
    first->next = second;
    if (second != NULL) {
        second->next = third;
    }
}

/* A call of the unit system's `name`, with `first` and then the list `rest`. */
static expression *make_call_with(checker *c, const char *name, expression *first, expression *rest,
                                  span where) {
    expression *call = make_call_node(c, name, first, where);
    call->list->next = rest;
    return call;
}

static statement *make_call_statement(checker *c, const statement *from, expression *call) {
    statement *made = make_statement(c, STATEMENT_CALL, from);
    made->value = call;
    return made;
}

static void rewrite_str(checker *c, statement *node, expression *call) {
    expression *item = detach(c, call->list);
    expression *value = item->kind == EXPRESSION_FORMAT ? item->left : item;
    const type *given = check_expression(c, value);
    require_kind(c, value, is_ordinal(given) || is_number(given), "a number");
    check_text_item(c, item);
    expression *text = detach(c, call);
    text->kind = EXPRESSION_REQUIRED;
    text->list = item;
    text->type = c->program->short_string_type;
    text->has_call = true;
    node->kind = STATEMENT_ASSIGN;
    node->target = call->list->next;
    node->value = text;
}

static expression *as_type(checker *c, expression *value, type *of) {
    check_expression(c, value);
    wrap_in_cast(c, value, of);
    value->converts = true;
    return value;
}

static expression *parsed_name(checker *c, expression *text, type *of) {
    expression *names = make_node(c, EXPRESSION_STRING, text->where);
    names->string = of->host->value_names;
    names->integer = (int64_t)strlen(names->string);
    return as_type(c, make_call_with(c, "strata_val_name", text, names, text->where), of);
}

static expression *parsed_number(checker *c, expression *text, type *of) {
    if (of->kind == TYPE_REAL) {
        return make_call_node(c, "strata_val_real", text, text->where);
    }
    bool may_wrap = (c->switches & SWITCH_RANGES_OFF) != 0;
    if (of->kind == TYPE_INTEGER && !of->is_unsigned && !may_wrap) {
        expression *least = make_ordinal(c, c->program->integer_type, of->low, text->where);
        least->next = make_ordinal(c, c->program->integer_type, of->high, text->where);
        return as_type(c, make_call_with(c, "strata_val_within", text, least, text->where), of);
    }
    expression *is_unsigned =
        make_ordinal(c, c->program->boolean_type, of->is_unsigned, text->where);
    expression *value = make_call_with(c, "strata_val_integer", text, is_unsigned, text->where);
    return of->kind == TYPE_INTEGER ? as_type(c, value, of) : value;
}

static void rewrite_val(checker *c, statement *node, expression *text) {
    expression *target = text->next;
    type *of = check_expression(c, target);
    bool is_named = is_ordinal(of) && of->host->value_names != NULL && !of->host->has_synonyms;
    require_kind(c, target, is_number(of) || is_named,
                 "a number, or an enumeration with one name for each value,");
    expression *value = (is_named ? parsed_name : parsed_number)(c, text, of);
    statement *position = NULL;
    if (target->next != NULL) {
        const char *finder = is_named ? "strata_name_position" : "strata_val_position";
        position =
            make_assignment(c, node, target->next, make_call_node(c, finder, NULL, text->where));
    }
    become_sequence(node, make_assignment(c, node, target, value), position, NULL);
}

/* writestr(s, items) is: start(f); write(f, items); s := written(f), and readstr is like it. Each
 * has a text file of its own, since an item may call a routine that uses another. */
static void rewrite_string_transfer(checker *c, statement *node, expression *call) {
    expression *string = detach(c, call->list);
    span where = call->where;
    symbol *file = add_hidden_local(c, "String", c->program->text_type, where);
    bool writes = call->symbol->required == REQUIRED_WRITESTR;
    expression *start = make_call_with(c, writes ? "strata_writestr" : "strata_readstr",
                                       make_name(c, file, where), writes ? NULL : string, where);
    expression *transfer = make_call_with(c, writes ? "write" : "read", make_name(c, file, where),
                                          call->list->next, where);
    statement *result = NULL;
    if (writes) {
        result = make_assignment(
            c, node, string, make_call_node(c, "strata_written", make_name(c, file, where), where));
    }
    become_sequence(node, make_call_statement(c, node, start),
                    make_call_statement(c, node, transfer), result);
}

void rewrite_text_conversion(checker *c, statement *node, expression *call) {
    required called = call->symbol->required;
    if (called == REQUIRED_STR) {
        rewrite_str(c, node, call);
    } else if (called == REQUIRED_VAL) {
        rewrite_val(c, node, call->list);
    } else {
        rewrite_string_transfer(c, node, call);
    }
}

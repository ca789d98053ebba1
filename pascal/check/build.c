/* Makes nodes, for the constructs that the checker rewrites as simpler ones. */
#include "pascal/check/checker.h"

expression *make_node(checker *c, expression_kind kind, span where) {
    expression *made = NEW(&c->job->memory, expression);
    made->kind = kind;
    made->where = where;
    return made;
}

expression *make_ordinal(checker *c, type *of, int64_t value, span where) {
    expression *made = make_node(c, EXPRESSION_ORDINAL, where);
    made->type = of;
    made->integer = value;
    return made;
}

expression *make_name(checker *c, symbol *meaning, span where) {
    expression *made = make_node(c, EXPRESSION_NAME, where);
    made->identifier =
        (identifier){.name = meaning->identifier.name, .where = where, .meaning = meaning};
    return made;
}

expression *make_binary(checker *c, token_kind operation, expression *left, expression *right) {
    expression *made = make_node(c, EXPRESSION_BINARY, span_join(left->where, right->where));
    made->where.end = left->where.end > made->where.end ? left->where.end : made->where.end;
    made->operation = operation;
    made->left = left;
    made->right = right;
    return made;
}

expression *detach(checker *c, const expression *node) {
    expression *copy = NEW(&c->job->memory, expression);
    *copy = *node;
    copy->next = NULL;
    copy->names_field = NULL;
    return copy;
}

expression *make_call_node(checker *c, const char *builtin, expression *argument, span where) {
    symbol *called = system_symbol(c, builtin);
    expression *made = make_name(c, called, where);
    made->kind = EXPRESSION_CALL;
    made->list = argument != NULL ? detach(c, argument) : NULL;
    return made;
}

void become(expression *node, const expression *other) {
    expression copy = *other;
    copy.next = node->next;
    copy.where = node->where;
    copy.names_field = node->names_field;
    *node = copy;
}

void wrap_in_cast(checker *c, expression *node, type *to) {
    expression *inner = detach(c, node);
    become(node,
           &(expression){
               .kind = EXPRESSION_CAST, .left = inner, .type = to, .has_call = inner->has_call});
}

statement *make_statement(checker *c, statement_kind kind, const statement *from) {
    statement *made = NEW(&c->job->memory, statement);
    *made = (statement){.kind = kind, .where = from->where, .switches = from->switches};
    return made;
}

statement *make_assignment(checker *c, const statement *from, expression *target,
                           expression *value) {
    statement *made = make_statement(c, STATEMENT_ASSIGN, from);
    made->target = target;
    made->value = value;
    return made;
}

symbol *add_hidden_local(checker *c, const char *text, type *of, span where) {
    const char *numbered = arena_format(&c->job->memory, "%s%d", text, ++c->hidden_names);
    symbol *made = hidden_variable(c, numbered, ROLE_DECLARED, of, where);
    made->starts_section = true;
    *c->routine->next_variable = made;
    c->routine->next_variable = &made->next;
    return made;
}

/* `for x in y`, rewritten as a loop that counts through y. */
#include "pascal/check/checker.h"

static statement *counting_loop(checker *c, const statement *node, expression *counter,
                                expression *first, expression *last) {
    statement *loop = make_statement(c, STATEMENT_FOR, node);
    loop->target = counter;
    loop->value = first;
    loop->limit = last;
    loop->body = node->body;
    return loop;
}

/* Adds a statement that gives a hidden variable the collection's value, as it is now. */
static expression *hold(checker *c, statement *node, type *of, statement **first) {
    symbol *held = add_hidden_local(c, "Each", of, node->value->where);
    *first = make_assignment(c, node, make_name(c, held, node->value->where), node->value);
    return make_name(c, held, node->value->where);
}

static statement *loop_over_bounds(checker *c, statement *node, expression *whole, type *index) {
    span where = node->value->where;
    symbol *counter = add_hidden_local(c, "Index", index, where);
    return counting_loop(c, node, make_name(c, counter, where),
                         make_call_node(c, "low", whole, where),
                         make_call_node(c, "high", whole, where));
}

static statement *assign_and_run(checker *c, statement *node, expression *value) {
    statement *both = make_statement(c, STATEMENT_COMPOUND, node);
    both->body = make_assignment(c, node, node->target, value);
    both->body->next = node->body;
    return both;
}

static statement *loop_over_elements(checker *c, statement *node, type *of) {
    statement *first = NULL;
    bool stays = is_array(of) && !of->is_short_string && !node->value->has_call;
    expression *whole = stays ? node->value : hold(c, node, of, &first);
    statement *loop =
        loop_over_bounds(c, node, whole, is_array(of) ? of->index->host : c->program->integer_type);
    if (of->is_short_string) {
        loop->value = make_ordinal(c, c->program->literal_type, 1, whole->where);
        loop->limit = make_call_node(c, "length", whole, whole->where);
    }
    expression *element = make_node(c, EXPRESSION_INDEX, whole->where);
    element->left = whole;
    element->right = detach(c, loop->target);
    loop->body = assign_and_run(c, node, element);
    *(first != NULL ? &first->next : &first) = loop;
    return first;
}

/* A set with no declared type holds at most the values of a byte or an enumeration. */
static type *set_to_hold(checker *c, type *of, span where) {
    if (!is_set_expression(of)) {
        return of;
    }
    type *set = new_type(c->job, TYPE_SET, where);
    bool is_integer = of->element == NULL || of->element->kind == TYPE_INTEGER;
    set->element = is_integer ? c->program->byte_type : of->element;
    return set;
}

static statement *loop_over_members(checker *c, statement *node, type *of) {
    statement *first = NULL;
    expression *whole = hold(c, node, of, &first);
    statement *loop = first->next = loop_over_bounds(c, node, whole, of->element);
    loop->body = make_statement(c, STATEMENT_IF, node);
    loop->body->value = make_binary(c, TOKEN_IN, detach(c, loop->target), whole);
    loop->body->body = assign_and_run(c, node, detach(c, loop->target));
    return first;
}

static statement *loop_over_value(checker *c, statement *node) {
    type *of = check_expression(c, node->value);
    if (is_constructor(node->value)) {
        return loop_over_elements(c, node, dynamic_array_of(c, check_expression(c, node->target)));
    }
    if (is_text_constant(node->value)) {
        return loop_over_elements(c, node, c->program->long_string_type);
    }
    if (is_array(of) || is_counted(of)) {
        return loop_over_elements(c, node, of);
    }
    if (require_kind(c, node->value, of->kind == TYPE_SET, "an array, a string, a set or a type")) {
        return loop_over_members(c, node, set_to_hold(c, of, node->where));
    }
    return NULL;
}

void rewrite_for_in(checker *c, statement *node) {
    expression *whole = node->value;
    if (type_named_by(c, whole) != NULL) {
        node->body =
            counting_loop(c, node, node->target, make_call_node(c, "low", whole, whole->where),
                          make_call_node(c, "high", whole, whole->where));
    } else {
        node->body = loop_over_value(c, node);
    }
    node->kind = STATEMENT_COMPOUND;
}

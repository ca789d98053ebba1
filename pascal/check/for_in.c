/* `for x in y`, rewritten as a loop that counts through y. */
#include "pascal/check/wide.h"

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

static uint64_t length_of(const type *array) {
    return (uint64_t)array->index->high - (uint64_t)array->index->low + 1;
}

/* Whether the loop's variable takes the elements of this array's elements. */
static bool goes_deeper(checker *c, statement *node, const type *array) {
    const type *row = array->element;
    if (array->kind != TYPE_ARRAY || row->kind != TYPE_ARRAY || row->is_short_string) {
        return false;
    }
    const type *wanted = check_expression(c, node->target);
    return !is_same_type(wanted, row) && !(is_any_string(wanted) && is_char_array(row));
}

static expression *compute_with(checker *c, expression *left, token_kind operation,
                                uint64_t right) {
    return make_binary(c, operation, left,
                       make_ordinal(c, c->program->literal_type, (int64_t)right, left->where));
}

/* The index, in one dimension, of the element that `count` numbers from 0. */
static expression *index_at(checker *c, expression *count, const type *array, uint64_t stride) {
    expression *index =
        compute_with(c, compute_with(c, count, TOKEN_DIV, stride), TOKEN_MOD, length_of(array));
    index = compute_with(c, index, TOKEN_PLUS, (uint64_t)array->index->low);
    check_expression(c, index);
    wrap_in_cast(c, index, array->index);
    index->converts = true;
    return index;
}

/* One loop counts through all the dimensions, so that `break` leaves them all. */
static statement *loop_over_dimensions(checker *c, statement *node, expression *whole,
                                       const type *of) {
    span where = whole->where;
    uint64_t stride = length_of(of);
    for (const type *array = of; goes_deeper(c, node, array); array = array->element) {
        stride *= length_of(array->element);
    }
    symbol *counter = add_hidden_local(c, "Index", c->program->integer_type, where);
    statement *loop = counting_loop(
        c, node, make_name(c, counter, where), make_ordinal(c, c->program->literal_type, 0, where),
        make_ordinal(c, c->program->literal_type, (int64_t)(stride - 1), where));
    for (bool has_more = stride != 0; has_more; of = of->element) {
        expression *element = make_node(c, EXPRESSION_INDEX, where);
        stride /= length_of(of);
        element->left = whole;
        element->right = index_at(c, make_name(c, counter, where), of, stride);
        whole = element;
        has_more = goes_deeper(c, node, of);
    }
    loop->body = assign_and_run(c, node, whole);
    return loop;
}

static statement *loop_over_items(checker *c, statement *node, expression *whole, type *of) {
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
    return loop;
}

static statement *loop_over_elements(checker *c, statement *node, type *of) {
    statement *first = NULL;
    bool stays = is_array(of) && !of->is_short_string && !node->value->has_call;
    expression *whole = stays ? node->value : hold(c, node, of, &first);
    statement *loop = goes_deeper(c, node, of) ? loop_over_dimensions(c, node, whole, of)
                                               : loop_over_items(c, node, whole, of);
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
    if (is_text_constant(node->value) && !is_wide_text(of)) {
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

/* Array types: fixed, conformant, and variable-length. */
#include "pascal/check/checker.h"

static bool has_variable_bounds(checker *c, const type_node *array) {
    for (; array->kind == TYPE_NODE_ARRAY; array = array->element) {
        const type_node *index = array->index;
        if (index->kind == TYPE_NODE_SUBRANGE &&
            !(is_constant_expression(c, index->low) && is_constant_expression(c, index->high))) {
            return true;
        }
    }
    return false;
}

static symbol *dope_bound(checker *c, const char *text, type *index, expression *value) {
    symbol *bound = hidden_variable(c, text, ROLE_DOPE, index, value->where);
    bound->constant = value;
    return bound;
}

static symbol *fixed_bound(checker *c, const char *text, type *index, int64_t value) {
    expression *constant = NEW(&c->job->memory, expression);
    *constant = (expression){
        .kind = EXPRESSION_ORDINAL, .where = index->where, .type = index->host, .integer = value};
    return dope_bound(c, text, index, constant);
}

/* An inner routine could use the array before it exists, or leave for a label that is not ready. */
static void check_bound(checker *c, expression *bound) {
    bool follows_routine = c->enclosing == NULL && c->routine->declares_routine;
    check_expression(c, bound);
    if (follows_routine && bound->has_call) {
        report(
            c->job, bound->where,
            "an array whose bounds call a function must be declared before this block's routines");
    }
}

static void check_variable_index(checker *c, type *array, const type_node *node) {
    if (node->kind != TYPE_NODE_SUBRANGE) {
        type *index = require_ordinal_type(c, check_type(c, node), node->where, "an array's index");
        array->index = index;
        array->low_bound = fixed_bound(c, "Low", index, index->low);
        array->high_bound = fixed_bound(c, "High", index, index->high);
        return;
    }
    check_bound(c, node->low);
    check_bound(c, node->high);
    type *index = require_ordinal_type(c, node->low->type, node->where, "an array's bound")->host;
    require_kind(c, node->high, are_compatible(index, node->high->type, true),
                 describe_type(c->job, index));
    array->index = index;
    array->low_bound = dope_bound(c, "Low", index, node->low);
    array->high_bound = dope_bound(c, "High", index, node->high);
}

static void check_index(checker *c, type *array, const type_node *node) {
    array->index =
        require_ordinal_type(c, check_type(c, node->index), node->index->where, "an array's index");
    if (node->kind == TYPE_NODE_CONFORMANT) {
        array->low_bound = declare(c, node->names, SYMBOL_VARIABLE, array->index);
        array->high_bound = declare(c, node->names->next, SYMBOL_VARIABLE, array->index);
        array->low_bound->role = array->high_bound->role = ROLE_BOUND;
    }
}

/* A dimension is variable if its own bounds are, or those of one inside it. */
type *check_array(checker *c, const type_node *node, bool may_vary) {
    bool varies = may_vary && has_variable_bounds(c, node);
    bool is_fixed = node->kind == TYPE_NODE_ARRAY && !varies;
    type *made = new_type(c->job, is_fixed ? TYPE_ARRAY : TYPE_CONFORMANT, node->where);
    made->packed = node->packed;
    if (varies) {
        check_variable_index(c, made, node->index);
    } else {
        check_index(c, made, node);
    }
    made->element = varies && node->element->kind == TYPE_NODE_ARRAY
                        ? check_array(c, node->element, true)
                        : check_type(c, node->element);
    made->is_bitpacked = is_fixed && node->bitpacked && is_ordinal(made->element) &&
                         made->element != c->program->char_type;
    include_part(made, made->element);
    if (is_fixed && made->index->kind == TYPE_ERROR) {
        return c->program->error_type;
    }
    return is_fixed && is_turbo(c->job) ? canonical_array(c, made) : made;
}

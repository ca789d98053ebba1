/* Expressions: the walk, conditions, and conversions between ordinal types. */
#include "pascal/plan/lower.h"

const expression *unwrap(const expression *node) {
    while (node->kind == EXPRESSION_PARENTHESES) {
        node = node->left;
    }
    return node;
}

operand *load(lowering *l, operand *place, span where) {
    require_defined(l, place, where);
    return strengthened(l, place);
}

/* An array or a record, as a place; a string constant is one too. */
operand *lower_structure(lowering *l, const expression *node) {
    node = unwrap(node);
    if (node->kind != EXPRESSION_STRING) {
        operand *place = lower_place(l, node, ACCESS_READ);
        require_whole(l, place, node->where);
        return place;
    }
    operand *text = new_operand(l, OPERAND_STRING, node->type, NULL, NULL);
    text->text = node->string;
    text->integer = node->integer;
    return new_operand(l, OPERAND_TARGET, node->type, text, NULL);
}

/* A value whose declared type fits goes unchecked, so copying an undefined one is no fault. */
operand *convert(lowering *l, operand *value, const type *from, type *to, span where) {
    if (to->kind == TYPE_REAL) {
        return to_real(l, value);
    }
    if (!is_ordinal(to) || !l->checks || range_within(value->range, declared_range(to)) ||
        range_within(declared_range(from), declared_range(to))) {
        return value;
    }
    value = repeatable(l, value);
    check(l, "check_range", where, to,
          OPERANDS(value, integer_operand(l, to->low), integer_operand(l, to->high)));
    return with_range(l, value, declared_range(to));
}

operand *lower_converted(lowering *l, const expression *node, type *to) {
    if (to->holds_unique) {
        return lower_moved(l, node);
    }
    return convert(l, lower_value(l, node), node->type, to, node->where);
}

/* The right operand's steps, if it has any, run only when it is needed. */
static operand *lower_short_circuit(lowering *l, const expression *node) {
    operand *left = lower_value(l, node->left);
    step *right_steps = NULL;
    step **outer = begin_steps(l, &right_steps);
    operand *right = lower_value(l, node->right);
    step **right_end = l->next_step;
    end_steps(l, outer);
    if (right_steps == NULL) {
        return compare(l, node->operation, left, right);
    }
    operand *result = define_temporary(l, l->program->boolean_type, left);
    step *branch = add_step(l, STEP_IF);
    branch->value = node->operation == TOKEN_AND ? result : negation(l, result);
    branch->body = right_steps;
    outer = begin_steps(l, right_end);
    assign(l, result, right);
    end_steps(l, outer);
    return result;
}

static operand *lower_string_relation(lowering *l, const expression *node) {
    operand *left = load(l, lower_structure(l, node->left), node->left->where);
    if (node->right->has_call) {
        left = copy_of(l, left, left->type);
    }
    operand *right = load(l, lower_structure(l, node->right), node->right->where);
    operand *order =
        helper(l, "compare", l->program->integer_type,
               OPERANDS(address_of(l, left), address_of(l, right), element_count(l, left->type)));
    return compare(l, node->operation, order, integer_operand(l, 0));
}

static operand *lower_binary(lowering *l, const expression *node) {
    if (node->operation == TOKEN_AND || node->operation == TOKEN_OR) {
        return lower_short_circuit(l, node);
    }
    if (node->operation == TOKEN_IN) {
        return lower_membership(l, node);
    }
    if (node->left->type->kind == TYPE_SET) {
        return lower_set_relation(l, node);
    }
    if (node->left->type->kind == TYPE_ARRAY) {
        return lower_string_relation(l, node);
    }
    operand *left = stable_before(l, lower_value(l, node->left), node->right->has_call);
    operand *right = lower_value(l, node->right);
    if (left->type->kind == TYPE_REAL || right->type->kind == TYPE_REAL ||
        node->operation == TOKEN_SLASH) {
        left = to_real(l, left);
        right = to_real(l, right);
    }
    if (node->type->kind == TYPE_BOOLEAN) {
        return compare(l, node->operation, left, right);
    }
    return lower_arithmetic(l, node, left, right);
}

static operand *lower_constant(lowering *l, const expression *node) {
    if (node->kind == EXPRESSION_ORDINAL) {
        return integer_operand(l, node->integer);
    }
    operand_kind kind = node->kind == EXPRESSION_REAL ? OPERAND_REAL : OPERAND_INTEGER;
    operand *made = new_operand(l, kind, node->type, NULL, NULL);
    if (kind == OPERAND_REAL) {
        made->real = node->real;
    }
    return made;
}

operand *lower_value(lowering *l, const expression *node) {
    node = unwrap(node);
    switch (node->kind) {
    case EXPRESSION_ORDINAL:
    case EXPRESSION_REAL:
    case EXPRESSION_NIL:
        return lower_constant(l, node);
    case EXPRESSION_UNARY:
        return node->operation == TOKEN_NOT ? negation(l, lower_value(l, node->left))
                                            : lower_sign(l, node);
    case EXPRESSION_BINARY:
        return lower_binary(l, node);
    case EXPRESSION_CALL:
        return lower_call(l, node);
    case EXPRESSION_CLOSURE:
        return lower_closure(l, node);
    case EXPRESSION_SPAWN:
        return lower_spawn(l, node);
    case EXPRESSION_REQUIRED:
        if (node->symbol->required >= REQUIRED_FIRST_ADDED) {
            return lower_added_routine(l, node);
        }
        return node->symbol->required >= REQUIRED_EOF ? lower_file_function(l, node)
                                                      : lower_required_function(l, node);
    default: {
        operand *counter = loop_counter(l, node);
        return counter != NULL ? counter : load(l, lower_place(l, node, ACCESS_READ), node->where);
    }
    }
}

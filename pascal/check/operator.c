/* Operators: which operands each takes, and what it gives. Operands are already checked. */
#include "pascal/check/wide.h"

void check_unary(checker *c, expression *node) {
    if (is_turbo(c->job) && check_turbo_unary(c, node)) {
        return;
    }
    expression *operand = node->left;
    bool is_not = node->operation == TOKEN_NOT;
    bool fits = is_not ? operand->type->kind == TYPE_BOOLEAN : is_number(operand->type);
    if (!require_kind(c, operand, fits, is_not ? "boolean" : "a number")) {
        fail(c, node);
        return;
    }
    node->type = operand->type->host;
    if (is_not || (operand->kind != EXPRESSION_ORDINAL && operand->kind != EXPRESSION_REAL)) {
        return;
    }
    bool negates = node->operation == TOKEN_MINUS;
    become(node, operand);
    if (negates && node->kind == EXPRESSION_REAL) {
        node->real = -node->real;
    } else if (negates) {
        node->integer = -node->integer;
    }
}

static type *set_operation_type(checker *c, type *left, type *right) {
    if (left->kind != TYPE_SET || !are_compatible(left, right, c->strict)) {
        return NULL;
    }
    type *member = left->element != NULL ? left->element : right->element;
    type *result = set_value_type(c, member != NULL ? member->host : NULL);
    result->is_set_value = left->is_set_value && right->is_set_value;
    result->packed = left->packed || right->packed;
    return result;
}

static bool can_compare(checker *c, token_kind relation, const type *left, const type *right) {
    if (is_number(left) && is_number(right)) {
        return true;
    }
    if (!are_compatible(left, right, c->strict)) {
        return false;
    }
    if (left->kind == TYPE_POINTER) {
        return relation == TOKEN_EQUAL || relation == TOKEN_NOT_EQUAL;
    }
    if (left->kind == TYPE_SET) {
        return relation != TOKEN_LESS && relation != TOKEN_GREATER;
    }
    return is_ordinal(left) || is_string(left);
}

static bool can_be_member(const type *member, const type *set) {
    return is_ordinal(member) && set->kind == TYPE_SET &&
           (set->element == NULL || are_compatible(member, set->element, true));
}

/* Null where the operator does not take these operands. */
static type *binary_type(checker *c, token_kind operation, type *left, type *right) {
    const program *types = c->program;
    bool are_numbers = is_number(left) && is_number(right);
    bool are_integers = left->kind == TYPE_INTEGER && right->kind == TYPE_INTEGER;
    switch (operation) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_STAR:
        if (are_numbers) {
            return are_integers ? types->integer_type : types->real_type;
        }
        return set_operation_type(c, left, right);
    case TOKEN_SLASH:
        return are_numbers ? types->real_type : NULL;
    case TOKEN_DIV:
    case TOKEN_MOD:
        return are_integers ? types->integer_type : NULL;
    case TOKEN_AND:
    case TOKEN_OR:
        return left->kind == TYPE_BOOLEAN && right->kind == TYPE_BOOLEAN ? left->host : NULL;
    case TOKEN_IN:
        return can_be_member(left, right) ? types->boolean_type : NULL;
    default:
        return is_relation(operation) && can_compare(c, operation, left, right)
                   ? types->boolean_type
                   : NULL;
    }
}

static const char *binary_advice(token_kind operation, const type *left, const type *right) {
    if (operation == TOKEN_AND || operation == TOKEN_OR) {
        return "; put each comparison in parentheses, as in (a < b) and (b < c)";
    }
    if (operation == TOKEN_DIV && is_number(left) && is_number(right)) {
        return "; reals are divided with '/'";
    }
    return "";
}

void check_binary(checker *c, expression *node) {
    type *left = node->left->type;
    type *right = node->right->type;
    if (left->kind == TYPE_ERROR || right->kind == TYPE_ERROR) {
        fail(c, node);
        return;
    }
    if (is_turbo(c->job) && check_wide_operation(c, node)) {
        return;
    }
    if (node->operation == TOKEN_EITHER && left->kind == TYPE_SET) {
        check_symmetric_difference(c, node);
        return;
    }
    node->type = is_turbo(c->job) ? turbo_binary_type(c, node) : NULL;
    if (node->type == NULL) {
        node->type = binary_type(c, node->operation, left, right);
    }
    if (node->type != NULL && is_turbo(c->job)) {
        fold_binary(c, node);
        if (is_counted(node->type)) {
            note_allocation(c, node);
        }
    } else if (node->type == NULL && !(is_turbo(c->job) && check_own_operator(c, node))) {
        report(c->job, node->where, "'%s' cannot be used between %s and %s%s",
               token_spelling(node->operation), describe_type_of(c, node->left),
               describe_type_of(c, node->right), binary_advice(node->operation, left, right));
        fail(c, node);
    }
}

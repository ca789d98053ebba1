/* Literals and constants. */
#include "pascal/check/checker.h"

static type *string_type(checker *c, int64_t length) {
    type *string = hmget(c->string_types, length);
    if (string == NULL) {
        type *index = new_type(c->job, TYPE_INTEGER, (span){0, 0});
        index->host = c->program->integer_type;
        index->low = 1;
        index->high = length;
        string = new_type(c->job, TYPE_ARRAY, (span){0, 0});
        string->packed = true;
        string->index = index;
        string->element = c->program->char_type;
        hmput(c->string_types, length, string);
    }
    return string;
}

void check_literal(checker *c, expression *node) {
    if (node->kind == EXPRESSION_ORDINAL) {
        node->type = c->program->integer_type;
    } else if (node->kind == EXPRESSION_REAL) {
        node->type = c->program->real_type;
    } else if (node->kind != EXPRESSION_STRING) {
        fail(c, node);
    } else if (node->integer == 1) {
        node->kind = EXPRESSION_ORDINAL;
        node->integer = (unsigned char)node->string[0];
        node->type = c->program->char_type;
    } else {
        node->type = string_type(c, node->integer);
    }
}

void become_constant(expression *node, const expression *constant) {
    expression copy = *constant;
    copy.next = node->next;
    copy.where = node->where;
    *node = copy;
}

static bool is_folded(token_kind operation) {
    return operation == TOKEN_PLUS || operation == TOKEN_MINUS || operation == TOKEN_STAR ||
           operation == TOKEN_DIV;
}

bool is_constant_expression(checker *c, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_NAME: {
        const symbol *meaning = node->identifier.name->meaning;
        return !is_opened_field(c, node->identifier.name) &&
               (meaning == NULL || meaning->kind == SYMBOL_CONSTANT);
    }
    case EXPRESSION_BINARY:
        return is_folded(node->operation) && is_constant_expression(c, node->left) &&
               is_constant_expression(c, node->right);
    case EXPRESSION_UNARY:
    case EXPRESSION_PARENTHESES:
        return node->operation != TOKEN_NOT && is_constant_expression(c, node->left);
    default:
        return node->kind <= EXPRESSION_STRING;
    }
}

static bool fold(token_kind operation, int64_t left, int64_t right, int64_t *result) {
    switch (operation) {
    case TOKEN_PLUS:
        return !__builtin_add_overflow(left, right, result) && *result != INT64_MIN;
    case TOKEN_MINUS:
        return !__builtin_sub_overflow(left, right, result) && *result != INT64_MIN;
    case TOKEN_STAR:
        return !__builtin_mul_overflow(left, right, result) && *result != INT64_MIN;
    default:
        *result = right != 0 ? left / right : 0;
        return right != 0;
    }
}

static void check_constant_operation(checker *c, expression *node) {
    expression *left = node->left;
    expression *right = node->right;
    check_constant(c, left);
    check_constant(c, right);
    if (!require_kind(c, left, left->type->kind == TYPE_INTEGER, "integer") ||
        !require_kind(c, right, right->type->kind == TYPE_INTEGER, "integer")) {
        fail(c, node);
    } else if (!fold(node->operation, left->integer, right->integer, &left->integer)) {
        report(c->job, node->where, "this constant overflows or divides by zero");
        fail(c, node);
    } else {
        become_constant(node, left);
    }
}

void check_constant(checker *c, expression *node) {
    if (node->kind == EXPRESSION_BINARY && is_folded(node->operation)) {
        check_constant_operation(c, node);
    } else if (node->kind == EXPRESSION_PARENTHESES) {
        check_constant(c, node->left);
        become_constant(node, node->left);
    } else if (node->kind == EXPRESSION_UNARY && node->operation != TOKEN_NOT) {
        check_constant(c, node->left);
        check_unary(c, node);
    } else if (node->kind == EXPRESSION_NAME) {
        const symbol *meaning = look_up(c, &node->identifier);
        if (meaning->kind == SYMBOL_CONSTANT) {
            become_constant(node, meaning->constant);
        } else {
            report_misuse(c, &node->identifier, meaning, "a constant");
            fail(c, node);
        }
    } else if (node->kind > EXPRESSION_STRING) {
        report(c->job, node->where, "a constant is needed here");
        fail(c, node);
    } else {
        check_literal(c, node);
    }
}

void check_case_constants(checker *c, expression *list, const type *selector, value_entry **seen) {
    FOR_EACH(constant, list) {
        check_constant(c, constant);
        if (constant->kind == EXPRESSION_ERROR || selector->kind == TYPE_ERROR ||
            !require_kind(c, constant, are_compatible(selector, constant->type, true),
                          describe_type(c->job, selector->host))) {
            continue;
        }
        value_entry entry = {constant->integer};
        if (hmgeti(*seen, entry.key) >= 0) {
            report(c->job, constant->where, "%s is listed twice",
                   spelling(c->job, constant->where));
        }
        hmputs(*seen, entry);
    }
}

/* Literals and constants. */
#include "pascal/check/wide.h"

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

static type *integer_literal_type(checker *c, const expression *node) {
    if (!is_turbo(c->job)) {
        return c->program->integer_type;
    }
    return node->is_unsigned ? c->program->qword_type : c->program->literal_type;
}

/* Turbo Pascal gives a real the smallest type that holds it exactly. */
static type *real_literal_type(checker *c, const expression *node) {
    widest_real value = node->real;
    if (is_turbo(c->job) && (node->switches & SWITCH_DOUBLE_CONSTANTS) == 0 &&
        value == (float)value) {
        return c->program->single_type;
    }
    return value == (double)value ? c->program->real_type : c->program->extended_type;
}

void check_literal(checker *c, expression *node) {
    if (node->kind == EXPRESSION_ORDINAL) {
        node->type = integer_literal_type(c, node);
    } else if (node->kind == EXPRESSION_REAL) {
        node->type = real_literal_type(c, node);
    } else if (node->kind != EXPRESSION_STRING) {
        fail(c, node);
    } else if (node->units != NULL) {
        check_wide_literal(c, node);
    } else if (node->integer == 1) {
        node->kind = EXPRESSION_ORDINAL;
        node->integer = (unsigned char)node->string[0];
        node->type = c->program->char_type;
    } else {
        node->type = string_type(c, node->integer);
    }
}

static bool is_folded(token_kind operation) {
    return operation == TOKEN_PLUS || operation == TOKEN_MINUS || operation == TOKEN_STAR ||
           operation == TOKEN_DIV;
}

/* Whether a call in an array's bound could be worked out now. */
static bool may_be_constant_call(checker *c, const expression *call) {
    const symbol *meaning = call->left == NULL ? meaning_of(&call->identifier) : NULL;
    if (meaning == NULL || call->list == NULL ||
        (meaning->kind != SYMBOL_REQUIRED && meaning->kind != SYMBOL_TYPE)) {
        return false;
    }
    const symbol *named =
        call->list->kind == EXPRESSION_NAME ? meaning_of(&call->list->identifier) : NULL;
    bool asks_type = meaning->kind == SYMBOL_REQUIRED && meaning->required >= REQUIRED_LOW;
    if (!asks_type) {
        return is_constant_expression(c, call->list);
    }
    return named == NULL || !(is_counted(named->type) || named->type->kind == TYPE_CONFORMANT);
}

bool is_constant_expression(checker *c, const expression *node) {
    bool folds_all = is_turbo(c->job);
    switch (node->kind) {
    case EXPRESSION_NAME: {
        const symbol *meaning = node->identifier.name->meaning;
        return !is_opened_field(c, node->identifier.name) &&
               (meaning == NULL || meaning->kind == SYMBOL_CONSTANT);
    }
    case EXPRESSION_BINARY:
        return (folds_all || is_folded(node->operation)) && is_constant_expression(c, node->left) &&
               is_constant_expression(c, node->right);
    case EXPRESSION_UNARY:
    case EXPRESSION_PARENTHESES:
        return (folds_all || node->operation != TOKEN_NOT) && is_constant_expression(c, node->left);
    case EXPRESSION_CALL:
        return folds_all && may_be_constant_call(c, node);
    case EXPRESSION_FIELD:
        return folds_all && node->left->kind == EXPRESSION_NAME &&
               qualified_meaning(c, &node->left->identifier, &node->identifier) != NULL;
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
        become(node, left);
    }
}

static void check_turbo_constant(checker *c, expression *node) {
    bool was_needed = c->needs_constant;
    c->needs_constant = true;
    if (check_expression(c, node)->kind != TYPE_ERROR && !is_constant(node)) {
        report(c->job, node->where, "a constant is needed here, and '%s' has no constant value",
               spelling(c->job, node->where));
        fail(c, node);
    }
    c->needs_constant = was_needed;
}

void check_constant(checker *c, expression *node) {
    if (is_turbo(c->job)) {
        check_turbo_constant(c, node);
    } else if (node->kind == EXPRESSION_BINARY && is_folded(node->operation)) {
        check_constant_operation(c, node);
    } else if (node->kind == EXPRESSION_PARENTHESES) {
        check_constant(c, node->left);
        become(node, node->left);
    } else if (node->kind == EXPRESSION_UNARY && node->operation != TOKEN_NOT) {
        check_constant(c, node->left);
        check_unary(c, node);
    } else if (node->kind == EXPRESSION_NAME) {
        const symbol *meaning = look_up(c, &node->identifier);
        if (meaning->kind == SYMBOL_CONSTANT) {
            become(node, meaning->constant);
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

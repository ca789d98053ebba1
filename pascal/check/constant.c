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

void check_constant(checker *c, expression *node) {
    if (node->kind == EXPRESSION_UNARY) {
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

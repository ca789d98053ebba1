#include "pascal/check/walk.h"

void walk_expression(const tree_visitor *visitor, const expression *node) {
    if (node == NULL || visitor->on_expression == NULL) {
        return;
    }
    visitor->on_expression(visitor->context, node);
    if (node->kind == EXPRESSION_ROUTINE) {
        walk_expression(visitor, node->symbol->routine->expression); /* of a thunk */
    } else if (has_operands(node)) {
        walk_expression(visitor, node->left);
        walk_expression(visitor, node->right);
        walk_expression(visitor, node->digits);
        FOR_EACH(item, node->list) {
            walk_expression(visitor, item);
        }
    }
}

void walk_statements(const tree_visitor *visitor, const statement *first, const statement *parent) {
    FOR_EACH(node, first) {
        if (visitor->on_statement != NULL) {
            visitor->on_statement(visitor->context, node, parent);
        }
        if (node->kind == STATEMENT_EMPTY || node->kind == STATEMENT_GOTO) {
            continue;
        }
        if (node->kind != STATEMENT_COMPOUND) { /* which may be what is left of another kind */
            walk_expression(visitor, node->target);
            walk_expression(visitor, node->value);
            walk_expression(visitor, node->limit);
        }
        walk_statements(visitor, node->body, node);
        FOR_EACH(arm, node->arms) {
            walk_statements(visitor, arm->body, node);
        }
        walk_statements(visitor, node->otherwise, node);
    }
}

void walk_program(const compilation *job, const tree_visitor *visitor) {
    FOR_EACH(each, job->program->routines) {
        if (each->kind == ROUTINE_DECLARED && !each->module->is_library) {
            walk_statements(visitor, each->body, NULL);
        }
    }
    FOR_EACH(each, job->modules) {
        if (!each->is_library) {
            walk_statements(visitor, each->initialisation, NULL);
            walk_statements(visitor, each->finalisation, NULL);
        }
    }
}

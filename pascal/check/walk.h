/* A walk over the checked tree, for the passes that only read it. */
#ifndef PASCAL_CHECK_WALK_H
#define PASCAL_CHECK_WALK_H

#include "pascal/check/check.h"

/* Each callback may be null. A statement or an expression comes before its parts. */
typedef struct tree_visitor {
    void (*on_statement)(void *context, const statement *node, const statement *parent);
    void (*on_expression)(void *context, const expression *node);
    void *context;
} tree_visitor;

void walk_expression(const tree_visitor *visitor, const expression *node);
void walk_statements(const tree_visitor *visitor, const statement *first, const statement *parent);
/* Visits every statement and expression outside the built-in units. */
void walk_program(const compilation *job, const tree_visitor *visitor);

static inline bool has_operands(const expression *node) {
    return node->kind > EXPRESSION_NAME && node->kind != EXPRESSION_VARIABLE;
}

#endif

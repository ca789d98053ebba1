/* Calls of the program's own routines and closures. */
#include "pascal/check/checker.h"

bool check_argument_count(checker *c, expression *call, int wanted) {
    int given = 0;
    FOR_EACH(argument, call->list) {
        given++;
    }
    if (given != wanted) {
        report(c->job, call->where, "'%s' takes %d argument%s, but is given %d",
               spelling(c->job, call->identifier.where), wanted, wanted == 1 ? "" : "s", given);
    }
    return given == wanted;
}

static void check_call_of(checker *c, expression *node, symbol *called) {
    node->kind = EXPRESSION_CALL;
    node->symbol = called;
    node->type = called->type->element;
    node->has_call = true;
    check_arguments(c, node);
    note_call(c, c->routine->symbol, called, node->where);
}

static void check_closure_call(checker *c, expression *node, bool wants_result) {
    const type *closure = check_expression(c, node->left);
    node->identifier.where = node->left->where;
    bool fits =
        closure->pointer == POINTER_CLOSURE && wants_result == (closure->element->element != NULL);
    if (require_kind(c, node->left, fits, wants_result ? "a function" : "a procedure")) {
        check_call_of(c, node, closure->callee);
    } else {
        fail(c, node);
    }
}

static bool names_closure(checker *c, const name *called) {
    const symbol *meaning = called->meaning;
    return is_opened_field(c, called) || (meaning != NULL && meaning->kind == SYMBOL_VARIABLE &&
                                          meaning->type->pointer == POINTER_CLOSURE);
}

static bool is_callable(const symbol *meaning, bool wants_result) {
    if (meaning->kind == SYMBOL_REQUIRED) {
        return wants_result == is_required_function(meaning->required);
    }
    return meaning->kind != SYMBOL_TYPE && meaning->type->kind == TYPE_ROUTINE &&
           wants_result == (meaning->type->element != NULL);
}

void check_call(checker *c, expression *node, bool wants_result) {
    if (node->left == NULL && names_closure(c, node->identifier.name)) {
        node->left = NEW(&c->job->memory, expression);
        *node->left = (expression){.kind = EXPRESSION_NAME,
                                   .where = node->identifier.where,
                                   .identifier = node->identifier};
    }
    if (node->left != NULL) {
        check_closure_call(c, node, wants_result);
        return;
    }
    node->symbol = look_up(c, &node->identifier);
    if (!is_callable(node->symbol, wants_result)) {
        const char *wanted = node->list != NULL ? "a function" : "a value";
        report_misuse(c, &node->identifier, node->symbol, wants_result ? wanted : "a procedure");
        fail(c, node);
    } else if (node->symbol->kind == SYMBOL_REQUIRED) {
        check_required(c, node);
    } else {
        if (node->symbol->kind == SYMBOL_VARIABLE) {
            become_variable(c, node, node->symbol);
        }
        check_call_of(c, node, node->symbol);
    }
}

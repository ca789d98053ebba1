/* The few methods that procedural programs use. `value.name(...)` is a call of `helper_name`, which
 * sysutils declares, and `Type.create(...)` lists a dynamic array's elements. */
#include "pascal/check/checker.h"

#include <string.h>

static bool names_dynamic_array(const expression *node) {
    const symbol *meaning = node->kind == EXPRESSION_NAME ? meaning_of(&node->identifier) : NULL;
    return meaning != NULL && meaning->kind == SYMBOL_TYPE && is_counted(meaning->type) &&
           meaning->type->pointer != POINTER_STRING;
}

static bool has_helpers(const type *receiver) {
    return is_textual(receiver) || is_number(receiver);
}

void resolve_method(checker *c, expression *node) {
    expression *selection = node->kind == EXPRESSION_CALL && node->left != NULL ? node->left : node;
    if (!is_turbo(c->job) || selection->kind != EXPRESSION_FIELD) {
        return;
    }
    expression *receiver = selection->left;
    identifier method = selection->identifier;
    if (strcmp(method.name->text, "create") == 0 && names_dynamic_array(receiver)) {
        expression *elements = make_node(c, EXPRESSION_SET, node->where);
        elements->list = node->list;
        become(node, &(expression){.kind = EXPRESSION_CALL,
                                   .identifier = receiver->identifier,
                                   .list = elements});
        return;
    }
    if (!has_helpers(check_expression(c, receiver))) {
        return;
    }
    method.name = intern(c->job, arena_format(&c->job->memory, "helper_%s", method.name->text));
    if (meaning_of(&method) != NULL) {
        receiver->next = node->list;
        become(node,
               &(expression){.kind = EXPRESSION_CALL, .identifier = method, .list = receiver});
    }
}

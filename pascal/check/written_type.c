/* Types as the program wrote them, for messages. Several names may mean one type, as `integer` and
 * `smallint` do, so the name is found from the declaration of the variable and not from the type.
 */
#include "pascal/check/checker.h"

#include "pascal/base/limits.h"

/* Follows type names to the denoter that made `of`; null where they no longer lead to it. */
static const type_node *structure_of(const type_node *written, const type *of) {
    for (int steps = 0; written != NULL && written->kind == TYPE_NODE_NAME; steps++) {
        const symbol *named = meaning_of(written->names);
        bool leads_on = named != NULL && named->kind == SYMBOL_TYPE && named->type == of &&
                        steps < LIMIT_TYPE_NESTING;
        written = leads_on ? named->identifier.written_type : NULL;
    }
    return written;
}

const type_node *written_type_of(const expression *node) {
    switch (node->kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_CALL:
    case EXPRESSION_EXTERNAL:
        return node->symbol != NULL ? node->symbol->identifier.written_type : NULL;
    case EXPRESSION_FIELD:
        return node->field != NULL ? node->field->identifier.written_type : NULL;
    case EXPRESSION_PARENTHESES:
        return written_type_of(node->left);
    case EXPRESSION_INDEX:
    case EXPRESSION_TARGET:
    case EXPRESSION_BUFFER: {
        const type_node *whole = structure_of(written_type_of(node->left), node->left->type);
        return whole != NULL ? whole->element : NULL;
    }
    default:
        return NULL;
    }
}

const char *describe_written(checker *c, const type *of, const type_node *written) {
    bool is_named = written != NULL && written->kind == TYPE_NODE_NAME && of->kind != TYPE_ERROR;
    return is_named ? spelling(c->job, written->names->where) : describe_type(c->job, of);
}

const char *describe_type_of(checker *c, const expression *node) {
    const type_node *written = written_type_of(node);
    if (written == NULL && node->type == c->program->integer_type) {
        return "integer"; /* and not int64, in which Turbo Pascal computes */
    }
    return describe_written(c, node->type, written);
}

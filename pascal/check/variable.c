/* Names in expressions, variable accesses, and what changes a variable. */
#include "pascal/check/checker.h"

void become_variable(checker *c, expression *node, symbol *variable) {
    node->kind = EXPRESSION_VARIABLE;
    node->symbol = variable;
    node->type = variable->type;
    variable->is_used_by_inner |= variable->owner != c->routine;
    /* Using a conformant array means using its bounds. */
    for (const type *schema = variable->type; schema->kind == TYPE_CONFORMANT;
         schema = schema->element) {
        schema->low_bound->is_used_by_inner |= variable->is_used_by_inner;
        schema->high_bound->is_used_by_inner |= variable->is_used_by_inner;
    }
}

bool is_opened_field(checker *c, const name *wanted) {
    for (size_t i = 0; i < arrlenu(c->withs); i++) {
        if (find_field(c, c->withs[i]->target->type, wanted) != NULL) {
            return true;
        }
    }
    return false;
}

/* Returns whether an open `with` accounts for the name. */
static bool check_opened_field(checker *c, expression *node) {
    for (ptrdiff_t i = arrlen(c->withs) - 1; i >= 0; i--) {
        type *record = c->withs[i]->target->type;
        if (record->kind == TYPE_ERROR && node->identifier.name->meaning == NULL) {
            fail(c, node);
            return true;
        }
        node->field = find_field(c, record, node->identifier.name);
        if (node->field != NULL) {
            node->kind = EXPRESSION_FIELD;
            node->type = node->field->type;
            node->left = NEW(&c->job->memory, expression);
            *node->left = (expression){.kind = EXPRESSION_WITH_RECORD,
                                       .where = node->where,
                                       .type = record,
                                       .with = c->withs[i]};
            return true;
        }
    }
    return false;
}

void check_name(checker *c, expression *node) {
    if (check_opened_field(c, node)) {
        return;
    }
    symbol *meaning = look_up(c, &node->identifier);
    if (meaning->kind == SYMBOL_CONSTANT) {
        become_constant(node, meaning->constant);
    } else if (meaning->kind == SYMBOL_VARIABLE && meaning->role != ROLE_ROUTINE) {
        become_variable(c, node, meaning);
    } else if (meaning->kind == SYMBOL_TYPE) {
        report_misuse(c, &node->identifier, meaning, "a value");
        fail(c, node);
    } else {
        check_call(c, node, true);
    }
}

static bool is_variable(const expression *node) {
    switch (node->kind) {
    case EXPRESSION_VARIABLE:
        return node->symbol->role != ROLE_BOUND;
    case EXPRESSION_INDEX:
    case EXPRESSION_FIELD:
    case EXPRESSION_TARGET:
    case EXPRESSION_BUFFER:
        return true;
    default:
        return false;
    }
}

bool require_variable(checker *c, expression *node, const char *purpose) {
    if (!is_variable(node) && node->type->kind != TYPE_ERROR) {
        report(c->job, node->where, "%s needs a variable, and '%s' is not one", purpose,
               spelling(c->job, node->where));
    }
    return is_variable(node);
}

static void refuse_selection(checker *c, expression *node, const char *wanted) {
    report(c->job, node->where, "'%s' is %s, not %s", spelling(c->job, node->left->where),
           describe_type(c->job, node->left->type), wanted);
    fail(c, node);
}

static void check_index(checker *c, expression *node) {
    const type *array = node->left->type;
    if (!is_array(array)) {
        refuse_selection(c, node, "an array");
        return;
    }
    require_kind(c, node->right, are_compatible(array->index, node->right->type, true),
                 describe_type(c->job, array->index->host));
    node->type = array->element;
}

static void check_field(checker *c, expression *node) {
    const type *record = node->left->type;
    if (record->kind != TYPE_RECORD) {
        refuse_selection(c, node,
                         record->kind == TYPE_POINTER ? "a record; is a '^' missing?" : "a record");
        return;
    }
    node->field = find_field(c, record, node->identifier.name);
    if (node->field == NULL) {
        report(c->job, node->identifier.where, "'%s' has no field '%s'%s",
               spelling(c->job, node->left->where), spelling(c->job, node->identifier.where),
               suggest_field(c, record, node->identifier.name));
        fail(c, node);
        return;
    }
    node->type = node->field->type;
}

static void check_target(checker *c, expression *node) {
    const type *from = node->left->type;
    if (from->kind != TYPE_POINTER && from->kind != TYPE_FILE) {
        refuse_selection(c, node, "a pointer or a file");
        return;
    }
    node->kind = from->kind == TYPE_FILE ? EXPRESSION_BUFFER : EXPRESSION_TARGET;
    node->type = from->element;
}

void check_selection(checker *c, expression *node) {
    if (node->left->type->kind == TYPE_ERROR ||
        !require_variable(c, node->left, "selecting a part with '[', '.' or '^'")) {
        fail(c, node);
    } else if (node->kind == EXPRESSION_INDEX) {
        check_index(c, node);
    } else if (node->kind == EXPRESSION_FIELD) {
        check_field(c, node);
    } else {
        check_target(c, node);
    }
}

/* The variable that `node` is an element or field of, or null. */
static const expression *container(const expression *node) {
    if (node->kind != EXPRESSION_INDEX && node->kind != EXPRESSION_FIELD) {
        return NULL;
    }
    return node->left->kind == EXPRESSION_WITH_RECORD ? node->left->with->target : node->left;
}

bool is_in_packed(const expression *node) {
    const expression *whole = container(node);
    return whole != NULL && (whole->type->packed || is_in_packed(whole));
}

void note_change(checker *c, const expression *variable) {
    const expression *root = variable;
    while (container(root) != NULL) {
        root = container(root);
    }
    if (root->kind != EXPRESSION_VARIABLE) {
        c->routine->changes_outside = true;
        return;
    }
    symbol *changed = root->symbol;
    changed->is_changed = true;
    changed->is_changed_by_inner |= changed->owner != c->routine;
    c->routine->changes_outside |= changed->owner != c->routine || changed->role == ROLE_VAR;
    if (changed->controls_loop) {
        report(c->job, variable->where, "'%s' controls a 'for' loop and cannot be changed in it",
               spelling(c->job, variable->where));
    }
}

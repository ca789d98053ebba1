/* The values of typed constants and initialised variables. */
#include "pascal/check/checker.h"

#include <inttypes.h>

static void check_elements(checker *c, type *array, expression *list) {
    int64_t count = 0;
    FOR_EACH(item, list->list) {
        check_first_value(c, array->element, item);
        count++;
    }
    if (array->pointer == POINTER_ARRAY) {
        note_allocation(c, list);
    } else if ((uint64_t)count - 1 != (uint64_t)array->index->high - (uint64_t)array->index->low) {
        report(c->job, list->where, "this list has %" PRId64 " values, but %s needs %" PRIu64,
               count, describe_type(c->job, array),
               (uint64_t)array->index->high - (uint64_t)array->index->low + 1);
    }
}

static void check_named_fields(checker *c, type *record, expression *list) {
    FOR_EACH(item, list->list) {
        const identifier *id = item->names_field;
        field *named = id != NULL ? find_field(c, record, id->name) : NULL;
        if (named == NULL) {
            report(c->job, id != NULL ? id->where : item->where,
                   "expected a field of %s here, as in (field: value; ...)",
                   describe_type(c->job, record));
            return;
        }
        check_first_value(c, named->type, item);
        item->names_field->field = named;
    }
}

static bool is_fixed_address(const expression *variable) {
    while (variable->kind == EXPRESSION_FIELD ||
           (variable->kind == EXPRESSION_INDEX && is_constant(variable->right))) {
        variable = variable->left;
    }
    return variable->kind == EXPRESSION_VARIABLE && variable->symbol->owner != NULL &&
           (variable->symbol->owner->parent == NULL || variable->symbol->role == ROLE_OWN);
}

static bool is_known_at_start(const expression *value) {
    switch (value->kind) {
    case EXPRESSION_CAST:
        return is_known_at_start(value->left);
    case EXPRESSION_ADDRESS:
        return is_fixed_address(value->left);
    case EXPRESSION_CLOSURE:
        return value->symbol->routine->has_fixed_closure;
    case EXPRESSION_LIST:
        FOR_EACH(item, value->list) {
            if (!is_known_at_start(item)) {
                return false;
            }
        }
        return true;
    default:
        return is_constant(value) || value->kind == EXPRESSION_ERROR;
    }
}

void check_first_value(checker *c, type *of, expression *value) {
    bool is_list = value->kind == EXPRESSION_LIST;
    if (is_list && of->kind == TYPE_RECORD) {
        value->type = of;
        check_named_fields(c, of, value);
    } else if (is_list && !of->is_short_string &&
               (of->kind == TYPE_ARRAY || of->pointer == POINTER_ARRAY)) {
        value->type = of;
        check_elements(c, of, value);
    } else if (is_list && value->list != NULL && value->list->next == NULL) {
        become(value, value->list);
        check_first_value(c, of, value);
    } else if (is_list && of->kind != TYPE_ERROR) {
        report(c->job, value->where, "%s takes one value, not a list", describe_type(c->job, of));
    } else if (!is_list) {
        check_expression_for(c, value, of);
        check_assignable(c, of, value, "assign %s to %s");
        if (!is_known_at_start(value)) {
            report(c->job, value->where, "a first value must be a constant");
        }
    }
}

/* Calls of the run time's routines that the built-in units declare. runtime/system/system.h has the
 * other side, and says how each kind of parameter arrives. */
#include "pascal/lower/extent.h"

#include "pascal/lower/stored.h"
#include "pascal/runtime/system/system.h"

#include <stb/stb_ds.h>
#include <string.h>

void quieten_files(lowering *l) {
    if ((l->switches & SWITCH_QUIET_FILES) != 0) {
        serve(l, SERVICE_quieten_files, NO_SITE, OPERANDS(integer_operand(l, 1)));
        defer(l, SERVICE_quieten_files, NO_SITE, OPERANDS(integer_operand(l, 0)));
    }
}

static operand *lower_format_value(lowering *l, const expression *item) {
    const type *of = item->type;
    if (is_textual(of)) {
        return lower_text(l, item, true);
    }
    return stable(l, (of->kind == TYPE_REAL ? lower_shown_real : lower_value)(l, item));
}

static pas_value_kind kind_of_value(lowering *l, const expression *item) {
    type *of = item->type;
    if (is_textual(of)) {
        return PAS_VALUE_TEXT;
    }
    if (of->kind == TYPE_REAL) {
        return of->real_format == REAL_CURRENCY ? PAS_VALUE_CURRENCY : PAS_VALUE_REAL;
    }
    bool is_wide = item->kind == EXPRESSION_ORDINAL && of == l->program->literal_type
                       ? item->integer < INT32_MIN || item->integer > UINT32_MAX
                       : size_of(l->job, of) > sizeof(int32_t);
    return of->is_unsigned ? PAS_VALUE_QWORD : is_wide ? PAS_VALUE_INT64 : PAS_VALUE_INTEGER;
}

/* The values are worked out first, since the texts among them may move. */
static operand *lower_format_values(lowering *l, const expression *list, int64_t *count) {
    operand **values = NULL;
    FOR_EACH(item, list) {
        operand *value = lower_format_value(l, item);
        arrput(values, value);
    }
    *count = arrlen(values);
    type *words = words_type(l->job, (uint64_t)*count * sizeof(pas_value) / sizeof(void *) + 1);
    operand *table = address_of(l, structured_temporary(l, words));
    int64_t index = 0;
    FOR_EACH(item, list) {
        ir_service service = is_textual(item->type)          ? SERVICE_give_text
                             : item->type->kind == TYPE_REAL ? SERVICE_give_real
                                                             : SERVICE_give_integer;
        operand *kind = integer_operand(l, kind_of_value(l, item));
        serve(l, service, NO_SITE, OPERANDS(table, integer_operand(l, index), values[index], kind));
        index++;
    }
    arrfree(values);
    return table;
}

static operand *lower_reference(lowering *l, const symbol *formal, const expression *actual,
                                bool is_late) {
    access purpose = formal->role == ROLE_VAR ? ACCESS_WRITE : ACCESS_READ;
    bool is_untyped = formal->type == l->program->untyped_type;
    operand *place = (is_untyped ? lower_untyped : lower_place)(l, actual, purpose);
    place = is_late ? stable_place(l, place) : place;
    return is_untyped ? span_of(l, place, actual->where) : address_of(l, place);
}

static void add_argument(lowering *l, operand ***passed, const symbol *formal,
                         const expression *actual, bool is_late) {
    const program *types = l->program;
    operand *value = NULL;
    int64_t number = -1;
    if (formal->type == types->any_text_type) {
        value = lower_text(l, actual, is_late);
    } else if (formal->type == types->any_values_type) {
        value = lower_format_values(l, actual->list, &number);
    } else if (formal->role == ROLE_VAR || formal->type == types->untyped_type) {
        value = lower_reference(l, formal, actual, is_late);
    } else {
        value = stable_before(l, lower_converted(l, actual, formal->type), is_late);
    }
    if (formal->type == types->any_file_type) {
        number = actual->type->is_text      ? 0
                 : actual->type->is_untyped ? PAS_UNTYPED_FILE
                                            : (int64_t)size_of(l->job, actual->type->element);
    }
    arrput(*passed, value);
    if (formal->type == types->any_file_type || formal->type == types->any_values_type) {
        arrput(*passed, integer_operand(l, number));
    }
}

operand *lower_external(lowering *l, const expression *node) {
    operand *result = NULL;
    if (lower_memory_routine(l, node, &result)) {
        return result;
    }
    const expression *last_call = last_with_call(node->list);
    const symbol *formal = node->symbol->type->parameters;
    operand **passed = NULL;
    FOR_EACH(actual, node->list) {
        last_call = actual == last_call ? NULL : last_call;
        add_argument(l, &passed, formal, actual, last_call != NULL);
        formal = formal->next;
    }
    const deferral *mark = l->deferred;
    quieten_files(l);
    step *call = serve(l, node->symbol->service, add_site(l, node->where, NULL),
                       (operands){passed, (int)arrlen(passed)});
    arrfree(passed);
    end_deferred(l, mark);
    if (node->type == NULL) {
        return NULL;
    }
    if (!is_any_string(node->type)) {
        return result_of(l, call, node->type);
    }
    return text_as(l, result_of(l, call, l->plan->text_type), node->type, node->where);
}

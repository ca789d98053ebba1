/* The arguments that only Turbo Pascal has: open arrays, untyped variables, and what the built-in
 * units take. */
#include "pascal/check/turbo.h"
#include "pascal/check/wide.h"

static type *array_of_length(checker *c, type *element, int64_t length, span where) {
    type *index = new_type(c->job, TYPE_INTEGER, where);
    index->host = c->program->integer_type;
    index->high = length - 1;
    type *made = new_type(c->job, TYPE_ARRAY, where);
    made->index = index;
    made->element = element;
    include_part(made, element);
    return made;
}

static void check_constructed(checker *c, type *element, expression *actual) {
    if (element->is_variant_record) {
        make_variant_records(c, element, actual);
    }
    int64_t length = 0;
    FOR_EACH(item, actual->list) {
        length++;
    }
    coerce_to_array(c, array_of_length(c, element, length, actual->where), actual);
}

/* `a[i..j]` keeps the type of `a`. */
static void check_slice(checker *c, expression *slice) {
    const type *whole = slice->type = check_expression(c, slice->left);
    expression *ends[] = {slice->right->left, slice->right->right};
    slice->kind = EXPRESSION_SLICE;
    slice->has_call = slice->left->has_call;
    require_kind(c, slice->left, is_array(whole) || whole->pointer == POINTER_ARRAY, "an array");
    for (size_t i = 0; i < 2; i++) {
        require_kind(c, ends[i], is_ordinal(check_expression(c, ends[i])), "an index");
        slice->has_call |= ends[i]->has_call;
    }
}

/* slice(a, n) is a[low(a)..low(a) + n - 1]. */
static void rewrite_slice_call(checker *c, expression *call) {
    if (call->kind != EXPRESSION_CALL || call->left != NULL ||
        call->identifier.name != intern(c->job, "slice") || meaning_of(&call->identifier) != NULL ||
        !check_argument_count(c, call, 2)) {
        return;
    }
    expression *whole = detach(c, call->list);
    check_expression(c, whole);
    expression *first = make_call_node(c, "low", whole, whole->where);
    expression *range = make_node(c, EXPRESSION_RANGE, call->where);
    range->left = first;
    range->right = make_binary(c, TOKEN_MINUS, make_binary(c, TOKEN_PLUS, first, call->list->next),
                               make_ordinal(c, c->program->literal_type, 1, call->where));
    become(call, &(expression){.kind = EXPRESSION_INDEX, .left = whole, .right = range});
}

static void check_open_array(checker *c, const symbol *formal, expression *actual) {
    type *element = formal->type->element;
    rewrite_slice_call(c, actual);
    if (actual->kind == EXPRESSION_INDEX && actual->right->kind == EXPRESSION_RANGE) {
        check_slice(c, actual);
    }
    const type *given = check_expression(c, actual);
    bool has_elements =
        (is_array(given) || is_counted(given)) && is_same_type(element, given->element);
    if (has_elements && has_packed_bits(c->job, actual->type)) {
        report(c->job, actual->where, "a bitpacked array cannot be passed as an open array");
    }
    if (!has_elements && is_same_type(element, given) && formal->role == ROLE_VALUE) {
        become(actual, &(expression){.kind = EXPRESSION_SET, .list = detach(c, actual)});
    } else if (!has_elements && is_same_type(element, given) && is_variable(actual)) {
        wrap_in_cast(c, actual, array_of_length(c, element, 1, actual->where));
        has_elements = actual->retypes = true;
        c->routine->untyped |= UNTYPED_ACCESS;
    }
    if (is_constructor(actual)) {
        check_constructed(c, element, actual);
    } else if (!has_elements && given->kind != TYPE_ERROR) {
        report(c->job, actual->where, "the parameter '%s' needs an array of %s, but is given %s",
               formal->identifier.name->text, describe_type(c->job, element),
               describe_type_of(c, actual));
    } else if (formal->role != ROLE_VALUE && given->pointer == POINTER_ARRAY) {
        note_store_behind(c, element);
    } else if (formal->role != ROLE_VALUE) {
        note_exposure(c, actual);
    }
}

static void check_untyped(checker *c, const symbol *formal, expression *actual) {
    check_expression(c, actual);
    if (require_layout(c, actual) && formal->role == ROLE_VAR &&
        require_variable(c, actual, "an untyped parameter")) {
        note_change(c, actual);
    }
}

static void check_format_values(checker *c, expression *actual) {
    check_expression(c, actual);
    FOR_EACH(item, actual->list) {
        actual->has_call |= item->has_call;
    }
}

/* Free Pascal would let the callee write past a shorter string, unless it is an open one. */
bool lends_string(const checker *c, const type *formal, const type *actual) {
    return formal != actual && formal->is_short_string && actual->is_short_string &&
           (formal->is_open_string || (c->switches & SWITCH_EXACT_STRINGS) == 0);
}

bool check_turbo_argument(checker *c, const symbol *formal, expression *actual) {
    const program *types = c->program;
    const type *wanted = formal->type;
    if (wanted->is_open) {
        check_open_array(c, formal, actual);
    } else if (wanted == types->untyped_type) {
        check_untyped(c, formal, actual);
    } else if (wanted == types->any_text_type) {
        check_expression(c, actual);
        narrow_text(c, actual);
        require_kind(c, actual, is_textual(actual->type), "a string");
    } else if (wanted == types->any_file_type) {
        require_kind(c, actual, check_expression(c, actual)->kind == TYPE_FILE, "a file");
    } else if (wanted == types->any_values_type) {
        check_format_values(c, actual);
    } else {
        return false;
    }
    return true;
}

/* Turbo Pascal's functions that no declaration could describe, as they take any type. */
#include "pascal/check/turbo.h"
#include "pascal/check/wide.h"

type *type_named_by(checker *c, expression *node) {
    resolve_qualified(c, node);
    if (node->kind != EXPRESSION_NAME || is_opened_field(c, node->identifier.name)) {
        return NULL;
    }
    const symbol *meaning = meaning_of(&node->identifier);
    return meaning != NULL && meaning->kind == SYMBOL_TYPE ? meaning->type : NULL;
}

static type *type_or_type_of(checker *c, expression *argument) {
    type *named = type_named_by(c, argument);
    return named != NULL ? named : check_expression(c, argument);
}

static void become_number(checker *c, expression *node, int64_t value) {
    become(node, make_ordinal(c, c->program->literal_type, value, node->where));
}

static void become_bound(checker *c, expression *node, type *ordinal, bool is_high) {
    if (ordinal->is_unsigned || ordinal->is_c_boolean) {
        become(node, make_ordinal(c, ordinal, is_high ? -1 : 0, node->where));
        return;
    }
    type *of = ordinal->kind == TYPE_INTEGER ? c->program->literal_type : ordinal->host;
    become(node, make_ordinal(c, of, is_high ? ordinal->high : ordinal->low, node->where));
}

static void check_length(checker *c, expression *node, const type *of) {
    const expression *argument = node->list;
    if (of->kind == TYPE_CHAR || of->is_wide_char) {
        become_number(c, node, 1);
    } else if (argument->kind == EXPRESSION_STRING) {
        become_number(c, node, argument->integer);
    } else if (argument->type != NULL && points_to_object(of) && is_wide_text(of)) {
        coerce(c, c->program->wide_string_type, node->list);
        node->type = c->program->integer_type;
        node->has_call = true;
    } else if (of->kind == TYPE_ARRAY && !of->is_short_string) {
        become_number(c, node, of->index->high - of->index->low + 1);
    } else if (argument->type != NULL && (is_array(of) || is_counted(of) || is_textual(of))) {
        node->type = c->program->integer_type;
    } else if (of->kind != TYPE_ERROR) {
        report(c->job, argument->where, "expected a string or an array here, but found %s",
               describe_type(c->job, of));
    }
}

static void check_bound(checker *c, expression *node, type *of) {
    bool is_high = node->symbol->required == REQUIRED_HIGH;
    if (is_ordinal(of) || of->kind == TYPE_ARRAY || (of->kind == TYPE_SET && of->element != NULL)) {
        become_bound(c, node,
                     is_ordinal(of)         ? of
                     : of->kind == TYPE_SET ? of->element
                                            : of->index,
                     is_high);
    } else if ((is_counted(of) || of->is_open) && !is_high) {
        become_number(c, node, of->pointer == POINTER_STRING);
    } else if (node->list->type != NULL && (is_counted(of) || of->kind == TYPE_CONFORMANT)) {
        node->type = is_counted(of) ? c->program->integer_type : of->index->host;
    } else if (of->kind != TYPE_ERROR) {
        report(c->job, node->list->where, "%s has no lowest or highest value",
               describe_type(c->job, of));
    }
}

static void check_size(checker *c, expression *node, type *of) {
    int64_t scale = node->symbol->required == REQUIRED_BITSIZEOF ? 8 : 1;
    if (of->kind == TYPE_CONFORMANT && scale == 1) {
        node->type = c->program->integer_type;
    } else if (scale == 8 && node->list->type != NULL) {
        become_number(c, node, (int64_t)access_bits(c->job, node->list));
    } else if (of->kind != TYPE_ERROR) {
        become_number(c, node, scale * (int64_t)type_bytes(c->job, of));
    }
}

static void check_default(checker *c, expression *node, type *of) {
    expression_kind kind = is_ordinal(of)             ? EXPRESSION_ORDINAL
                           : of->kind == TYPE_REAL    ? EXPRESSION_REAL
                           : of->kind == TYPE_POINTER ? EXPRESSION_NIL
                           : of->kind == TYPE_SET     ? EXPRESSION_SET
                                                      : EXPRESSION_LIST;
    become(node, &(expression){.kind = kind,
                               .type = of->kind == TYPE_SET ? set_value_type(c, NULL) : of});
}

static void check_type_function(checker *c, expression *node) {
    type *of = type_or_type_of(c, node->list);
    node->has_call = node->list->has_call;
    if (is_set_expression(of) && of->element != NULL) {
        of = declared_set_of(c, of->element);
    } else if (node->list->type != NULL && !require_layout(c, node->list)) {
        return;
    }
    if (of->is_open_string && node->symbol->required != REQUIRED_LENGTH &&
        node->symbol->required != REQUIRED_LOW) {
        report(c->job, node->where,
               "the size of an open string is not known here; pass it as a number");
        return;
    }
    switch (node->symbol->required) {
    case REQUIRED_LENGTH:
        check_length(c, node, of);
        break;
    case REQUIRED_DEFAULT:
        check_default(c, node, of);
        break;
    case REQUIRED_SIZEOF:
    case REQUIRED_BITSIZEOF:
        check_size(c, node, of);
        break;
    default:
        check_bound(c, node, of);
    }
}

void check_integers(checker *c, expression *call, expression *first) {
    FOR_EACH(each, first) {
        require_kind(c, each, check_expression(c, each)->kind == TYPE_INTEGER, "integer");
        call->has_call |= each->has_call;
    }
}

/* copy(whole), copy(whole, first) or copy(whole, first, count). */
static void check_copy(checker *c, expression *node) {
    expression *whole = node->list;
    type *of = check_expression(c, whole);
    bool is_wide = is_wide_text(of);
    if (whole->next == NULL) {
        whole->next =
            make_ordinal(c, c->program->literal_type, is_textual(of) || is_wide, whole->where);
    }
    if (whole->next->next == NULL) {
        whole->next->next = make_ordinal(c, c->program->literal_type, INT64_MAX, whole->where);
    }
    if (is_wide) {
        become(node, make_call_node(c, "strata_wide_copy", NULL, node->where));
        node->list = whole;
        check_expression(c, node);
        return;
    }
    node->has_call = whole->has_call;
    check_integers(c, node, whole->next);
    if (check_argument_count(c, node, 3) &&
        require_kind(c, whole, is_textual(of) || is_counted(of), "a string or a dynamic array")) {
        node->type = of->pointer == POINTER_ARRAY ? of : text_result_type(c, whole, whole);
        if (is_counted(node->type)) {
            note_allocation(c, node);
        }
    }
}

static void check_concat(checker *c, expression *node) {
    expression *sum = node->list;
    FOR_EACH(part, node->list->next) {
        sum = make_binary(c, TOKEN_PLUS, sum, part);
    }
    check_expression(c, sum);
    become(node, sum);
}

static void check_rewritten(checker *c, expression *node) {
    expression *made = make_node(c, EXPRESSION_ADDRESS, node->where);
    made->left = node->list;
    if (node->symbol->required == REQUIRED_ASSIGNED) {
        made =
            make_binary(c, TOKEN_NOT_EQUAL, node->list, make_node(c, EXPRESSION_NIL, node->where));
    }
    check_expression(c, made);
    become(node, made);
}

void check_turbo_function(checker *c, expression *node) {
    required called = node->symbol->required;
    bool takes_many = called == REQUIRED_COPY || called == REQUIRED_CONCAT;
    if (!(takes_many && node->list != NULL) && !check_argument_count(c, node, 1)) {
        fail(c, node);
    } else if (called == REQUIRED_COPY) {
        check_copy(c, node);
    } else if (called == REQUIRED_CONCAT) {
        check_concat(c, node);
    } else if (called == REQUIRED_ASSIGNED || called == REQUIRED_ADDR) {
        check_rewritten(c, node);
    } else {
        check_type_function(c, node);
    }
    if (node->type == NULL) {
        fail(c, node);
    }
}

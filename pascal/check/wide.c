#include "pascal/check/wide.h"

#include "pascal/base/encoding.h"
#include "pascal/base/limits.h"

#include <string.h>

typedef struct wide_text {
    const uint16_t *units;
    uint32_t count;
} wide_text;

bool is_wide_text(const type *t) {
    bool holds_elements = is_array(t) || t->pointer == POINTER_STRING || points_to_object(t);
    return (holds_elements ? t->element : t)->host->is_wide_char;
}

static bool is_any_text(const type *t) {
    return is_textual(t) || is_wide_text(t);
}

static bool is_literal(const expression *node) {
    return node->kind == EXPRESSION_STRING || node->kind == EXPRESSION_ORDINAL;
}

/* As in Free Pascal, each byte of a literal is one character unless the source names its encoding.
 */
static wide_text units_of(checker *c, const expression *literal) {
    wide_text found = {literal->units, literal->unit_count};
    bool is_string = literal->kind == EXPRESSION_STRING;
    if (is_string && is_wide_text(literal->type)) {
        return found;
    }
    if (is_string && is_encoding_named(c->job, literal->where.start)) {
        found.units = literal_as_utf16(c->job, literal->where, literal->string,
                                       (uint32_t)literal->integer, &found.count);
        return found.units != NULL ? found : (wide_text){0};
    }
    bool is_high_byte = literal->type->kind == TYPE_CHAR && literal->integer > INT8_MAX;
    uint32_t code = is_high_byte
                        ? byte_as_character(c->job, literal->where.start, (char)literal->integer)
                        : (uint32_t)literal->integer;
    found.count = is_string ? (uint32_t)literal->integer : 1;
    uint16_t *units = arena_allocate(&c->job->memory, found.count * sizeof *units);
    for (uint32_t i = 0; i < found.count; i++) {
        units[i] = is_string ? (unsigned char)literal->string[i] : (uint16_t)code;
    }
    found.units = units;
    return found;
}

static void become_wide_string(checker *c, expression *node, wide_text text) {
    become(node, &(expression){.kind = EXPRESSION_STRING,
                               .type = c->program->wide_string_type,
                               .units = text.units,
                               .unit_count = text.count,
                               .integer = text.count});
}

void check_wide_literal(checker *c, expression *node) {
    if (node->unit_count == 1) {
        become(node, make_ordinal(c, c->program->wide_char_type, node->units[0], node->where));
    } else {
        become_wide_string(c, node, (wide_text){node->units, node->unit_count});
    }
}

static void become_call(checker *c, expression *node, const char *routine, expression *second) {
    expression *call = make_call_node(c, routine, node, node->where);
    call->list->next = second != NULL ? detach(c, second) : NULL;
    check_expression(c, call);
    become(node, call);
}

static void widen(checker *c, expression *value) {
    const type *of = value->type;
    if (of == c->program->wide_string_type) {
        return;
    }
    if (is_literal(value)) {
        become_wide_string(c, value, units_of(c, value));
    } else if (is_textual(of)) {
        become_call(c, value, "strata_widen", NULL);
    } else if (is_array(of)) {
        bool ends_at_null = of->is_open || of->index->low == 0;
        become_call(c, value, "strata_wide_array",
                    make_ordinal(c, c->program->boolean_type, ends_at_null, value->where));
    } else {
        become_call(c, value, is_ordinal(of) ? "strata_wide_character" : "strata_wide_pointed",
                    NULL);
    }
}

/* Returns false where some character needs more than a byte. */
static bool become_bytes(checker *c, expression *node, wide_text text) {
    char *bytes = arena_allocate(&c->job->memory, (size_t)text.count + 1);
    for (uint32_t i = 0; i < text.count; i++) {
        if (text.units[i] > (is_encoding_named(c->job, node->where.start) ? 0x7F : UINT8_MAX)) {
            return false;
        }
        bytes[i] = (char)text.units[i];
    }
    become(node, &(expression){.kind = EXPRESSION_STRING, .string = bytes, .integer = text.count});
    check_literal(c, node);
    return true;
}

void narrow_text(checker *c, expression *value) {
    if (!is_wide_text(value->type) ||
        (is_literal(value) && become_bytes(c, value, units_of(c, value)))) {
        return;
    }
    widen(c, value);
    become_call(c, value, "strata_narrow", NULL);
}

/* Each unit becomes two bytes, the high one first. */
void narrow_for_case(checker *c, expression *value) {
    if (!is_any_text(value->type)) {
        return;
    }
    widen(c, value);
    if (!is_literal(value)) {
        become_call(c, value, "strata_wide_key", NULL);
        return;
    }
    char *bytes = arena_allocate(&c->job->memory, 2 * (size_t)value->unit_count + 1);
    for (size_t i = 0; i < value->unit_count; i++) {
        bytes[2 * i] = (char)(value->units[i] >> 8);
        bytes[2 * i + 1] = (char)value->units[i];
    }
    become(value, &(expression){.kind = EXPRESSION_STRING,
                                .string = bytes,
                                .integer = 2 * (int64_t)value->unit_count});
    check_literal(c, value);
}

static bool coerce_to_character(checker *c, type *target, expression *value) {
    wide_text text = is_literal(value) ? units_of(c, value) : (wide_text){0};
    if (text.count == 1 && text.units != NULL && text.units[0] <= target->high) {
        become(value, make_ordinal(c, target->host, text.units[0], value->where));
    } else if (is_ordinal(value->type)) {
        wrap_in_cast(c, value, target);
        value->converts = value->is_checked = true;
    }
    return is_ordinal(value->type);
}

/* What a constant does not fill is nulls. */
static bool coerce_to_characters(checker *c, type *array, expression *value) {
    if (!is_literal(value)) {
        bool is_string = value->type->pointer == POINTER_STRING || value->type->is_short_string;
        if (is_string) {
            widen(c, value);
            wrap_in_cast(c, value, array);
        }
        return is_string;
    }
    wide_text text = units_of(c, value);
    uint64_t capacity = (uint64_t)array->index->high - (uint64_t)array->index->low + 1;
    become(value, &(expression){.kind = EXPRESSION_LIST, .type = array});
    expression **link = &value->list;
    for (uint32_t i = 0; i < text.count && i < capacity; i++, link = &(*link)->next) {
        *link = make_ordinal(c, array->element, text.units[i], value->where);
    }
    return true;
}

static bool coerce_to_pointer(checker *c, type *target, expression *value) {
    if (is_literal(value)) {
        widen(c, value);
    } else if (is_array(value->type) && is_wide_text(value->type)) {
        become(value, &(expression){.kind = EXPRESSION_ADDRESS, .left = detach(c, value)});
        check_expression(c, value);
    } else {
        return false;
    }
    c->routine->untyped |= UNTYPED_POINTERS;
    wrap_in_cast(c, value, target);
    value->converts = true;
    return true;
}

bool coerce_wide(checker *c, type *target, expression *value) {
    if (!is_any_text(target) || !is_any_text(value->type) || target->kind == TYPE_CONFORMANT ||
        are_compatible(target, value->type, false)) {
        return false;
    }
    if (is_ordinal(target)) {
        return coerce_to_character(c, target, value);
    }
    if (!is_wide_text(target)) {
        if (points_to_object(target) && !is_literal(value)) {
            return false;
        }
        narrow_text(c, value);
        return coerce(c, target, value);
    }
    if (target->pointer == POINTER_STRING) {
        widen(c, value);
        return true;
    }
    return (is_array(target) ? coerce_to_characters : coerce_to_pointer)(c, target, value);
}

static bool fold_wide_sum(checker *c, expression *node) {
    if (!is_literal(node->left) || !is_literal(node->right)) {
        return false;
    }
    wide_text left = units_of(c, node->left);
    wide_text right = units_of(c, node->right);
    if (left.count + right.count > LIMIT_CONSTANT_BYTES) {
        return false;
    }
    uint16_t *units =
        arena_allocate(&c->job->memory, (left.count + right.count + 1) * sizeof *units);
    for (uint32_t i = 0; i < left.count + right.count; i++) {
        units[i] = i < left.count ? left.units[i] : right.units[i - left.count];
    }
    become_wide_string(c, node, (wide_text){units, left.count + right.count});
    return true;
}

static void check_wide_relation(checker *c, expression *node) {
    if (is_ordinal(node->left->type) && is_ordinal(node->right->type)) {
        coerce_wide(c, c->program->wide_char_type, node->left);
        coerce_wide(c, c->program->wide_char_type, node->right);
    } else {
        become_call(c, node->left, "strata_wide_order", node->right);
        node->right = make_ordinal(c, c->program->literal_type, 0, node->right->where);
        node->has_call = true;
    }
    node->type = c->program->boolean_type;
    fold_binary(c, node);
}

bool check_wide_operation(checker *c, expression *node) {
    const type *left = node->left->type;
    const type *right = node->right->type;
    if (node->operation == TOKEN_IN && left->host->is_wide_char && right->kind == TYPE_SET &&
        right->element != NULL && right->element->kind == TYPE_CHAR) {
        node->type = c->program->boolean_type;
        return true;
    }
    bool are_pointers = points_to_object(left) && points_to_object(right);
    if (!is_any_text(left) || !is_any_text(right) || !(is_wide_text(left) || is_wide_text(right)) ||
        are_pointers || !(node->operation == TOKEN_PLUS || is_relation(node->operation))) {
        return false;
    }
    if (is_relation(node->operation)) {
        check_wide_relation(c, node);
    } else if (!fold_wide_sum(c, node)) {
        become_call(c, node->left, "strata_wide_sum", node->right);
        become(node, node->left);
    }
    return true;
}

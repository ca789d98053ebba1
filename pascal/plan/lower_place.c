/* Variable accesses: the place that each names, and the checks on the way to it. */
#include "pascal/plan/lower.h"

operand *low_bound(lowering *l, const type *array) {
    return array->kind == TYPE_CONFORMANT ? variable_place(l, array->low_bound)
                                          : integer_operand(l, array->index->low);
}

operand *high_bound(lowering *l, const type *array) {
    return array->kind == TYPE_CONFORMANT ? variable_place(l, array->high_bound)
                                          : integer_operand(l, array->index->high);
}

operand *element_count(lowering *l, const type *array) {
    operand *last = compute(l, TOKEN_MINUS, high_bound(l, array), low_bound(l, array));
    return compute(l, TOKEN_PLUS, last, integer_operand(l, 1));
}

operand *size_operand(lowering *l, type *of) {
    if (of->kind != TYPE_CONFORMANT) {
        return integer_operand(l, (int64_t)size_of(l->job, of));
    }
    return compute(l, TOKEN_STAR, element_count(l, of), size_operand(l, of->element));
}

operand *element_place(lowering *l, operand *array, operand *offset) {
    type *element = array->type->element;
    if (array->type->kind == TYPE_ARRAY) {
        return new_operand(l, OPERAND_ELEMENT, element, array, offset);
    }
    operand *address = helper(l, "element", element,
                              OPERANDS(address_of(l, array), offset, size_operand(l, element)));
    return new_operand(l, OPERAND_TARGET, element, stable_address(l, address), NULL);
}

operand *lower_offset(lowering *l, const type *array, const expression *index, span where) {
    operand *value = lower_value(l, index);
    bool is_fixed = array->kind == TYPE_ARRAY;
    bool is_safe = is_fixed ? range_within(value->range, declared_range(array->index))
                            : loop_keeps_within(l, index, array);
    if (l->checks && !is_safe) {
        value = repeatable(l, value);
        check(l, "check_index", where, array->index,
              OPERANDS(value, low_bound(l, array), high_bound(l, array)));
        if (is_fixed) {
            note_loop_index(l, index, declared_range(array->index));
        }
    }
    return compute(l, TOKEN_MINUS, value, low_bound(l, array));
}

operand *place_root(operand *place) {
    while (place->kind == OPERAND_FIELD || place->kind == OPERAND_ELEMENT) {
        place = place->left;
    }
    return place;
}

/* The roots of places are stable already, which leaves their indices. */
operand *stable_place(lowering *l, operand *place) {
    if (place->kind == OPERAND_FIELD) {
        return field_place(l, stable_place(l, place->left), place->field);
    }
    if (place->kind == OPERAND_ELEMENT) {
        operand *array = stable_place(l, place->left);
        return element_place(l, array, stable(l, place->right));
    }
    return place;
}

/* Checks that the object holding a place is alive; again, after a call that may have ended it. */
void recheck_place(lowering *l, operand *place) {
    operand *root = place_root(place);
    if (root->kind == OPERAND_OBJECT) {
        check(l, "check_pointer", root->source->where, NULL, OPERANDS(root->left));
    }
}

static operand *lower_element(lowering *l, const expression *node, access purpose) {
    operand *array = lower_place(l, node->left, purpose);
    if (node->right->has_call) {
        array = stable_place(l, array);
    }
    operand *offset = lower_offset(l, array->type, node->right, node->where);
    if (node->right->has_call) {
        recheck_place(l, array);
    }
    return element_place(l, array, offset);
}

static operand *lower_object(lowering *l, const expression *node) {
    operand *pointer = stable(l, lower_value(l, node->left));
    operand *object = new_operand(l, OPERAND_OBJECT, node->type, pointer, NULL);
    object->source = node->left;
    recheck_place(l, object);
    return object;
}

operand *lower_place(lowering *l, const expression *node, access purpose) {
    switch (node->kind) {
    case EXPRESSION_INDEX:
        return lower_element(l, node, purpose);
    case EXPRESSION_FIELD: {
        operand *record = lower_place(l, node->left, purpose);
        use_variant(l, record, node->field, purpose, node->where);
        return field_place(l, record, node->field);
    }
    case EXPRESSION_TARGET:
        return lower_object(l, node);
    case EXPRESSION_BUFFER:
        return lower_buffer(l, node, purpose);
    case EXPRESSION_WITH_RECORD:
        return node->with->opened->place;
    default:
        return variable_place(l, node->symbol);
    }
}

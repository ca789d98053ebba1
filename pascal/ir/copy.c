#include "pascal/ir/copy.h"

#include "pascal/ir/build.h"

ir_values ir_copy_values(ir_program *p, ir_values values) {
    ir_values made = ir_keep_values(p, NULL, values.count);
    for (int i = 0; i < values.count; i++) {
        made.items[i] = ir_copy_value(p, values.items[i]);
    }
    return made;
}

ir_value *ir_copy_value(ir_program *p, const ir_value *value) {
    if (value == NULL) {
        return NULL;
    }
    ir_value *made = ir_new_value(p, value->kind, value->type);
    *made = *value;
    if (value->kind == IR_FUNCTION) {
        made->arguments = ir_copy_values(p, value->arguments);
    } else if (ir_has_operands(value)) {
        made->left = ir_copy_value(p, value->left);
        made->right = ir_copy_value(p, value->right);
    }
    return made;
}

static bool are_equal_calls(const ir_value *one, const ir_value *other) {
    bool are_equal = one->service == other->service;
    for (int i = 0; are_equal && i < one->arguments.count; i++) {
        are_equal = ir_are_equal(one->arguments.items[i], other->arguments.items[i]);
    }
    return are_equal;
}

bool ir_are_equal(const ir_value *one, const ir_value *other) {
    if (one == NULL || other == NULL || one->kind != other->kind || one->type != other->type) {
        return one == other;
    }
    switch (one->kind) {
    case IR_INTEGER:
        return one->integer == other->integer;
    case IR_SLOT:
        return one->slot == other->slot;
    case IR_FUNCTION:
        return are_equal_calls(one, other);
    case IR_MEMBER:
    case IR_CONTAINER:
        return one->member == other->member && ir_are_equal(one->left, other->left);
    default:
        return ir_has_operands(one) && one->operation == other->operation &&
               ir_are_equal(one->left, other->left) && ir_are_equal(one->right, other->right);
    }
}

/* Operands, as the IR's values. */
#include "pascal/lower/export/exporter.h"

static const ir_operator operators[TOKEN_KINDS] = {
    [TOKEN_PLUS] = IR_ADD,        [TOKEN_MINUS] = IR_SUBTRACT,
    [TOKEN_STAR] = IR_MULTIPLY,   [TOKEN_SLASH] = IR_DIVIDE,
    [TOKEN_DIV] = IR_DIVIDE,      [TOKEN_MOD] = IR_REMAINDER,
    [TOKEN_EQUAL] = IR_EQUAL,     [TOKEN_NOT_EQUAL] = IR_UNEQUAL,
    [TOKEN_LESS] = IR_LESS,       [TOKEN_LESS_EQUAL] = IR_LESS_OR_EQUAL,
    [TOKEN_GREATER] = IR_GREATER, [TOKEN_GREATER_EQUAL] = IR_GREATER_OR_EQUAL,
    [TOKEN_AND] = IR_AND,         [TOKEN_OR] = IR_OR,
    [TOKEN_NOT] = IR_NOT};

/* The type that a number is worked out in. */
static ir_type *number_type(exporter *x, const type *of) {
    if (of->kind == TYPE_REAL) {
        return is_fixed_point(of) ? x->basic.integer : real_type(x, of);
    }
    return of->kind == TYPE_INTEGER ? x->basic.integer : x->basic.boolean;
}

/* An operand that is an address has the type of what it leads to, so the table is asked. */
static ir_type *function_type(exporter *x, const operand *call) {
    ir_class result = ir_services[call->service].result;
    switch (result) {
    case CLASS_INT:
        return call->type->kind == TYPE_INTEGER ? x->basic.integer : x->basic.boolean;
    case CLASS_REAL:
        return real_type(x, call->type);
    case CLASS_POINTER:
        return x->basic.pointer;
    case CLASS_ADDRESS:
        return x->basic.address;
    default:
        return export_type(x, call->type);
    }
}

static ir_value *export_function(exporter *x, const operand *call) {
    ir_values arguments = ir_keep_values(x->ir, NULL, call->arguments.count);
    for (int i = 0; i < arguments.count; i++) {
        arguments.items[i] = export_value(x, call->arguments.items[i]);
    }
    return ir_function(x->ir, function_type(x, call), call->service, arguments);
}

static ir_value *export_operation(exporter *x, ir_value_kind kind, const operand *value) {
    ir_value *made = ir_new_value(x->ir, kind, number_type(x, value->type));
    made->operation = operators[value->operation];
    made->left = export_value(x, value->left);
    made->right = value->right != NULL ? export_value(x, value->right) : NULL;
    return made;
}

static ir_value *export_real(exporter *x, const operand *value) {
    ir_value *made = ir_new_value(x->ir, IR_REAL, real_type(x, value->type));
    made->real = value->real;
    return made;
}

static ir_value *export_text(exporter *x, ir_value_kind kind, ir_type *of, const operand *value) {
    ir_value *made = ir_new_value(x->ir, kind, of);
    made->text = value->text;
    made->integer = value->integer;
    if (kind == IR_STRING) {
        made->character = x->basic.integers[false][value->type->element->is_wide_char ? 2 : 1];
    }
    return made;
}

static ir_value *slot_address(exporter *x, const ir_slot *slot) {
    return ir_address(x->ir, ir_slot_place(x->ir, slot));
}

ir_value *code_address(exporter *x, const ir_routine *routine) {
    ir_value *made = ir_new_value(x->ir, IR_CODE, x->basic.address);
    made->routine = routine;
    return made;
}

static ir_value *export_routine(exporter *x, const operand *value) {
    ir_value *code = code_address(x, x->routines[value->routine->number].routine);
    if (value->left == NULL) {
        return code;
    }
    ir_service pairing =
        x->job->options->dynamic_scope ? SERVICE_scoped_routine_value : SERVICE_routine_value;
    return ir_function(x->ir, x->basic.routine, pairing,
                       IR_VALUES(x->ir, code, export_value(x, value->left)));
}

static ir_value *element_at(exporter *x, ir_value *first, ir_value *index, ir_value *bytes) {
    return ir_function(x->ir, x->basic.address, SERVICE_element,
                       IR_VALUES(x->ir, first, index, bytes));
}

static ir_value *export_generated(exporter *x, const operand *value) {
    if (value->generated <= GENERATED_ABANDON) {
        return code_address(x, action_of(x, value->generated, value->type));
    }
    if (value->generated == GENERATED_PLACE) {
        int64_t offset = (int64_t)plan_of(x->job, value->routine)->record_offset;
        return element_at(x, slot_address(x, x->records),
                          ir_integer(x->ir, x->basic.integer, offset),
                          ir_integer(x->ir, x->basic.integer, 1));
    }
    return slot_address(x, value->kind == OPERAND_OF_TYPE
                               ? type_descriptor(x, value->generated, value->type)
                               : routine_descriptor(x, value->generated, value->routine));
}

static ir_value *follow_links(exporter *x, int64_t hops) {
    ir_value *link = ir_slot_place(x->ir, x->own->link);
    for (; hops > 1; hops--) {
        link = ir_member_place(x->ir, ir_target_place(x->ir, x->basic.link->element, link),
                               x->outer_link);
    }
    return link;
}

/* A link leads to a record's header. */
static ir_value *record_address(exporter *x, const operand *record) {
    if (record->left == NULL) {
        return ir_slot_place(x->ir, x->own->frame);
    }
    const routine *owner = record->routine;
    ir_value *made = ir_new_value(x->ir, IR_CONTAINER,
                                  ir_address_type(x->ir, x->routines[owner->number].record));
    made->left = export_value(x, record->left);
    made->member = exported(x, plan_of(x->job, owner)->header)->member;
    return made;
}

static ir_value *export_slot(exporter *x, const operand *place) {
    const exported_slot *stored = exported(x, place->slot);
    if (place->slot->home == HOME_RECORD) {
        ir_value *record = record_address(x, place->left);
        return ir_member_place(x->ir, ir_target_place(x->ir, record->type->element, record),
                               stored->member);
    }
    ir_value *whole =
        ir_slot_place(x->ir, place->slot->home == HOME_ROOT ? x->own->roots : stored->slot);
    return stored->member != NULL ? ir_member_place(x->ir, whole, stored->member) : whole;
}

static ir_value *pointed_address(exporter *x, const operand *place) {
    if (place->kind == OPERAND_ELEMENT) {
        ir_value *first = ir_address(x->ir, export_place(x, place->left));
        ir_value *index = export_value(x, place->right);
        return element_at(x, first, index, export_value(x, place->notes->stride));
    }
    ir_value *pointer = export_value(x, place->left);
    if (place->kind == OPERAND_TARGET) {
        return pointer;
    }
    return ir_function(x->ir, x->basic.address,
                       place->type->counted != NULL ? SERVICE_items : SERVICE_object,
                       IR_VALUES(x->ir, pointer));
}

ir_value *export_place(exporter *x, const operand *place) {
    if (place->kind == OPERAND_SLOT) {
        return export_slot(x, place);
    }
    if (place->kind == OPERAND_FIELD) {
        return ir_member_place(x->ir, export_place(x, place->left), export_field(x, place->field));
    }
    if (place->kind == OPERAND_ELEMENT && place->notes->stride == NULL) {
        ir_value *array = export_place(x, place->left);
        return ir_element_place(x->ir, array, export_value(x, place->right));
    }
    ir_value *target =
        ir_target_place(x->ir, stored_type(x, place->type), pointed_address(x, place));
    target->has_own_type = has_own_type(x->job, place);
    target->is_item = place->kind == OPERAND_ELEMENT && place->left->type->counted != NULL;
    return target;
}

ir_value *export_value(exporter *x, const operand *value) {
    switch (value->kind) {
    case OPERAND_INTEGER:
        return ir_integer(x->ir,
                          value->type->kind == TYPE_POINTER ? x->basic.pointer : x->basic.integer,
                          value->integer);
    case OPERAND_REAL:
        return export_real(x, value);
    case OPERAND_STRING:
        return is_counted(value->type) ? export_text(x, IR_STRING, x->basic.fixed_pointer, value)
                                       : export_text(x, IR_BYTES, x->basic.address, value);
    case OPERAND_GLOBAL:
        return export_text(x, IR_GLOBAL, x->basic.address, value);
    case OPERAND_SET:
        return slot_address(x, x->sets[value->integer]);
    case OPERAND_UNARY:
        return export_operation(x, IR_UNARY, value);
    case OPERAND_BINARY:
        return export_operation(x, IR_BINARY, value);
    case OPERAND_TO_REAL:
        return export_operation(x, IR_TO_REAL, value);
    case OPERAND_HELPER:
        return export_function(x, value);
    case OPERAND_ADDRESS:
        return ir_address(x->ir, export_place(x, value->left));
    case OPERAND_ROUTINE:
        return export_routine(x, value);
    case OPERAND_OF_TYPE:
    case OPERAND_OF_ROUTINE:
        return export_generated(x, value);
    case OPERAND_LINK:
        return follow_links(x, value->integer);
    case OPERAND_RECORD:
        return record_address(x, value);
    case OPERAND_ROOTS:
        return slot_address(x, x->own->roots);
    default: {
        ir_value *place = export_place(x, value);
        place->is_observed = x->observes && value->kind != OPERAND_SLOT;
        return place;
    }
    }
}

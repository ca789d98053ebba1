#include "pascal/ir/walk.h"

static void walk_values(const ir_visitor *visitor, ir_values values);

/* The callback may change a value into another kind, whose new parts are then not visited. */
static void walk_value(const ir_visitor *visitor, ir_value *value) {
    if (value == NULL) {
        return;
    }
    ir_value before = *value;
    visitor->on_value(visitor->context, value);
    if (before.kind == IR_FUNCTION) {
        walk_values(visitor, before.arguments);
    } else if (ir_has_operands(&before)) {
        walk_value(visitor, before.left);
        walk_value(visitor, before.right);
    }
}

static void walk_values(const ir_visitor *visitor, ir_values values) {
    for (int i = 0; i < values.count; i++) {
        walk_value(visitor, values.items[i]);
    }
}

void ir_walk_step(const ir_visitor *visitor, ir_step *step) {
    if (visitor->on_step != NULL) {
        visitor->on_step(visitor->context, step);
    }
    if (visitor->on_value != NULL) {
        walk_value(visitor, step->target);
        walk_value(visitor, step->value);
        walk_values(visitor, step->arguments);
    }
    ir_walk_steps(visitor, step->body);
    FOR_EACH(arm, step->arms) {
        ir_walk_steps(visitor, arm->body);
    }
    ir_walk_steps(visitor, step->otherwise);
}

void ir_walk_steps(const ir_visitor *visitor, ir_step *first) {
    FOR_EACH(each, first) {
        ir_walk_step(visitor, each);
    }
}

static void count_step(void *context, ir_step *step) {
    (void)step;
    *(int *)context += 1;
}

int ir_count_steps(ir_step *first) {
    int size = 0;
    ir_walk_steps(&(ir_visitor){count_step, NULL, &size}, first);
    return size;
}

static void note_address(void *context, ir_value *value) {
    (void)context;
    if (value->kind == IR_ADDRESS && value->left->kind == IR_SLOT) {
        ((ir_slot *)value->left->slot)->is_addressed = true;
    } else if (value->kind == IR_ADDRESS && value->left->kind == IR_MEMBER) {
        ((ir_member *)value->left->member)->is_addressed = true;
    }
}

void ir_find_addressed_slots(ir_program *program) {
    FOR_EACH(each, program->routines) {
        ir_walk_steps(&(ir_visitor){NULL, note_address, NULL}, each->steps);
    }
}

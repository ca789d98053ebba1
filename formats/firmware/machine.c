#include "formats/firmware/machine.h"

/* r0 to r3, r12 and the link register. */
enum { CLOBBERED_BY_CALL = 0x500F };

static const machine_value UNKNOWN = {VALUE_UNKNOWN, 0};

machine_state machine_at_entry(void) {
    return (machine_state){
        .registers = {[THUMB_SP] = {VALUE_IN_STACK, 0}, [THUMB_LR] = {VALUE_RETURN, 0}}};
}

int64_t machine_depth(const machine_state *state) {
    return -(int64_t)(int32_t)state->registers[THUMB_SP].number;
}

machine_value machine_read(const machine_state *state, thumb_operand operand) {
    if (operand.source == THUMB_CONSTANT) {
        return (machine_value){VALUE_CONSTANT, operand.constant};
    }
    return operand.source >= 0 ? state->registers[operand.source] : UNKNOWN;
}

static machine_value plus(machine_value value, uint32_t amount) {
    bool has_number = value.kind == VALUE_CONSTANT || value.kind == VALUE_IN_STACK;
    return has_number ? (machine_value){value.kind, value.number + amount} : UNKNOWN;
}

static bool is_case_table(machine_value table, const machine_code *code) {
    uint32_t label = 0;
    return table.kind == VALUE_CONSTANT && image_word(code->image, table.number, &label) &&
           label > code->start + 1 && label < code->end;
}

static machine_value load_indexed(const machine_state *state, machine_value left,
                                  machine_value right, const machine_code *code) {
    bool is_case = is_case_table(left, code) || is_case_table(right, code) ||
                   (state->has_case_table && left.kind == VALUE_UNKNOWN);
    return is_case ? (machine_value){VALUE_CASE_LABEL, 0} : UNKNOWN;
}

static machine_value compute(thumb_operation operation, machine_value left, machine_value right) {
    if (operation == THUMB_MOVE) {
        return left;
    }
    if (right.kind != VALUE_CONSTANT) {
        return operation == THUMB_ADD && left.kind == VALUE_CONSTANT ? plus(right, left.number)
                                                                     : UNKNOWN;
    }
    if (operation == THUMB_ADD || operation == THUMB_SUBTRACT) {
        return plus(left, operation == THUMB_ADD ? right.number : -right.number);
    }
    if (left.kind != VALUE_CONSTANT) {
        return UNKNOWN;
    }
    if (operation == THUMB_MOVE_TOP) {
        return (machine_value){VALUE_CONSTANT, (left.number & 0xFFFF) | right.number << 16};
    }
    return (machine_value){VALUE_CONSTANT, right.number < 32 ? left.number << right.number : 0};
}

bool machine_run(machine_state *state, const thumb_instruction *instruction,
                 const machine_code *code) {
    thumb_operation operation = instruction->operation;
    machine_value *stack = &state->registers[THUMB_SP];
    machine_value old_stack = *stack;
    if (operation >= THUMB_MOVE) {
        machine_value left = machine_read(state, instruction->left);
        machine_value right = machine_read(state, instruction->right);
        machine_value result = operation == THUMB_LOAD_INDEXED
                                   ? load_indexed(state, left, right, code)
                                   : compute(operation, left, right);
        state->registers[instruction->target] = result;
        state->has_case_table |= is_case_table(result, code);
    }
    stack->number += (uint32_t)instruction->stack_change;
    unsigned clobbered = operation == THUMB_CALL ? CLOBBERED_BY_CALL : instruction->clobbered;
    for (int number = 0; number < THUMB_REGISTERS; number++) {
        if (instruction->popped >> number & 1) {
            state->registers[number] = (machine_value){VALUE_RETURN, 0};
        } else if (clobbered >> number & 1) {
            state->registers[number] = UNKNOWN;
        }
    }
    if (operation == THUMB_IF_THEN) {
        state->conditional_count = instruction->left.constant;
    }
    if (operation != THUMB_PADDING) {
        state->follows_call = operation == THUMB_CALL;
    }
    if (stack->kind == VALUE_CONSTANT) { /* start-up code sets up the stack afresh */
        *stack = (machine_value){VALUE_IN_STACK, 0};
    }
    if (stack->kind != VALUE_IN_STACK) {
        *stack = old_stack;
        return false;
    }
    return true;
}

bool machine_merge(machine_state *state, const machine_state *other) {
    bool has_changed = machine_depth(other) > machine_depth(state);
    if (has_changed) {
        state->registers[THUMB_SP] = other->registers[THUMB_SP];
    }
    for (int number = 0; number < THUMB_PC; number++) {
        machine_value *value = &state->registers[number];
        const machine_value *rival = &other->registers[number];
        if (number != THUMB_SP && value->kind != VALUE_UNKNOWN &&
            (value->kind != rival->kind || value->number != rival->number)) {
            *value = UNKNOWN;
            has_changed = true;
        }
    }
    if (!state->has_case_table && other->has_case_table) {
        state->has_case_table = true;
        has_changed = true;
    }
    if (state->follows_call && !other->follows_call) {
        state->follows_call = false;
        has_changed = true;
    }
    return has_changed;
}

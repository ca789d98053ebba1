/* The 16-bit instructions of the C extension, by quadrant. */
#include "formats/firmware/targets/riscv.h"

/* A field of three bits names one of x8 to x15. */
static uint32_t popular(uint32_t half, unsigned lowest_bit) {
    return 8 + bits(half, lowest_bit + 2, lowest_bit);
}

/* In the first and third quadrants, `kind` 1 to 3 loads a double, a word and a float, and 5 to 7
 * stores them. */
static void transfer(instruction *out, uint32_t kind, uint32_t number, uint32_t base,
                     uint32_t offset) {
    uint32_t size = kind % 4 == 1 ? 2 * WORD : WORD;
    if (kind % 4 != 2) {
        emit_load(out, kind < 4 ? OP_LOAD_FLOAT : OP_STORE_FLOAT, 0, in_register(base), offset,
                  size);
    } else if (kind < 4) {
        emit_load(out, OP_LOAD, number, in_register(base), offset, size);
    } else {
        emit_store(out, riscv_register(number), in_register(base), offset, size);
    }
}

static void first_quadrant(uint32_t half, instruction *out) {
    uint32_t kind = bits(half, 15, 13);
    if (half == 0) {
        out->control = CONTROL_STOP;
    } else if (kind == 0) {
        uint32_t offset = bits(half, 10, 7) << 6 | bits(half, 12, 11) << 4 | bits(half, 5, 5) << 3 |
                          bits(half, 6, 6) << 2;
        emit(out, OP_ADD, popular(half, 2), in_register(RV_SP), number_operand(offset));
    } else if (kind == 4) {
        out->control = CONTROL_UNREADABLE;
    } else {
        uint32_t rest =
            kind % 4 == 1 ? bits(half, 6, 5) << 6 : bits(half, 5, 5) << 6 | bits(half, 6, 6) << 2;
        transfer(out, kind, popular(half, 2), popular(half, 7), bits(half, 12, 10) << 3 | rest);
    }
}

static void arithmetic(uint32_t half, operand small, instruction *out) {
    static const opcode with_number[] = {OP_SHIFT_RIGHT, OP_OTHER, OP_AND};
    static const opcode with_register[] = {OP_SUBTRACT, OP_XOR, OP_OR, OP_AND};
    uint32_t target = popular(half, 7);
    uint32_t kind = bits(half, 11, 10);
    if (kind < 3) {
        emit(out, with_number[kind], target, in_register(target), small);
    } else if (bit(half, 12)) {
        out->control = CONTROL_UNREADABLE;
    } else {
        emit(out, with_register[bits(half, 6, 5)], target, in_register(target),
             in_register(popular(half, 2)));
    }
}

static uint32_t jump_distance(uint32_t half) {
    return sign_extend(bits(half, 12, 12) << 11 | bits(half, 8, 8) << 10 | bits(half, 10, 9) << 8 |
                           bits(half, 6, 6) << 7 | bits(half, 7, 7) << 6 | bits(half, 2, 2) << 5 |
                           bits(half, 11, 11) << 4 | bits(half, 5, 3) << 1,
                       12);
}

static uint32_t branch_distance(uint32_t half) {
    return sign_extend(bits(half, 12, 12) << 8 | bits(half, 6, 5) << 6 | bits(half, 2, 2) << 5 |
                           bits(half, 11, 10) << 3 | bits(half, 4, 3) << 1,
                       9);
}

static uint32_t stack_change(uint32_t half) {
    return sign_extend(bits(half, 12, 12) << 9 | bits(half, 4, 3) << 7 | bits(half, 5, 5) << 6 |
                           bits(half, 2, 2) << 5 | bits(half, 6, 6) << 4,
                       10);
}

static void second_quadrant(uint32_t half, instruction *out) {
    uint32_t kind = bits(half, 15, 13);
    uint32_t target = bits(half, 11, 7);
    operand small = number_operand(sign_extend(bits(half, 12, 12) << 5 | bits(half, 6, 2), 6));
    if (kind == 0 && target == RV_ZERO) {
        out->control = CONTROL_PADDING;
    } else if (kind == 0) {
        emit(out, OP_ADD, target, in_register(target), small);
    } else if (kind == 1 || kind == 5) {
        riscv_jump_and_link(out, address_operand(out->address + jump_distance(half)),
                            kind == 1 ? RV_RA : RV_ZERO);
    } else if (kind == 2) {
        emit_move(out, target, small);
    } else if (kind == 3 && target == RV_SP) {
        emit(out, OP_ADD, RV_SP, in_register(RV_SP), number_operand(stack_change(half)));
    } else if (kind == 3) {
        emit_move(out, target, address_operand(small.constant << 12));
    } else if (kind == 4) {
        arithmetic(half, small, out);
    } else {
        emit(out, OP_COMPARE, 0, in_register(popular(half, 7)), number_operand(0));
        emit_jump(out, address_operand(out->address + branch_distance(half)),
                  kind == 6 ? IF_EQUAL : IF_UNEQUAL);
    }
}

static void jump_move_or_add(uint32_t half, instruction *out) {
    uint32_t target = bits(half, 11, 7);
    uint32_t other = bits(half, 6, 2);
    if (other != RV_ZERO && bit(half, 12)) {
        emit(out, OP_ADD, target, riscv_register(target), in_register(other));
    } else if (other != RV_ZERO) {
        emit_move(out, target, in_register(other));
    } else if (target != RV_ZERO) {
        riscv_jump_and_link(out, in_register(target), bit(half, 12) ? RV_RA : RV_ZERO);
    } else {
        emit(out, OP_SYSTEM_CALL, 0, number_operand(0), number_operand(0));
    }
}

static void third_quadrant(uint32_t half, instruction *out) {
    uint32_t kind = bits(half, 15, 13);
    uint32_t target = bits(half, 11, 7);
    bool is_double = kind % 4 == 1;
    if (kind == 0) {
        emit(out, OP_SHIFT_LEFT, target, riscv_register(target), number_operand(bits(half, 6, 2)));
    } else if (kind == 4) {
        jump_move_or_add(half, out);
    } else if (kind < 4) {
        uint32_t rest = is_double ? bits(half, 4, 2) << 6 | bits(half, 6, 5) << 3
                                  : bits(half, 3, 2) << 6 | bits(half, 6, 4) << 2;
        transfer(out, kind, target, RV_SP, bits(half, 12, 12) << 5 | rest);
    } else {
        uint32_t offset = is_double ? bits(half, 9, 7) << 6 | bits(half, 12, 10) << 3
                                    : bits(half, 8, 7) << 6 | bits(half, 12, 9) << 2;
        transfer(out, kind, bits(half, 6, 2), RV_SP, offset);
    }
}

void riscv_decode_compressed(uint32_t half, instruction *out) {
    if (half % 4 == 0) {
        first_quadrant(half, out);
    } else if (half % 4 == 1) {
        second_quadrant(half, out);
    } else {
        third_quadrant(half, out);
    }
}

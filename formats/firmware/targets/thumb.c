/* The 16-bit instructions, and IT blocks. */
#include "formats/firmware/targets/thumb.h"

static operand low_register(uint32_t half, unsigned lowest_bit) {
    return in_register(bits(half, lowest_bit + 2, lowest_bit));
}

void thumb_transfer_list(instruction *out, uint32_t base, uint32_t list, bool is_load,
                         bool is_downward, bool writes_back) {
    uint32_t bytes = WORD * (uint32_t)__builtin_popcount(list);
    uint32_t offset = is_downward ? -bytes : 0;
    emit_move(out, SCRATCH, in_register(base));
    for (uint32_t number = 0; number <= PC; number++) {
        if (!bit(list, number)) {
            continue;
        }
        if (is_load) {
            emit_load(out, OP_LOAD, number, in_register(SCRATCH), offset, WORD);
        } else {
            emit_store(out, in_register(number), in_register(SCRATCH), offset, WORD);
        }
        offset += WORD;
    }
    if (writes_back && !(is_load && bit(list, base))) {
        emit(out, OP_ADD, base, in_register(SCRATCH), number_operand(is_downward ? -bytes : bytes));
    }
    out->keeps_flags = true;
}

/* Execute-only code for Armv6-M builds an address a byte at a time, with shifts by 8. */
static void shift_add_or_move(uint32_t half, instruction *out) {
    uint32_t target = bits(half, 2, 0);
    uint32_t upper = bits(half, 10, 8);
    uint32_t amount = bits(half, 10, 6);
    operand byte = number_operand(bits(half, 7, 0));
    switch (bits(half, 13, 11)) {
    case 0:
        emit(out, OP_SHIFT_LEFT, target, low_register(half, 3),
             amount == 8 || amount == 16 ? address_operand(amount) : number_operand(amount));
        break;
    case 1:
        emit(out, OP_SHIFT_RIGHT, target, low_register(half, 3),
             number_operand(amount == 0 ? 32 : amount));
        break;
    case 2:
        emit(out, OP_OTHER, target, low_register(half, 3), number_operand(0));
        break;
    case 3:
        emit(out, bit(half, 9) ? OP_SUBTRACT : OP_ADD, target, low_register(half, 3),
             bit(half, 10) ? number_operand(bits(half, 8, 6)) : low_register(half, 6));
        break;
    case 4:
        emit_move(out, upper, byte);
        break;
    case 5:
        emit(out, OP_COMPARE, 0, in_register(upper), byte);
        out->keeps_flags = false;
        break;
    default:
        emit(out, bit(half, 11) ? OP_SUBTRACT : OP_ADD, upper, in_register(upper), byte);
    }
}

static void data_processing(uint32_t half, instruction *out) {
    enum { TST = 8, RSB = 9, CMP = 10, CMN = 11, BIC = 14, MVN = 15 };
    static const opcode codes[] = {OP_AND,   OP_XOR,      OP_OTHER, OP_OTHER, OP_OTHER, OP_OTHER,
                                   OP_OTHER, OP_OTHER,    OP_OTHER, OP_OTHER, OP_OTHER, OP_OTHER,
                                   OP_OR,    OP_MULTIPLY, OP_AND,   OP_XOR};
    uint32_t kind = bits(half, 9, 6);
    uint32_t target = bits(half, 2, 0);
    operand other = low_register(half, 3);
    if (kind == TST || kind == CMP || kind == CMN) {
        out->keeps_flags = false;
        if (kind == CMP) {
            emit(out, OP_COMPARE, 0, in_register(target), other);
        }
    } else if (kind == RSB) {
        emit(out, OP_SUBTRACT, target, number_operand(0), other);
    } else if (kind == MVN) {
        emit(out, OP_XOR, target, other, number_operand(UINT32_MAX));
    } else if (kind == BIC) {
        emit(out, OP_XOR, SCRATCH, other, number_operand(UINT32_MAX));
        emit(out, OP_AND, target, in_register(target), in_register(SCRATCH));
    } else {
        emit(out, codes[kind], target, in_register(target), other);
    }
}

static void special_data_or_branch(uint32_t half, instruction *out) {
    uint32_t target = bits(half, 7, 7) << 3 | bits(half, 2, 0);
    operand other = thumb_register(out, bits(half, 6, 3));
    out->keeps_flags = true;
    switch (bits(half, 9, 8)) {
    case 0:
        emit(out, OP_ADD, target, thumb_register(out, target), other);
        break;
    case 1:
        emit(out, OP_COMPARE, 0, thumb_register(out, target), other);
        out->keeps_flags = false;
        break;
    case 2:
        emit_move(out, target, other);
        break;
    default:
        out->is_secure = bit(half, 2); /* BXNS and BLXNS */
        if (!bit(half, 7)) {
            emit_jump(out, other, ALWAYS);
        } else if (out->is_secure) {
            out->control = CONTROL_CALL_NON_SECURE;
        } else {
            emit_call(out, other, LR);
        }
    }
}

static void transfer(instruction *out, bool is_load, uint32_t number, operand base, uint32_t offset,
                     uint32_t size) {
    if (is_load) {
        emit_load(out, OP_LOAD, number, base, offset, size);
    } else {
        emit_store(out, in_register(number), base, offset, size);
    }
}

static void load_or_store(uint32_t half, instruction *out) {
    static const uint32_t sizes[] = {WORD, 2, 1, 1, WORD, 2, 1, 2};
    uint32_t group = bits(half, 15, 12);
    uint32_t kind = bits(half, 11, 9);
    out->keeps_flags = true;
    if (group == 5) {
        emit(out, OP_ADD, SCRATCH, low_register(half, 3), low_register(half, 6));
        transfer(out, kind >= 3, bits(half, 2, 0), in_register(SCRATCH), 0, sizes[kind]);
        if (kind % 4 == 3) {
            out->operations[1].code = OP_LOAD_SIGNED;
        }
    } else if (group == 9) {
        transfer(out, bit(half, 11), bits(half, 10, 8), in_register(SP), WORD * bits(half, 7, 0),
                 WORD);
    } else {
        uint32_t size = group == 6 ? WORD : group == 7 ? 1 : 2;
        transfer(out, bit(half, 11), bits(half, 2, 0), low_register(half, 3),
                 size * bits(half, 10, 6), size);
    }
}

static void miscellaneous(uint32_t half, instruction *out) {
    uint32_t kind = bits(half, 11, 8);
    out->keeps_flags = true;
    if (kind == 0) {
        emit(out, bit(half, 7) ? OP_SUBTRACT : OP_ADD, SP, in_register(SP),
             number_operand(WORD * bits(half, 6, 0)));
    } else if ((kind & 5) == 1) { /* CBZ and CBNZ */
        uint32_t distance = bits(half, 9, 9) << 6 | bits(half, 7, 3) << 1;
        emit(out, OP_COMPARE, 0, low_register(half, 0), number_operand(0));
        emit_jump(out, address_operand(out->address + 4 + distance),
                  bit(half, 11) ? IF_UNEQUAL : IF_EQUAL);
        out->hides_comparison = true;
    } else if (kind == 2 && bit(half, 7)) { /* UXTH and UXTB */
        emit(out, OP_AND, bits(half, 2, 0), low_register(half, 3),
             number_operand(bit(half, 6) ? UINT8_MAX : UINT16_MAX));
    } else if (kind == 2 || kind == 10) { /* SXTH, SXTB and REV */
        emit(out, OP_OTHER, bits(half, 2, 0), low_register(half, 3), number_operand(0));
    } else if ((kind & 6) == 4) {
        bool is_pop = bit(half, 11);
        uint32_t list = bits(half, 7, 0) | bits(half, 8, 8) << (is_pop ? PC : LR);
        thumb_transfer_list(out, SP, list, is_pop, !is_pop, true);
    } else if (kind == 14) { /* BKPT, which also asks a debugger for a service */
        emit(out, OP_SYSTEM_CALL, 0, number_operand(0), number_operand(0));
    } else if (kind == 15 && bits(half, 3, 0) != 0) { /* IT */
        out->next_mode = bits(half, 7, 0);
    } else if (kind != 15 && kind != 6) { /* hints and CPS */
        out->control = CONTROL_UNREADABLE;
    }
}

static void conditional_branch(uint32_t half, instruction *out) {
    enum { UDF = 14, SVC = 15 };
    uint32_t when = bits(half, 11, 8);
    if (when == UDF) {
        out->control = CONTROL_STOP;
    } else if (when == SVC) {
        emit(out, OP_SYSTEM_CALL, 0, number_operand(0), number_operand(0));
    } else {
        emit_jump(out, address_operand(out->address + 4 + sign_extend(bits(half, 7, 0) << 1, 9)),
                  when);
        out->keeps_flags = true;
    }
}

static void decode_narrow(uint32_t half, bool is_in_block, instruction *out) {
    enum { NOP = 0xBF00, MOVE_R8_TO_ITSELF = 0x46C0 };
    uint32_t upper = bits(half, 10, 8);
    uint32_t words = WORD * bits(half, 7, 0);
    out->keeps_flags = is_in_block;
    if (half == NOP || half == MOVE_R8_TO_ITSELF || half == 0) {
        out->control = CONTROL_PADDING;
    } else if (half < 0x4000) {
        shift_add_or_move(half, out);
    } else if (half < 0x4400) {
        data_processing(half, out);
    } else if (half < 0x4800) {
        special_data_or_branch(half, out);
    } else if (half < 0x5000) {
        emit_load(out, OP_LOAD_LITERAL, upper, address_operand(literal_base(out)), words, WORD);
        out->keeps_flags = true;
    } else if (half < 0xA000) {
        load_or_store(half, out);
    } else if (half < 0xB000) {
        emit(out, OP_ADD, upper,
             bit(half, 11) ? in_register(SP) : address_operand(literal_base(out)),
             number_operand(words));
        out->keeps_flags = true;
    } else if (half < 0xC000) {
        miscellaneous(half, out);
    } else if (half < 0xD000) {
        thumb_transfer_list(out, upper, bits(half, 7, 0), bit(half, 11), false, true);
    } else if (half < 0xE000) {
        conditional_branch(half, out);
    } else {
        emit_jump(out, address_operand(out->address + 4 + sign_extend(bits(half, 10, 0) << 1, 12)),
                  ALWAYS);
    }
}

/* An operation whose target is the program counter is a jump. */
static void find_jump(instruction *out) {
    for (unsigned index = 0; index < out->count; index++) {
        if (out->operations[index].target == PC) {
            emit_jump(out, in_register(PC), ALWAYS);
        }
    }
}

/* `mode` is the architecture's ITSTATE: a condition in its upper half, and a mask that shifts up.
 */
void thumb_decode(const firmware_image *image, uint32_t address, unsigned mode, instruction *out) {
    enum { FIRST_WIDE_PREFIX = 0xE800 };
    uint32_t first = 0;
    uint32_t second = 0;
    bool is_whole = image_read(image, address, 2, &first);
    start_instruction(out, address, first >= FIRST_WIDE_PREFIX ? 4 : 2);
    if (!is_whole || (out->length == 4 && !image_read(image, address + 2, 2, &second))) {
        out->control = CONTROL_UNREADABLE;
    } else if (out->length == 4) {
        thumb_decode_wide(first << 16 | second, out);
    } else {
        decode_narrow(first, mode != 0, out);
    }
    find_jump(out);
    if (mode != 0) {
        out->guard = mode >> 4 < ALWAYS ? mode >> 4 : ALWAYS;
        out->next_mode = bits(mode, 2, 0) == 0 ? 0 : (mode & 0xE0) | (mode << 1 & 0x1F);
    }
}

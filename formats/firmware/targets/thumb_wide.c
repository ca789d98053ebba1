/* The 32-bit instructions, but for those of the coprocessor space. */
#include "formats/firmware/targets/thumb.h"

/* The usual places of the registers. */
#define RN(word) bits(word, 19, 16)
#define RT(word) bits(word, 15, 12)
#define RD(word) bits(word, 11, 8)
#define RM(word) bits(word, 3, 0)

static void may_change(instruction *out, uint32_t number) {
    if (number != SP && number != PC) {
        emit(out, OP_MAY_CHANGE, number, number_operand(0), number_operand(0));
    }
}

static void load_or_store_multiple(uint32_t word, instruction *out) {
    uint32_t list = bits(word, 15, 0);
    if (RN(word) == PC) { /* CLRM */
        for (uint32_t number = 0; number < PC; number++) {
            if (bit(list, number)) {
                emit_move(out, number, number_operand(0));
            }
        }
    } else if (bit(word, 24) == bit(word, 23)) {
        out->control = CONTROL_UNREADABLE;
    } else {
        thumb_transfer_list(out, RN(word), list, bit(word, 20), bit(word, 24), bit(word, 21));
    }
}

static void load_or_store_dual(uint32_t word, instruction *out) {
    uint32_t change = WORD * (bit(word, 23) ? bits(word, 7, 0) : -bits(word, 7, 0));
    uint32_t offset = bit(word, 24) ? change : 0;
    bool is_literal = RN(word) == PC;
    emit_move(out, SCRATCH,
              is_literal ? address_operand(literal_base(out)) : in_register(RN(word)));
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t number = half == 0 ? RT(word) : RD(word);
        if (!bit(word, 20)) {
            emit_store(out, in_register(number), in_register(SCRATCH), offset + WORD * half, WORD);
        } else if (is_literal) {
            emit_load(out, OP_LOAD_LITERAL, number, address_operand(literal_base(out)),
                      offset + WORD * half, WORD);
        } else {
            emit_load(out, OP_LOAD, number, in_register(SCRATCH), offset + WORD * half, WORD);
        }
    }
    if (bit(word, 21)) {
        emit(out, OP_ADD, RN(word), in_register(SCRATCH), number_operand(change));
    }
}

/* TBB and TBH. */
static void table_branch(uint32_t word, instruction *out) {
    uint32_t size = bit(word, 4) ? 2 : 1;
    emit(out, OP_MULTIPLY, SCRATCH, in_register(RM(word)), number_operand(size));
    emit(out, OP_ADD, SCRATCH, thumb_register(out, RN(word)), in_register(SCRATCH));
    emit_load(out, OP_LOAD, SCRATCH, in_register(SCRATCH), 0, size);
    emit(out, OP_MULTIPLY, SCRATCH, in_register(SCRATCH), number_operand(2));
    emit(out, OP_ADD, PC, thumb_register(out, PC), in_register(SCRATCH));
}

/* An exclusive store may fail, and leave what was there. */
static void load_or_store_exclusive(uint32_t word, instruction *out) {
    bool is_plain = !bit(word, 23); /* LDREX and STREX, which alone have an offset */
    uint32_t offset = is_plain ? WORD * bits(word, 7, 0) : 0;
    uint32_t size = is_plain ? WORD : 1U << bits(word, 5, 4);
    operand base = in_register(RN(word));
    if (bit(word, 20)) {
        emit_load(out, OP_LOAD, RT(word), base, offset, size);
    } else if (is_plain && RT(word) == PC) { /* TT */
        emit(out, OP_OTHER, RD(word), number_operand(0), number_operand(0));
    } else if (is_plain || bit(word, 6)) {
        emit_load(out, OP_LOAD, SCRATCH, base, offset, size);
        emit(out, OP_OTHER, SCRATCH, in_register(SCRATCH), in_register(RT(word)));
        emit_store(out, in_register(SCRATCH), base, offset, size);
        emit(out, OP_OTHER, is_plain ? RD(word) : RM(word), number_operand(0), number_operand(0));
    } else {
        emit_store(out, in_register(RT(word)), base, offset, size);
    }
}

static void dual_exclusive_or_table(uint32_t word, instruction *out) {
    static const uint32_t secure_gateway = 0xE97FE97F;
    out->keeps_flags = true;
    if (word == secure_gateway) {
        out->is_secure = true;
    } else if (bit(word, 24) || bit(word, 21)) {
        load_or_store_dual(word, out);
    } else if (bit(word, 23) && bit(word, 20) && bits(word, 7, 5) == 0) {
        table_branch(word, out);
    } else {
        load_or_store_exclusive(word, out);
    }
}

/* The operations that a shifted register and a modified immediate share. */
static void data_processing(uint32_t word, operand right, instruction *out) {
    enum { AND, BIC, ORR, ORN, EOR, ADD = 8, SUB = 13, RSB };
    uint32_t kind = bits(word, 24, 21);
    operand left = in_register(RN(word));
    out->keeps_flags = !bit(word, 20);
    if (RD(word) == PC) { /* TST, TEQ, CMN and CMP */
        if (kind == SUB) {
            emit(out, OP_COMPARE, 0, left, right);
        }
        return;
    }
    if (kind == BIC || kind == ORN) {
        emit(out, OP_XOR, SCRATCH, right, number_operand(UINT32_MAX));
        right = in_register(SCRATCH);
    }
    if ((kind == ORR || kind == ORN) && RN(word) == PC) {
        emit_move(out, RD(word), right);
    } else if (kind == RSB) {
        emit(out, OP_SUBTRACT, RD(word), right, left);
    } else {
        opcode code = kind <= BIC   ? OP_AND
                      : kind <= ORN ? OP_OR
                      : kind == EOR ? OP_XOR
                      : kind == ADD ? OP_ADD
                      : kind == SUB ? OP_SUBTRACT
                                    : OP_OTHER;
        emit(out, code, RD(word), left, right);
    }
}

/* Armv8.1-M puts its conditional selects and long shifts where ORRS was unpredictable. */
static bool select_or_long_shift(uint32_t word, instruction *out) {
    if (bits(word, 31, 20) != 0xEA5) {
        return false;
    }
    if (RM(word) == SP || (RM(word) == PC && (!bit(word, 15) || bits(word, 7, 4) == 0xF))) {
        may_change(out, RN(word) & ~1U);
        may_change(out, RN(word));
        may_change(out, RD(word) | 1);
        return true;
    }
    if (!bit(word, 15)) {
        return false;
    }
    if (RM(word) == PC) { /* a long shift by 32 or more is written like this too */
        may_change(out, RN(word));
    }
    emit(out, OP_OTHER, RD(word), RN(word) == PC ? number_operand(0) : in_register(RN(word)),
         RM(word) == PC ? number_operand(0) : in_register(RM(word)));
    return true;
}

static void shifted_register(uint32_t word, instruction *out) {
    uint32_t amount = bits(word, 14, 12) << 2 | bits(word, 7, 6);
    uint32_t type = bits(word, 5, 4);
    if (!select_or_long_shift(word, out)) {
        opcode code = type == 0 ? OP_SHIFT_LEFT : type == 1 ? OP_SHIFT_RIGHT : OP_OTHER;
        emit(out, code, SCRATCH, in_register(RM(word)),
             number_operand(type != 0 && amount == 0 ? 32 : amount));
        data_processing(word, in_register(SCRATCH), out);
    }
}

static uint32_t twelve_bits(uint32_t word) {
    return bits(word, 26, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
}

/* The manual's ThumbExpandImm. */
static uint32_t modified_immediate(uint32_t field) {
    static const uint32_t patterns[] = {1, 0x00010001, 0x01000100, 0x01010101};
    uint32_t rotation = field >> 7;
    return rotation < 8 ? bits(field, 7, 0) * patterns[bits(field, 9, 8)]
                        : (0x80 | bits(field, 6, 0)) << (32 - rotation);
}

static void plain_immediate(uint32_t word, instruction *out) {
    enum { ADDW = 0, MOVW = 4, SUBW = 10, MOVT = 12, BFI = 22, UBFX = 28 };
    uint32_t kind = bits(word, 24, 20);
    uint32_t lowest = bits(word, 14, 12) << 2 | bits(word, 7, 6);
    uint32_t mask = (2U << bits(word, 4, 0)) - 1;
    uint32_t sixteen = RN(word) << 12 | twelve_bits(word);
    operand left = in_register(RN(word));
    out->keeps_flags = true;
    if (kind == ADDW || kind == SUBW) {
        emit(out, kind == ADDW ? OP_ADD : OP_SUBTRACT, RD(word),
             RN(word) == PC ? address_operand(literal_base(out)) : left,
             number_operand(twelve_bits(word)));
    } else if (kind == MOVW) {
        emit_move(out, RD(word), number_operand(sixteen));
    } else if (kind == MOVT) {
        emit(out, OP_SET_TOP, RD(word), in_register(RD(word)), address_operand(sixteen));
    } else if (kind == BFI && RN(word) == PC) { /* BFC */
        emit(out, OP_AND, RD(word), in_register(RD(word)),
             number_operand(~(mask >> lowest << lowest)));
    } else if (kind == UBFX) {
        emit(out, OP_SHIFT_RIGHT, SCRATCH, left, number_operand(lowest));
        emit(out, OP_AND, RD(word), in_register(SCRATCH), number_operand(mask));
    } else {
        emit(out, OP_OTHER, RD(word), left, kind == BFI ? in_register(RD(word)) : left);
    }
}

static void move_special(uint32_t word, instruction *out) {
    enum { MSP = 8, PSP = 9 };
    uint32_t name = bits(word, 7, 0);
    special_register which = name == PSP ? SPECIAL_TASK_STACK : SPECIAL_OTHER;
    if (!bit(word, 22) && name == MSP) {
        emit_move(out, SP, in_register(RN(word)));
    } else if (!bit(word, 22)) {
        emit_special(out, OP_WRITE_SPECIAL, 0, in_register(RN(word)), which);
    } else {
        emit_special(out, OP_READ_SPECIAL, RD(word), number_operand(0), which);
        out->keeps_flags = true;
    }
}

static void miscellaneous_control(uint32_t word, instruction *out) {
    enum { PACBTI = 0x0D, PAC = 0x1D, R12 = 12 };
    static const uint32_t wide_nop = 0xF3AF8000;
    uint32_t kind = bits(word, 26, 20);
    if (kind >> 1 == 0x1C || kind >> 1 == 0x1F) {
        move_special(word, out);
    } else if (word == wide_nop) {
        out->control = CONTROL_PADDING;
    } else if (kind == 0x3A && (bits(word, 7, 0) == PAC || bits(word, 7, 0) == PACBTI)) {
        emit(out, OP_OTHER, R12, number_operand(0), number_operand(0));
    } else if (kind == 0x7F) {
        out->control = CONTROL_STOP;
    } else if (kind != 0x3A && kind != 0x3B) { /* hints and barriers */
        out->control = CONTROL_UNREADABLE;
    }
}

/* Armv8.1-M's low-overhead loops, which count in LR. The rest of this space only hints at a branch
 * that follows anyway. */
static void loop_or_branch_future(uint32_t word, instruction *out) {
    uint32_t distance = bits(word, 10, 1) << 2 | bits(word, 11, 11) << 1;
    bool is_end = !bit(word, 22) && RN(word) == PC;
    if (!bit(word, 0)) { /* BLX to Arm code */
        out->control = CONTROL_UNREADABLE;
    } else if (bits(word, 26, 23) == 0) {
        out->uses_float = !bit(word, 22) && (!is_end || bit(word, 13) || bit(word, 20));
        if (RN(word) != PC || (!bit(word, 13) && !bit(word, 21))) {
            emit(out, OP_OTHER, LR, number_operand(0), number_operand(0));
        }
        if (!bit(word, 13)) {
            emit_jump(out, address_operand(out->address + 4 + (is_end ? -distance : distance)),
                      IF_OTHER);
        }
    }
}

static void branch_or_control(uint32_t word, instruction *out) {
    uint32_t sign = bits(word, 26, 26);
    uint32_t low = bits(word, 10, 0) << 1;
    if (bit(word, 12)) {
        uint32_t high =
            sign << 2 | (bits(~word, 13, 13) ^ sign) << 1 | (bits(~word, 11, 11) ^ sign);
        uint32_t distance = sign_extend(high << 22 | bits(word, 25, 16) << 12 | low, 25);
        operand destination = address_operand(out->address + 4 + distance);
        if (bit(word, 14)) {
            emit_call(out, destination, LR);
        } else {
            emit_jump(out, destination, ALWAYS);
        }
    } else if (bit(word, 14)) {
        loop_or_branch_future(word, out);
    } else if (bits(word, 25, 23) == 7) {
        miscellaneous_control(word, out);
    } else {
        uint32_t high = sign << 2 | bits(word, 11, 11) << 1 | bits(word, 13, 13);
        uint32_t distance = sign_extend(high << 18 | bits(word, 21, 16) << 12 | low, 21);
        emit_jump(out, address_operand(out->address + 4 + distance), bits(word, 25, 22));
        out->keeps_flags = true;
    }
}

static void load_or_store_single(uint32_t word, instruction *out) {
    uint32_t size = 1U << bits(word, 22, 21);
    uint32_t offset = bits(word, 11, 0);
    uint32_t change = bit(word, 9) ? bits(word, 7, 0) : -bits(word, 7, 0);
    opcode load = bit(word, 24) ? OP_LOAD_SIGNED : OP_LOAD;
    operand base = in_register(RN(word));
    bool writes_back = false;
    out->keeps_flags = true;
    if (size > WORD) {
        out->control = CONTROL_UNREADABLE;
        return;
    }
    if (RN(word) == PC) {
        base = address_operand(literal_base(out));
        offset = bit(word, 23) ? offset : -offset;
        load = size == WORD ? OP_LOAD_LITERAL : load;
    } else if (!bit(word, 23) && bit(word, 11)) {
        offset = bit(word, 10) ? change : 0;
        writes_back = bit(word, 8);
    } else if (!bit(word, 23)) {
        emit(out, OP_SHIFT_LEFT, SCRATCH, in_register(RM(word)), number_operand(bits(word, 5, 4)));
        emit(out, OP_ADD, SCRATCH, base, in_register(SCRATCH));
        base = in_register(SCRATCH);
        offset = 0;
    }
    if (!bit(word, 20)) {
        emit_store(out, in_register(RT(word)), base, offset, size);
    } else if (RT(word) != PC || size == WORD) { /* else it is a preload */
        emit_load(out, load, RT(word), base, offset, size);
    }
    if (writes_back) {
        emit(out, OP_ADD, RN(word), base, number_operand(change));
    }
}

static void register_operation(uint32_t word, instruction *out) {
    enum { UXTH = 0xFA1FF080, UXTB = 0xFA5FF080 };
    uint32_t form = word & ~0x0F0FU;
    operand right = in_register(RM(word));
    if (form == (uint32_t)UXTH || form == (uint32_t)UXTB) {
        emit(out, OP_AND, RD(word), right,
             number_operand(form == (uint32_t)UXTB ? UINT8_MAX : UINT16_MAX));
        out->keeps_flags = true;
    } else {
        emit(out, OP_OTHER, RD(word), RN(word) == PC ? right : in_register(RN(word)), right);
    }
}

static void multiply_or_divide(uint32_t word, instruction *out) {
    operand left = in_register(RN(word));
    operand right = in_register(RM(word));
    bool is_plain = bits(word, 23, 20) == 0;
    out->keeps_flags = true;
    if (bits(word, 23, 20) == 5 && RD(word) == PC) { /* AUTG and BXAUT */
        if (bit(word, 4)) {
            emit_jump(out, left, ALWAYS);
        }
        return;
    }
    emit(out, is_plain ? OP_MULTIPLY : OP_OTHER, SCRATCH, left, right);
    if (RT(word) == PC) {
        emit_move(out, RD(word), in_register(SCRATCH));
    } else if (is_plain) { /* MLA and MLS */
        emit(out, bit(word, 4) ? OP_SUBTRACT : OP_ADD, RD(word), in_register(RT(word)),
             in_register(SCRATCH));
    } else if (!bit(word, 23)) {
        emit(out, OP_OTHER, RD(word), in_register(RT(word)), in_register(SCRATCH));
    } else { /* a long result, which from bit 22 on adds to what is there */
        if (bit(word, 22)) {
            emit(out, OP_OTHER, SCRATCH_2, in_register(RT(word)), in_register(RD(word)));
            emit(out, OP_OTHER, SCRATCH, in_register(SCRATCH), in_register(SCRATCH_2));
        }
        emit(out, OP_OTHER, RT(word), in_register(SCRATCH), number_operand(0));
        emit(out, OP_OTHER, RD(word), in_register(SCRATCH), number_operand(1));
    }
}

void thumb_decode_wide(uint32_t word, instruction *out) {
    uint32_t group = bits(word, 28, 24);
    if ((group & 0x0C) == 0x0C) {
        thumb_decode_coprocessor(word, out);
    } else if (group < 0x0A && bit(word, 22)) {
        dual_exclusive_or_table(word, out);
    } else if (group < 0x0A) {
        load_or_store_multiple(word, out);
    } else if (group < 0x10) {
        shifted_register(word, out);
    } else if (group < 0x18 && bit(word, 15)) {
        branch_or_control(word, out);
    } else if (group < 0x18 && bit(word, 25)) {
        plain_immediate(word, out);
    } else if (group < 0x18) {
        data_processing(word, number_operand(modified_immediate(twelve_bits(word))), out);
    } else if (group < 0x1A) {
        load_or_store_single(word, out);
    } else if (group == 0x1A) {
        register_operation(word, out);
    } else {
        multiply_or_divide(word, out);
    }
}

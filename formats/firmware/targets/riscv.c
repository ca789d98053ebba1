/* The 32-bit instructions, by the major opcodes of the unprivileged specification. A write to the
 * zero register is harmless, since nothing reads it back. */
#include "formats/firmware/targets/riscv.h"

#define RD(word) bits(word, 11, 7)
#define FUNCT3(word) bits(word, 14, 12)
#define RS1(word) riscv_register(bits(word, 19, 15))
#define RS2(word) riscv_register(bits(word, 24, 20))

enum {
    LOAD = 0x03,
    LOAD_FP = 0x07,
    MISC_MEM = 0x0F,
    OP_IMM = 0x13,
    AUIPC = 0x17,
    STORE = 0x23,
    STORE_FP = 0x27,
    AMO = 0x2F,
    OP = 0x33,
    LUI = 0x37,
    MADD = 0x43,
    MSUB = 0x47,
    NMSUB = 0x4B,
    NMADD = 0x4F,
    OP_FP = 0x53,
    BRANCH = 0x63,
    JALR = 0x67,
    JAL = 0x6F,
    SYSTEM = 0x73
};

static const opcode basic_codes[] = {OP_ADD, OP_SHIFT_LEFT,  OP_OTHER, OP_OTHER,
                                     OP_XOR, OP_SHIFT_RIGHT, OP_OR,    OP_AND};

static uint32_t immediate(uint32_t word) {
    return sign_extend(bits(word, 31, 20), 12);
}

static void with_immediate(uint32_t word, instruction *out) {
    bool is_shift = FUNCT3(word) % 4 == 1;
    opcode code = is_shift && bits(word, 31, 25) != 0 ? OP_OTHER : basic_codes[FUNCT3(word)];
    if (word == OP_IMM) {
        out->control = CONTROL_PADDING;
    } else {
        emit(out, code, RD(word), RS1(word), number_operand(immediate(word)));
    }
}

static void with_registers(uint32_t word, instruction *out) {
    enum { BASIC = 0, MULTIPLY = 1, SHIFT_AND_ADD = 0x10, SUBTRACT = 0x20 };
    uint32_t group = bits(word, 31, 25);
    if (group == SHIFT_AND_ADD) {
        emit(out, OP_SHIFT_LEFT, SCRATCH, RS1(word), number_operand(FUNCT3(word) / 2));
        emit(out, OP_ADD, RD(word), RS2(word), in_register(SCRATCH));
        return;
    }
    opcode code = group == BASIC && FUNCT3(word) % 4 != 1  ? basic_codes[FUNCT3(word)]
                  : group == MULTIPLY && FUNCT3(word) == 0 ? OP_MULTIPLY
                  : group == SUBTRACT && FUNCT3(word) == 0 ? OP_SUBTRACT
                                                           : OP_OTHER;
    emit(out, code, RD(word), RS1(word), RS2(word));
}

/* The other widths belong to RV64 and to the vector extension. */
static void load_or_store(uint32_t word, instruction *out) {
    uint32_t major = bits(word, 6, 0);
    bool is_float = major == LOAD_FP || major == STORE_FP;
    uint32_t size = 1U << bits(word, 13, 12);
    uint32_t store_offset = sign_extend(bits(word, 31, 25) << 5 | RD(word), 12);
    if (is_float ? FUNCT3(word) < 1 || FUNCT3(word) > 3 : size > WORD) {
        out->control = CONTROL_UNREADABLE;
    } else if (major == LOAD) {
        emit_load(out, bit(word, 14) || size == WORD ? OP_LOAD : OP_LOAD_SIGNED, RD(word),
                  RS1(word), immediate(word), size);
    } else if (major == STORE) {
        emit_store(out, RS2(word), RS1(word), store_offset, size);
    } else {
        emit_load(out, major == LOAD_FP ? OP_LOAD_FLOAT : OP_STORE_FLOAT, 0, RS1(word),
                  major == LOAD_FP ? immediate(word) : store_offset, size);
    }
}

static void atomic(uint32_t word, instruction *out) {
    enum { LOAD_RESERVED = 2 };
    emit_load(out, OP_LOAD, SCRATCH, RS1(word), 0, WORD);
    if (bits(word, 31, 27) != LOAD_RESERVED) {
        emit(out, OP_OTHER, SCRATCH_2, in_register(SCRATCH), RS2(word));
        emit_store(out, in_register(SCRATCH_2), RS1(word), 0, WORD);
    }
    emit_move(out, RD(word), in_register(SCRATCH));
}

static void floating_point(uint32_t word, instruction *out) {
    enum { COMPARE = 0x14, TO_INTEGER = 0x18, MOVE_OUT = 0x1C, MOVE_IN = 0x1E };
    uint32_t kind = bits(word, 31, 27);
    if (kind == COMPARE || kind == TO_INTEGER || kind == MOVE_OUT) {
        emit(out, OP_FROM_FLOAT, RD(word), number_operand(0), number_operand(0));
    } else if (kind == MOVE_IN) {
        emit(out, OP_TO_FLOAT, 0, RS1(word), number_operand(0));
    }
}

static void branch(uint32_t word, instruction *out) {
    enum { BNE = IF_UNEQUAL, BLTU = 6, BGEU = 7 };
    uint32_t distance = sign_extend(bits(word, 31, 31) << 12 | bits(word, 7, 7) << 11 |
                                        bits(word, 30, 25) << 5 | bits(word, 11, 8) << 1,
                                    13);
    emit(out, OP_COMPARE, 0, RS1(word), RS2(word));
    emit_jump(out, address_operand(out->address + distance),
              FUNCT3(word) == BLTU   ? IF_BELOW
              : FUNCT3(word) == BGEU ? IF_AT_LEAST
              : FUNCT3(word) <= BNE  ? FUNCT3(word)
                                     : IF_OTHER);
}

static void control_register(uint32_t word, instruction *out) {
    enum { MSTATUS = 0x300, MTVEC = 0x305, CYCLE = 0xC00, WRITE = 1, CLEAR = 3 };
    uint32_t name = bits(word, 31, 20);
    uint32_t kind = bits(word, 13, 12);
    operand from = bit(word, 14) ? number_operand(bits(word, 19, 15)) : RS1(word);
    special_register which = name == MTVEC && kind == WRITE     ? SPECIAL_TRAP_VECTOR
                             : name == MSTATUS && kind != CLEAR ? SPECIAL_STATUS
                                                                : SPECIAL_OTHER;
    if (name == CYCLE && kind == WRITE) { /* unimp */
        out->control = CONTROL_STOP;
        return;
    }
    emit_special(out, OP_WRITE_SPECIAL, 0, from, which);
    emit_special(out, OP_READ_SPECIAL, RD(word), number_operand(0), SPECIAL_OTHER);
}

static void system_instruction(uint32_t word, instruction *out) {
    enum { EBREAK = 1, SRET = 0x102, MRET = 0x302 };
    uint32_t kind = bits(word, 31, 20);
    if (FUNCT3(word) != 0) {
        control_register(word, out);
    } else if (kind <= EBREAK) {
        emit(out, OP_SYSTEM_CALL, 0, number_operand(0), number_operand(0));
    } else if (kind == MRET || kind == SRET) {
        out->control = CONTROL_TRAP_RETURN;
    }
}

static void decode_wide(uint32_t word, instruction *out) {
    uint32_t upper = word & 0xFFFFF000;
    uint32_t distance = bits(word, 31, 31) << 20 | bits(word, 19, 12) << 12 |
                        bits(word, 20, 20) << 11 | bits(word, 30, 21) << 1;
    switch (bits(word, 6, 0)) {
    case LOAD:
    case LOAD_FP:
    case STORE:
    case STORE_FP:
        load_or_store(word, out);
        break;
    case OP_IMM:
        with_immediate(word, out);
        break;
    case OP:
        with_registers(word, out);
        break;
    case LUI:
        emit(out, OP_MOVE_UPPER, RD(word), address_operand(upper), number_operand(0));
        break;
    case AUIPC:
        emit(out, OP_MOVE_UPPER, RD(word), address_operand(out->address + upper),
             number_operand(0));
        break;
    case AMO:
        atomic(word, out);
        break;
    case OP_FP:
        floating_point(word, out);
        break;
    case BRANCH:
        branch(word, out);
        break;
    case JALR:
        emit(out, OP_ADD, SCRATCH, RS1(word), number_operand(immediate(word)));
        riscv_jump_and_link(out, in_register(SCRATCH), RD(word));
        break;
    case JAL:
        riscv_jump_and_link(out, address_operand(out->address + sign_extend(distance, 21)),
                            RD(word));
        break;
    case SYSTEM:
        system_instruction(word, out);
        break;
    case MISC_MEM:
    case MADD:
    case MSUB:
    case NMSUB:
    case NMADD:
        break;
    default:
        out->control = CONTROL_UNREADABLE;
    }
}

void riscv_decode(const firmware_image *image, uint32_t address, unsigned mode, instruction *out) {
    uint32_t word = 0;
    (void)mode;
    bool is_whole = image_read(image, address, 2, &word);
    start_instruction(out, address, word % 4 == 3 ? 4 : 2);
    if (!is_whole || (out->length == 4 && !image_read(image, address, WORD, &word))) {
        out->control = CONTROL_UNREADABLE;
    } else if (out->length == 4) {
        decode_wide(word, out);
    } else {
        riscv_decode_compressed(word, out);
    }
}

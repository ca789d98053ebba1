#include "formats/firmware/thumb.h"

#include <capstone/capstone.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_CORE = -2 };

struct thumb_decoder {
    const firmware_image *image;
    csh handle;
    cs_insn *decoded;
};

thumb_decoder *thumb_decoder_create(const firmware_image *image) {
    thumb_decoder *decoder = calloc(1, sizeof *decoder);
    cs_mode mode = CS_MODE_THUMB | CS_MODE_MCLASS | CS_MODE_V8;
    if (decoder == NULL || cs_open(CS_ARCH_ARM, mode, &decoder->handle) != CS_ERR_OK) {
        free(decoder);
        return NULL;
    }
    cs_option(decoder->handle, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->image = image;
    decoder->decoded = cs_malloc(decoder->handle);
    return decoder;
}

void thumb_decoder_destroy(thumb_decoder *decoder) {
    cs_free(decoder->decoded, 1);
    cs_close(&decoder->handle);
    free(decoder);
}

static int core_register(int name) {
    switch (name) {
    case ARM_REG_SP:
        return THUMB_SP;
    case ARM_REG_LR:
        return THUMB_LR;
    case ARM_REG_PC:
        return THUMB_PC;
    default:
        return name >= ARM_REG_R0 && name <= ARM_REG_R12 ? name - ARM_REG_R0 : NOT_CORE;
    }
}

static uint16_t bit_of(int name) {
    int number = core_register(name);
    return (uint16_t)(number == NOT_CORE ? 0 : 1U << number);
}

static thumb_operand constant(uint32_t value) {
    return (thumb_operand){THUMB_CONSTANT, value};
}

/* What the program counter reads as in an address. */
static uint32_t literal_base(const cs_insn *decoded) {
    return ((uint32_t)decoded->address + 4) & ~(uint32_t)3;
}

static bool is_plain(const cs_arm_op *operand) {
    bool is_core = operand->type == ARM_OP_REG && core_register(operand->reg) != NOT_CORE;
    return (is_core || operand->type == ARM_OP_IMM) && operand->shift.type == ARM_SFT_INVALID;
}

static thumb_operand operand_of(const cs_insn *decoded, int index) {
    const cs_arm_op *operand = &decoded->detail->arm.operands[index];
    if (operand->type == ARM_OP_IMM) {
        return constant((uint32_t)operand->imm);
    }
    if (operand->reg == ARM_REG_PC) {
        return constant((uint32_t)decoded->address + 4);
    }
    return (thumb_operand){core_register(operand->reg), 0};
}

static bool starts_with(const cs_insn *decoded, const char *prefix) {
    return strncmp(decoded->mnemonic, prefix, strlen(prefix)) == 0;
}

static bool is_list_transfer(const cs_insn *decoded) {
    return strstr(decoded->mnemonic, "ldm") != NULL || strstr(decoded->mnemonic, "stm") != NULL;
}

/* Capstone's access flags miss some writes, so the kind of instruction decides where it can. */
static bool writes_operand(const cs_insn *decoded, int index) {
    const cs_arm *arm = &decoded->detail->arm;
    if (is_list_transfer(decoded)) {
        return index == 0 ? arm->writeback || decoded->size == 2 : starts_with(decoded, "ldm");
    }
    if (starts_with(decoded, "st")) {
        return index == 0 && strstr(decoded->mnemonic, "ex") != NULL;
    }
    if (starts_with(decoded, "cm") || decoded->id == ARM_INS_TST || decoded->id == ARM_INS_TEQ) {
        return false;
    }
    return index == 0 || starts_with(decoded, "ldrd") ||
           (arm->operands[index].access & CS_AC_WRITE) != 0;
}

static uint16_t written_registers(const cs_insn *decoded) {
    const cs_arm *arm = &decoded->detail->arm;
    uint16_t written = 0;
    for (int index = 0; index < arm->op_count; index++) {
        const cs_arm_op *operand = &arm->operands[index];
        if (operand->type == ARM_OP_MEM && arm->writeback) {
            written |= bit_of(operand->mem.base);
        } else if (operand->type == ARM_OP_REG && writes_operand(decoded, index)) {
            written |= bit_of(operand->reg);
        }
    }
    return written;
}

/* The registers from operand `first` on go to the stack or come from it. */
static void move_list(const cs_insn *decoded, int first, bool is_down, bool is_load,
                      thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    result->clobbered = 0;
    for (int index = first; index < arm->op_count; index++) {
        int name = arm->operands[index].reg;
        int32_t bytes = name >= ARM_REG_D0 && name <= ARM_REG_D31 ? 8 : 4;
        result->stack_change += is_down ? -bytes : bytes;
        result->popped |= is_load ? bit_of(name) : 0;
    }
}

/* A load or store that moves the stack pointer: [sp, #n]! or [sp], #n. */
static void move_by_writeback(const cs_insn *decoded, thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    for (int index = 0; arm->writeback && index < arm->op_count; index++) {
        const cs_arm_op *operand = &arm->operands[index];
        if (operand->type == ARM_OP_MEM && operand->mem.base == ARM_REG_SP) {
            bool is_after = index + 1 < arm->op_count;
            int32_t change = is_after ? operand[1].imm : operand->mem.disp;
            result->stack_change = is_after && operand[1].subtracted ? -abs(change) : change;
            result->popped = result->clobbered & ~(1U << THUMB_SP);
            result->clobbered = 0;
        }
    }
}

/* Takes `target = left OP right`, where the short form leaves out `left`. */
static void compute(const cs_insn *decoded, thumb_operation operation, thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    for (int index = 0; index < arm->op_count; index++) {
        if (!is_plain(&arm->operands[index])) {
            return;
        }
    }
    result->operation = operation;
    result->target = core_register(arm->operands[0].reg);
    result->left = operand_of(decoded, arm->op_count - (operation == THUMB_MOVE ? 1 : 2));
    result->right = operand_of(decoded, arm->op_count - 1);
    result->clobbered = 0;
    if (arm->op_count == 3 && arm->operands[1].reg == ARM_REG_PC) {
        result->left = constant(literal_base(decoded));
    }
}

static void assign(thumb_instruction *result, int target, thumb_operand value) {
    result->operation = THUMB_MOVE;
    result->target = target;
    result->left = value;
    result->clobbered = 0;
}

static void load(const thumb_decoder *decoder, thumb_instruction *result) {
    const cs_arm_op *operands = decoder->decoded->detail->arm.operands;
    const arm_op_mem *place = &operands[1].mem;
    int target = core_register(operands[0].reg);
    uint32_t word = 0;
    if (place->base == ARM_REG_PC) {
        uint32_t address = literal_base(decoder->decoded) + (uint32_t)place->disp;
        if (image_word(decoder->image, address, &word)) {
            assign(result, target, constant(word));
        }
    } else if (place->index != ARM_REG_INVALID) {
        result->operation = THUMB_LOAD_INDEXED;
        result->target = target;
        result->left = (thumb_operand){core_register(place->base), 0};
        result->right = (thumb_operand){core_register(place->index), 0};
        result->clobbered = 0;
    }
}

static void store(const cs_insn *decoded, thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    const arm_op_mem *place = &arm->operands[1].mem;
    if (place->base == ARM_REG_SP && place->index == ARM_REG_INVALID && !arm->writeback) {
        result->operation = THUMB_STORE;
        result->left = operand_of(decoded, 0);
        result->right = constant((uint32_t)place->disp);
    }
}

static bool describe_control(const cs_insn *decoded, thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    switch (decoded->id) {
    case ARM_INS_B:
    case ARM_INS_BX:
    case ARM_INS_CBZ:
    case ARM_INS_CBNZ:
        assign(result, THUMB_PC, operand_of(decoded, arm->op_count - 1));
        result->is_conditional = arm->op_count == 2 || arm->cc != ARM_CC_AL;
        return true;
    case ARM_INS_BL:
    case ARM_INS_BLX:
        result->operation = THUMB_CALL;
        result->left = operand_of(decoded, 0);
        return true;
    case ARM_INS_TBB:
    case ARM_INS_TBH:
        result->operation = THUMB_JUMP_BY_CASE;
        return true;
    case ARM_INS_UDF:
    case ARM_INS_TRAP:
        result->operation = THUMB_TRAP;
        return true;
    default:
        return false;
    }
}

static bool describe_list(const cs_insn *decoded, thumb_instruction *result) {
    const cs_arm *arm = &decoded->detail->arm;
    bool is_push = decoded->id == ARM_INS_PUSH || decoded->id == ARM_INS_VPUSH;
    if (is_push || decoded->id == ARM_INS_POP || decoded->id == ARM_INS_VPOP) {
        move_list(decoded, 0, is_push, !is_push, result);
        return true;
    }
    if (is_list_transfer(decoded) && arm->writeback && arm->operands[0].reg == ARM_REG_SP) {
        bool is_load = strstr(decoded->mnemonic, "ldm") != NULL;
        move_list(decoded, 1, strstr(decoded->mnemonic, "db") != NULL, is_load, result);
        return true;
    }
    return false;
}

static void describe_data(const thumb_decoder *decoder, thumb_instruction *result) {
    const cs_insn *decoded = decoder->decoded;
    const cs_arm *arm = &decoded->detail->arm;
    result->clobbered = written_registers(decoded);
    move_by_writeback(decoded, result);
    switch (decoded->id) {
    case ARM_INS_MOV:
    case ARM_INS_MOVW:
        compute(decoded, THUMB_MOVE, result);
        break;
    case ARM_INS_MOVT:
        compute(decoded, THUMB_MOVE_TOP, result);
        break;
    case ARM_INS_ADD:
    case ARM_INS_ADDW:
        compute(decoded, THUMB_ADD, result);
        break;
    case ARM_INS_SUB:
    case ARM_INS_SUBW:
        compute(decoded, THUMB_SUBTRACT, result);
        break;
    case ARM_INS_RSB:
        compute(decoded, THUMB_SUBTRACT, result);
        thumb_operand subtrahend = result->left;
        result->left = result->right;
        result->right = subtrahend;
        break;
    case ARM_INS_LSL:
        compute(decoded, THUMB_SHIFT_LEFT, result);
        break;
    case ARM_INS_ADR:
        assign(result, core_register(arm->operands[0].reg),
               constant(literal_base(decoded) + (uint32_t)arm->operands[1].imm));
        break;
    case ARM_INS_LDR:
        load(decoder, result);
        break;
    case ARM_INS_STR:
        store(decoded, result);
        break;
    default:
        break;
    }
}

/* Capstone carries an IT block from one call to the next, which is wrong when code is not read in
 * order; so it never sees an IT instruction. */
static bool describe_by_encoding(uint32_t half, thumb_instruction *result) {
    enum { HINT = 0xBF00, MOVE_R8_TO_ITSELF = 0x46C0 };
    if ((half & 0xFF00) == HINT && (half & 0xF) != 0) {
        result->operation = THUMB_IF_THEN;
        result->left = constant(4 - (uint32_t)__builtin_ctz(half));
        return true;
    }
    if (half == HINT || half == MOVE_R8_TO_ITSELF || half == 0) {
        result->operation = THUMB_PADDING;
        return true;
    }
    return false;
}

thumb_instruction thumb_decode(thumb_decoder *decoder, uint32_t address) {
    enum { FIRST_WIDE_PREFIX = 0xE800 };
    const uint8_t *bytes = image_bytes(decoder->image, address, 2);
    uint32_t half = bytes != NULL ? bytes[0] | bytes[1] << 8 : FIRST_WIDE_PREFIX;
    thumb_instruction result = {
        .length = half >= FIRST_WIDE_PREFIX ? 4 : 2, .left = constant(0), .right = constant(0)};
    if (describe_by_encoding(half, &result)) {
        return result;
    }
    size_t size = result.length;
    uint64_t place = address;
    bytes = image_bytes(decoder->image, address, result.length);
    if (bytes == NULL ||
        !cs_disasm_iter(decoder->handle, &bytes, &size, &place, decoder->decoded)) {
        result.operation = THUMB_UNREADABLE;
        return result;
    }
    result.uses_fpu = starts_with(decoder->decoded, "v");
    if (!describe_control(decoder->decoded, &result) && !describe_list(decoder->decoded, &result)) {
        describe_data(decoder, &result);
    }
    return result;
}

/* An interpreter of .eh_frame (DWARF 5, section 6.4, with the Linux Standard Base's changes).
 *
 * Each function has an FDE, a small program that describes its frame instruction by instruction,
 * after a CIE that many functions share. Running both up to an address gives the rule there. The
 * unwinding libraries apply such rules but do not hand them out, and a caller that keeps them is
 * many times faster. Only the registers that finding the caller needs are followed. */
#include "lib/os/cfi.h"

#include <stddef.h>
#include <string.h>

/* The codes that are read here. */
enum {
    DW_CFA_nop = 0x00,
    DW_EH_PE_absptr = 0x00,
    DW_EH_PE_uleb128 = 0x01,
    DW_CFA_advance_loc1 = 0x02,
    DW_EH_PE_udata2 = 0x02,
    DW_CFA_advance_loc2 = 0x03,
    DW_EH_PE_udata4 = 0x03,
    DW_CFA_advance_loc4 = 0x04,
    DW_EH_PE_udata8 = 0x04,
    DW_CFA_offset_extended = 0x05,
    DW_CFA_restore_extended = 0x06,
    DW_CFA_undefined = 0x07,
    DW_CFA_same_value = 0x08,
    DW_CFA_register = 0x09,
    DW_CFA_remember_state = 0x0a,
    DW_CFA_restore_state = 0x0b,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_register = 0x0d,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_def_cfa_expression = 0x0f,
    DW_CFA_expression = 0x10,
    DW_CFA_offset_extended_sf = 0x11,
    DW_CFA_val_expression = 0x16,
    DW_CFA_AARCH64_negate_ra_state = 0x2d,
    DW_CFA_GNU_args_size = 0x2e,
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
};

#ifdef __aarch64__
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#else
enum { FRAME_POINTER = 6, STACK_POINTER = 7 };
#endif
enum { NO_REGISTER = -1, MOST_REMEMBERED = 8, OPCODE_BITS = 0xc0, LENGTH_BYTES = 4 };

/* The compiler's run time searches the loaded libraries' tables. */
typedef struct {
    void *text, *data, *function;
} fde_bases;
const uint8_t *_Unwind_Find_FDE(void *pc, fde_bases *bases);

typedef struct {
    int64_t cfa_register, cfa_offset, return_address, frame_pointer;
} table_row;

typedef struct {
    const uint8_t *next, *end;
    uint64_t code_factor, return_register;
    int64_t data_factor;
    uint8_t address_encoding;
    uintptr_t location;
    table_row row, initial, remembered[MOST_REMEMBERED];
    unsigned remembered_count;
} interpreter;

static uint64_t read_fixed(interpreter *in, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, in->next, bytes);
    in->next += bytes;
    return value;
}

static int64_t read_leb128(interpreter *in, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte = 0;
    do {
        byte = *in->next++;
        value |= (uint64_t)(byte & 0x7f) << (shift % 64);
        shift += 7;
    } while (byte & 0x80);
    return (int64_t)(is_signed && (byte & 0x40) && shift < 64 ? value | ~0ULL << shift : value);
}

static int64_t read_unsigned(interpreter *in) {
    return read_leb128(in, false);
}

static void skip_block(interpreter *in) {
    int64_t length = read_unsigned(in);
    in->next += length;
}

static void skip_address(interpreter *in, uint8_t encoding) {
    static const uint8_t widths[8] = {[DW_EH_PE_absptr] = sizeof(void *),
                                      [DW_EH_PE_udata2] = 2,
                                      [DW_EH_PE_udata4] = 4,
                                      [DW_EH_PE_udata8] = 8};
    if ((encoding & 7) == DW_EH_PE_uleb128) {
        read_unsigned(in);
    }
    in->next += widths[encoding & 7];
}

/* Starts on a CIE or an FDE. Returns the FDE's CIE. */
static const uint8_t *enter(interpreter *in, const uint8_t *entry) {
    in->next = entry;
    in->end = entry + LENGTH_BYTES + read_fixed(in, LENGTH_BYTES);
    return entry + LENGTH_BYTES - read_fixed(in, LENGTH_BYTES);
}

/* Each letter of the augmentation names a field; 'z', the first, is the length of them all. */
static bool read_cie_header(interpreter *in) {
    const char *augmentation = (const char *)in->next + 1;
    in->next += strlen(augmentation) + 2;
    in->code_factor = (uint64_t)read_unsigned(in);
    in->data_factor = read_leb128(in, true);
    in->return_register = (uint64_t)read_unsigned(in);
    if (*augmentation != 'z') {
        return false;
    }
    int64_t length = read_unsigned(in);
    const uint8_t *instructions = in->next + length;
    for (const char *letter = augmentation + 1; *letter != '\0'; letter++) {
        if (*letter == 'R') {
            in->address_encoding = *in->next++;
        } else if (*letter == 'P') {
            skip_address(in, *in->next++);
        } else if (*letter == 'L') {
            in->next++;
        }
    }
    in->next = instructions;
    return true;
}

/* An offset of 0 says that the register is not on the stack. */
static void save(interpreter *in, int64_t column, int64_t offset) {
    if (column == FRAME_POINTER) {
        in->row.frame_pointer = offset;
    } else if ((uint64_t)column == in->return_register) {
        in->row.return_address = offset;
    }
}

static void restore(interpreter *in, int64_t column) {
    save(in, column,
         column == FRAME_POINTER ? in->initial.frame_pointer : in->initial.return_address);
}

/* The instructions whose first operand is a register. */
static bool execute_on_register(interpreter *in, uint8_t opcode, int64_t column) {
    switch (opcode) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        save(in, column, read_leb128(in, opcode == DW_CFA_offset_extended_sf) * in->data_factor);
        return true;
    case DW_CFA_restore_extended:
        restore(in, column);
        return true;
    case DW_CFA_register:
        read_unsigned(in);
        /* fall through */
    case DW_CFA_undefined:
    case DW_CFA_same_value:
        save(in, column, 0);
        return true;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        skip_block(in);
        return column != FRAME_POINTER && (uint64_t)column != in->return_register;
    case DW_CFA_def_cfa:
        in->row.cfa_offset = read_unsigned(in);
        /* fall through */
    case DW_CFA_def_cfa_register:
        in->row.cfa_register = column;
        return true;
    default:
        return false;
    }
}

static bool execute_extended(interpreter *in, uint8_t opcode) {
    switch (opcode) {
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state:
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        in->location += read_fixed(in, 1U << (opcode - DW_CFA_advance_loc1)) * in->code_factor;
        return true;
    case DW_CFA_def_cfa_offset:
        in->row.cfa_offset = read_unsigned(in);
        return true;
    case DW_CFA_def_cfa_expression:
        skip_block(in);
        in->row.cfa_register = NO_REGISTER;
        return true;
    case DW_CFA_GNU_args_size:
        read_unsigned(in);
        return true;
    case DW_CFA_remember_state:
        in->remembered[in->remembered_count++ % MOST_REMEMBERED] = in->row;
        return in->remembered_count <= MOST_REMEMBERED;
    case DW_CFA_restore_state:
        in->row = in->remembered[--in->remembered_count % MOST_REMEMBERED];
        return in->remembered_count < MOST_REMEMBERED;
    default:
        return execute_on_register(in, opcode, read_unsigned(in));
    }
}

/* Fails on an instruction that it does not know. */
static bool run_until(interpreter *in, uintptr_t pc) {
    while (in->next < in->end && in->location < pc) {
        uint8_t opcode = *in->next++;
        uint8_t operand = opcode & ~OPCODE_BITS;
        if ((opcode & OPCODE_BITS) == DW_CFA_advance_loc) {
            in->location += operand * in->code_factor;
        } else if ((opcode & OPCODE_BITS) == DW_CFA_offset) {
            save(in, operand, read_unsigned(in) * in->data_factor);
        } else if ((opcode & OPCODE_BITS) == DW_CFA_restore) {
            restore(in, operand);
        } else if (!execute_extended(in, opcode)) {
            return false;
        }
    }
    return true;
}

static bool interpret(interpreter *in, const uint8_t *fde, uintptr_t pc) {
    enter(in, enter(in, fde));
    if (!read_cie_header(in) || !run_until(in, pc)) {
        return false;
    }
    in->initial = in->row;
    enter(in, fde);
    skip_address(in, in->address_encoding); /* the function's start */
    skip_address(in, in->address_encoding); /* and its length */
    skip_block(in);
    return run_until(in, pc);
}

unwind_rule strata_os_unwind_rule_at(uintptr_t pc) {
    fde_bases bases = {0};
    /* A call that never returns may be its function's last instruction. */
    const uint8_t *fde = _Unwind_Find_FDE((void *)(pc - 1), &bases);
    interpreter in = {.location = (uintptr_t)bases.function};
    if (fde == NULL || !interpret(&in, fde, pc)) {
        return (unwind_rule){0};
    }
    bool uses_frame_pointer = in.row.cfa_register == FRAME_POINTER;
    bool has_cfa =
        uses_frame_pointer ? in.row.frame_pointer != 0 : in.row.cfa_register == STACK_POINTER;
    return (unwind_rule){
        .is_known = has_cfa && in.row.return_address != 0,
        .uses_frame_pointer = uses_frame_pointer,
        .cfa_offset = (int32_t)in.row.cfa_offset,
        .return_address = (int32_t)in.row.return_address,
        .frame_pointer = (int32_t)in.row.frame_pointer,
    };
}

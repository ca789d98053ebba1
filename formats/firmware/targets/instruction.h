/* One machine instruction, in terms that no processor owns: a few operations on registers and
 * memory, and then a transfer of control.
 *
 * A decoder need not say what an instruction computes, but it must name every register that the
 * instruction reads or may write, and every access to memory. */
#ifndef FORMATS_FIRMWARE_TARGETS_INSTRUCTION_H
#define FORMATS_FIRMWARE_TARGETS_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

/* The two scratch registers hold values within one instruction. */
enum { MOST_REGISTERS = 32, SCRATCH = MOST_REGISTERS, SCRATCH_2, REGISTER_SLOTS };

/* A linker fills in only some kinds of constant, so the others are never a symbol's address. */
enum { IS_NUMBER = -1, IS_ADDRESS = -2 };

typedef struct operand {
    int source; /* a register, IS_NUMBER or IS_ADDRESS */
    uint32_t constant;
} operand;

typedef enum opcode {
    OP_MOVE,       /* target = left */
    OP_MOVE_UPPER, /* likewise, and the next instruction may add the lower bits of an address */
    OP_ADD,        /* target = left + right, and so on */
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SET_TOP,      /* target = left, with `right` as its upper half */
    OP_OTHER,        /* target = some other function of left and right */
    OP_MAY_CHANGE,   /* reads the target, and may write it */
    OP_LOAD,         /* target = the `size` bytes at left + offset */
    OP_LOAD_SIGNED,  /* likewise */
    OP_LOAD_LITERAL, /* likewise, from a literal pool */
    OP_STORE,        /* of `right`, at left + offset */
    OP_LOAD_FLOAT,   /* into floating-point registers, which are not told apart */
    OP_STORE_FLOAT,
    OP_TO_FLOAT,      /* copies `left` to one of those */
    OP_FROM_FLOAT,    /* and back, to the target */
    OP_COMPARE,       /* left with right, for the next condition */
    OP_READ_SPECIAL,  /* target = the special register `offset` */
    OP_WRITE_SPECIAL, /* that register = left */
    OP_SYSTEM_CALL
} opcode;

typedef enum special_register {
    SPECIAL_OTHER,
    SPECIAL_TASK_STACK,  /* Cortex-M's PSP */
    SPECIAL_TRAP_VECTOR, /* RISC-V's mtvec */
    SPECIAL_STATUS       /* RISC-V's mstatus: these bits are set */
} special_register;

typedef struct operation {
    opcode code;
    int target;
    operand left;
    operand right;
    uint32_t offset;
    uint32_t size;
} operation;

typedef enum control {
    CONTROL_NEXT,
    CONTROL_PADDING,
    CONTROL_JUMP, /* to `destination`, if `condition` holds */
    CONTROL_CALL, /* of `destination`, with the return address in `link` */
    CONTROL_CALL_NON_SECURE,
    CONTROL_TRAP_RETURN,
    CONTROL_STOP,
    CONTROL_UNREADABLE
} control;

/* Arm's numbers, in which the lowest bit negates. The orders are unsigned. */
typedef enum condition {
    IF_EQUAL = 0,
    IF_UNEQUAL = 1,
    IF_AT_LEAST = 2,
    IF_BELOW = 3,
    IF_OTHER = 4, /* like any that is not named here, it tells nothing */
    IF_ABOVE = 8,
    IF_AT_MOST = 9,
    ALWAYS = 14
} condition;

enum { MOST_OPERATIONS = 20 };

typedef struct instruction {
    uint32_t address;
    uint32_t length;
    unsigned guard;     /* the condition under which it runs at all */
    unsigned next_mode; /* for decoding the next one: what is left of an IT block, or 0 */
    control control;
    unsigned condition;
    operand destination;
    int link;
    bool keeps_flags;
    bool hides_comparison; /* its own comparison sets no flags */
    bool uses_float;       /* it may give an exception frame the floating-point registers */
    bool is_secure;        /* only TrustZone's secure state has it */
    unsigned count;
    operation operations[MOST_OPERATIONS];
} instruction;

static inline uint32_t bits(uint32_t word, unsigned high, unsigned low) {
    return word >> low & ((2U << (high - low)) - 1);
}

static inline bool bit(uint32_t word, unsigned place) {
    return (word >> place & 1) != 0;
}

static inline uint32_t sign_extend(uint32_t field, unsigned width) {
    uint32_t sign = 1U << ((width - 1) % 32);
    return (field ^ sign) - sign;
}

static inline operand in_register(uint32_t number) {
    return (operand){(int)number, 0};
}

static inline operand number_operand(uint32_t number) {
    return (operand){IS_NUMBER, number};
}

static inline operand address_operand(uint32_t address) {
    return (operand){IS_ADDRESS, address};
}

static inline void start_instruction(instruction *out, uint32_t address, uint32_t length) {
    out->address = address;
    out->length = length;
    out->guard = out->condition = ALWAYS;
    out->next_mode = out->count = 0;
    out->control = CONTROL_NEXT;
    out->destination = number_operand(0);
    out->link = 0;
    out->hides_comparison = out->keeps_flags = out->uses_float = out->is_secure = false;
}

static inline operation *emit(instruction *out, opcode code, uint32_t target, operand left,
                              operand right) {
    out->operations[out->count] = (operation){code, (int)target, left, right, 0, 0};
    return &out->operations[out->count++];
}

static inline void emit_move(instruction *out, uint32_t target, operand from) {
    emit(out, OP_MOVE, target, from, number_operand(0));
}

static inline void emit_load(instruction *out, opcode code, uint32_t target, operand base,
                             uint32_t offset, uint32_t size) {
    operation *load = emit(out, code, target, base, number_operand(0));
    load->offset = offset;
    load->size = size;
}

static inline void emit_store(instruction *out, operand stored, operand base, uint32_t offset,
                              uint32_t size) {
    operation *store = emit(out, OP_STORE, 0, base, stored);
    store->offset = offset;
    store->size = size;
}

static inline void emit_special(instruction *out, opcode code, uint32_t target, operand from,
                                special_register which) {
    emit(out, code, target, from, number_operand(0))->offset = which;
}

static inline void emit_jump(instruction *out, operand destination, unsigned when) {
    out->control = CONTROL_JUMP;
    out->destination = destination;
    out->condition = when;
}

static inline void emit_call(instruction *out, operand destination, uint32_t link) {
    out->control = CONTROL_CALL;
    out->destination = destination;
    out->link = (int)link;
}

#endif

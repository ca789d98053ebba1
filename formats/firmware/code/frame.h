/* What one function does with its stack and with addresses.
 *
 * Values are in static single assignment form. Each is a node plus a constant offset, and a node
 * stands for the result of one operation, for a parameter, or for the values that meet where paths
 * join. A word of the stack is followed like a register. */
#ifndef FORMATS_FIRMWARE_CODE_FRAME_H
#define FORMATS_FIRMWARE_CODE_FRAME_H

#include "formats/firmware/targets/instruction.h"

#include <stddef.h>

/* Every frame starts with these nodes, and then has a parameter for each register. */
enum {
    NUMBER_NODE,  /* zero, so the offset is the whole value */
    ADDRESS_NODE, /* the same, for a constant that a linker may have filled in */
    UNKNOWN_NODE,
    STACK_NODE,      /* the stack pointer at entry */
    DEAD_NODE,       /* the link register after a call, which nothing may use */
    FLOAT_NODE,      /* anything that was put in a floating-point register */
    TASK_STACK_NODE, /* Cortex-M's PSP */
    FIRST_PARAMETER_NODE
};

/* A position is a register's number, or this plus the number of a word above the stack pointer. */
enum { FIRST_STACK_POSITION = REGISTER_SLOTS };

enum { NO_FUNCTION = -1, RESULT_REGISTERS = 2 };

typedef struct value {
    uint32_t node;
    uint32_t offset;
} value;

typedef enum node_kind {
    NODE_OPAQUE,    /* a constant, or a value of which nothing is known */
    NODE_PARAMETER, /* at `position` */
    NODE_PHI,       /* any of its inputs */
    NODE_RELOAD,    /* `left`, or whatever else other code has put in its place */
    NODE_RESULT,    /* of the call at `address` */
    NODE_LOAD,      /* of `size` bytes at `left` */
    NODE_SUM,       /* of the base `left` and the index `right` */
    NODE_SCALE,     /* `left` times `right`, which is a constant */
    NODE_OTHER      /* what `code` makes of `left` and `right` */
} node_kind;

/* The values first, first + stride, and so on. A count of 0 is not known. */
typedef struct progression {
    uint32_t first;
    uint32_t stride;
    uint32_t count;
} progression;

typedef struct node {
    uint8_t kind;
    uint8_t code;     /* an opcode */
    uint8_t size;     /* of a load */
    bool is_index;    /* a sum's `right` is surely no pointer */
    bool is_live;     /* it can reach a call, a store or a result */
    bool is_stack;    /* the stack pointer has held it */
    uint32_t address; /* of its instruction; for a phi, the number of its block */
    value left;
    value right; /* for a reload from the stack, the slot; for a phi, the rest of its key */
    union {
        uint32_t position;   /* of a parameter */
        uint32_t last_input; /* of a phi: one more than its place in `inputs`, or 0 */
        progression indexes; /* of a sum: the values of `right` */
    };
    uint32_t depth; /* if it is a stack pointer: the bytes in use, at most */
} node;

typedef struct phi_input {
    value input;
    uint32_t earlier; /* like `last_input` */
} phi_input;

typedef struct argument {
    uint32_t position;
    value passed;
    bool may_differ; /* it waits in memory that other code can write */
} argument;

typedef struct frame_call {
    uint32_t address;
    uint32_t depth;
    ptrdiff_t callee; /* NO_FUNCTION for a call through `destination` */
    value destination;
    uint32_t first_argument; /* in the frame's `arguments` */
    uint32_t argument_count;
    uint32_t results[RESULT_REGISTERS]; /* nodes, or 0 */
    bool is_jump;
    bool is_certain; /* no branch leads around it */
} frame_call;

typedef struct frame_store {
    uint32_t address;
    uint32_t size;
    value place;
    value stored;
    bool is_float;
} frame_store;

/* An instruction, and a value that it handles. */
typedef struct frame_use {
    uint32_t address;
    value used;
} frame_use;

typedef enum flaw_kind {
    FLAW_UNREADABLE,
    FLAW_UNREACHED,
    FLAW_COMPUTED_SIZE, /* the stack pointer moves by an amount that is not constant */
    FLAW_LOOP,          /* the stack grows in a loop */
    FLAW_OTHER_STACK,   /* the stack pointer is loaded from somewhere */
    FLAW_FIXED_STACK,   /* it is set to a constant */
    FLAW_LEFT_ON_STACK  /* the function returns with more on the stack than it found */
} flaw_kind;

typedef struct frame_flaw {
    uint32_t address;
    flaw_kind kind;
} frame_flaw;

typedef struct frame_sample {
    uint32_t address;
    value registers[MOST_REGISTERS]; /* before the instruction runs */
} frame_sample;

/* The arrays are stb_ds's. */
typedef struct frame {
    uint32_t size;
    uint32_t size_on_first_stack; /* before it moves to any other */
    uint32_t changed;             /* the registers that it may return with other values */
    uint32_t argument_bytes;      /* that it takes from its caller's stack */
    bool returns;
    bool returns_from_trap;
    bool is_subroutine; /* it works on its caller's frame, and so is followed as part of that */
    bool reads_any_argument; /* through a pointer, as va_arg does */
    bool forwards_arguments; /* to a tail callee that is not known */
    bool has_branches;
    bool uses_float;
    bool switches_tasks; /* it writes Cortex-M's PSP */
    bool enables_traps;

    node *nodes;
    phi_input *inputs;
    uint32_t *parameters; /* the live nodes of that kind */
    frame_call *calls;
    argument *arguments;
    frame_store *stores; /* outside its own stack */
    frame_use *escapes;  /* values that go where they are not followed */
    frame_use *results[RESULT_REGISTERS];
    frame_use *trap_vectors;
    frame_flaw *flaws;

    /* Only from sample_function. */
    frame_sample *samples;
    frame_store *slot_stores;
} frame;

void frame_release(frame *walked);

/* Marks the nodes that matter, and lists the parameters among them. Calls `visit`, if there is one,
 * with each value that is used. */
typedef void value_visitor(void *context, value used, uint32_t user);
void frame_mark_live(frame *walked, value_visitor *visit, void *context);

/* Null if the call leaves nothing there. */
const argument *frame_argument(const frame *walked, const frame_call *call, uint32_t position);

/* How far a phi's value moves in one turn of its loop; 0 if it is not seen to. */
uint32_t frame_step(const frame *walked, uint32_t phi);

static inline bool is_constant(value known) {
    return known.node <= ADDRESS_NODE;
}

static inline bool is_same(value left, value right) {
    return left.node == right.node && left.offset == right.offset;
}

static inline value plus(value known, uint32_t offset) {
    return (value){known.node, known.offset + offset};
}

/* Returns false if the operation's result is not defined here. */
bool fold_opcode(opcode code, uint32_t left, uint32_t right, uint32_t *result);

#endif

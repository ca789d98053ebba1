/* Runs operations on symbolic values: what is known of the registers and the stack at one
 * instruction, on every path to it. */
#ifndef FORMATS_FIRMWARE_CODE_MACHINE_H
#define FORMATS_FIRMWARE_CODE_MACHINE_H

#include "formats/firmware/code/program.h"

enum { KEPT_BOUNDS = 3 };

/* A word of the stack. */
typedef struct slot {
    value place;
    value held;
} slot;

/* A comparison has shown that a value is at most `most`, unsigned. A constant stands for none. */
typedef struct bound {
    value bounded;
    uint32_t most;
} bound;

typedef struct machine_state {
    value registers[REGISTER_SLOTS]; /* the stack pointer's node always has `is_stack` */
    slot *slots;                     /* in order of place */
    value compared[2];               /* constants, if the flags are not known */
    bound bounds[KEPT_BOUNDS];
    bool follows_call; /* with nothing but padding since */
    bool has_branched;
} machine_state;

/* Once the address of one local variable is taken, other code may read and write any of them, since
 * machine code does not say where one ends. The saved registers stay private, and so do these. */
typedef struct frame_sharing {
    bool is_shared;
    int32_t private_below; /* the arguments that it passes on the stack */
    int32_t private_from;  /* and those that it takes */
} frame_sharing;

/* What tells one node from all others, so that it keeps its number when its block is run again. */
typedef struct node_key {
    uint32_t block;
    uint32_t base; /* of a slot */
    uint32_t tag;  /* an operation's place in the block, a register or a slot's offset */
} node_key;

typedef struct keyed_node {
    node_key key;
    uint32_t number; /* 0 if the place is empty */
} keyed_node;

enum { KEY_OPERATION = 0, KEY_REGISTER = 1, NO_BLOCK = -1 };

typedef struct machine {
    program *program;
    const target *target;
    frame *out;
    machine_state state;
    frame_sharing sharing;
    uint32_t block;
    uint32_t ordinal; /* of the next node in the block */
    uint32_t address;
    frame_use last_store;  /* in this block, and its slot */
    frame_use upper_stack; /* the upper bits of an address, put in the stack pointer */
    bool is_recording;     /* the states are final, so effects go into the frame */
    bool is_sampling;
    int32_t lowest_save; /* the offset of the last register that it saves */
    keyed_node *numbers; /* a hash table: a power of two of them, never more than half full */
} machine;

/* Adds the first nodes to the frame, and sets the state to that at entry. */
void machine_start(machine *running);
void machine_run(machine *running, const operation *step);

/* The number of the node with this key, which is added if it is new. */
uint32_t machine_node(machine *running, node_key key, node_kind kind);

/* The current operation's own node. */
value machine_define(machine *running, node defined);

value machine_read(const machine *running, operand source);
uint32_t machine_depth(const machine *running);
void machine_escape(machine *running, value lost);
void machine_flaw(machine *running, flaw_kind kind);

/* What a register holds after code that may have changed it. */
value machine_reload(machine *running, value before, value place);

/* Whether the value is what a callee-saved register, or the link register, held at entry. */
bool is_saved_register(const machine *running, value held);

/* Narrows the state to one in which the condition holds. */
void machine_assume(machine_state *state, unsigned condition);

/* arithmetic.c */
value machine_compute(machine *running, opcode code, value left, value right);

/* slots.c */
bool is_shared_slot(const machine *running, value place);
value machine_load_slot(machine *running, value place, uint32_t size);
void machine_store_slot(machine *running, value place, value stored, uint32_t size);
void drop_popped_slots(machine_state *state, value stack_pointer);

/* What is in a slot that nothing has written: an argument, or else UNKNOWN_NODE. */
value initial_slot(machine *running, value place);

/* Null if nothing has written it. */
const slot *machine_find_slot(const machine_state *state, value place);

/* merge.c. Makes a block's state cover the machine's too, and returns whether it changed. */
bool machine_merge_state(machine *running, machine_state *into, uint32_t block);
bool machine_copy_state(const machine *running, machine_state *into, const machine_state *from);

#endif

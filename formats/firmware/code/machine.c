#include "formats/firmware/code/machine.h"

#include <string.h>

static const value unknown = {UNKNOWN_NODE, 0};

void machine_start(machine *running) {
    const target *processor = running->target;
    frame *out = running->out;
    for (uint32_t number = 0; number < FIRST_PARAMETER_NODE; number++) {
        arrput(out->nodes, ((node){.kind = number == FLOAT_NODE ? NODE_PHI : NODE_OPAQUE,
                                   .is_stack = number == STACK_NODE}));
    }
    for (int number = 0; number < processor->register_count; number++) {
        running->state.registers[number] = (value){(uint32_t)arrlenu(out->nodes), 0};
        arrput(out->nodes, ((node){.kind = NODE_PARAMETER, .position = (uint32_t)number}));
    }
    running->state.registers[processor->stack_pointer] = (value){STACK_NODE, 0};
    if (processor->global_pointer != 0 && running->program->global_pointer != 0) {
        running->state.registers[processor->global_pointer] =
            (value){ADDRESS_NODE, running->program->global_pointer};
    }
}

/* With stb_ds's map, these look-ups took a fifth of the time. */
static keyed_node *place_of_key(keyed_node *table, node_key key) {
    size_t mask = arrlenu(table) - 1;
    size_t place = (key.block * 0x9E3779B1U ^ key.base * 0x85EBCA6BU ^ key.tag * 0xC2B2AE35U) *
                       UINT64_C(0x9E3779B97F4A7C15) >>
                   32;
    for (;; place++) {
        keyed_node *there = &table[place & mask];
        if (there->number == 0 || (there->key.block == key.block && there->key.base == key.base &&
                                   there->key.tag == key.tag)) {
            return there;
        }
    }
}

static void grow_numbers(machine *running) {
    enum { FIRST_SIZE = 256, GROWTH = 4 };
    keyed_node *old = running->numbers;
    size_t size = old == NULL ? FIRST_SIZE : GROWTH * arrlenu(old);
    running->numbers = NULL;
    memset(arraddnptr(running->numbers, size), 0, size * sizeof *old);
    for (size_t index = 0; index < arrlenu(old); index++) {
        if (old[index].number != 0) {
            *place_of_key(running->numbers, old[index].key) = old[index];
        }
    }
    arrfree(old);
}

uint32_t machine_node(machine *running, node_key key, node_kind kind) {
    if (2 * arrlenu(running->out->nodes) >= arrlenu(running->numbers)) {
        grow_numbers(running);
    }
    keyed_node *place = place_of_key(running->numbers, key);
    if (place->number == 0) {
        *place = (keyed_node){key, (uint32_t)arrlenu(running->out->nodes)};
        arrput(running->out->nodes, ((node){.kind = kind}));
    }
    return place->number;
}

value machine_define(machine *running, node defined) {
    node_key key = {running->block, KEY_OPERATION, running->ordinal};
    uint32_t number = machine_node(running, key, defined.kind);
    node *kept = &running->out->nodes[number];
    defined.address = running->address;
    defined.is_stack = kept->is_stack;
    defined.depth = kept->depth;
    *kept = defined;
    running->ordinal++;
    return (value){number, 0};
}

value machine_read(const machine *running, operand source) {
    if (source.source >= 0) {
        return running->state.registers[source.source];
    }
    return (value){source.source == IS_ADDRESS ? ADDRESS_NODE : NUMBER_NODE, source.constant};
}

static uint32_t depth_at(const frame *out, value place) {
    int64_t depth = (int64_t)out->nodes[place.node].depth - (int32_t)place.offset;
    return depth < 0 ? 0 : depth > UINT32_MAX ? UINT32_MAX : (uint32_t)depth;
}

uint32_t machine_depth(const machine *running) {
    return depth_at(running->out, running->state.registers[running->target->stack_pointer]);
}

void machine_escape(machine *running, value lost) {
    if (running->is_recording && lost.node != NUMBER_NODE && lost.node != UNKNOWN_NODE) {
        arrput(running->out->escapes, ((frame_use){running->address, lost}));
    }
}

void machine_flaw(machine *running, flaw_kind kind) {
    if (running->is_recording) {
        arrput(running->out->flaws, ((frame_flaw){running->address, kind}));
    }
}

bool is_saved_register(const machine *running, value held) {
    uint32_t number = held.node - FIRST_PARAMETER_NODE;
    return held.offset == 0 && number < (uint32_t)running->target->register_count &&
           (!bit(running->target->caller_saved, number) ||
            (int)number == running->target->return_address);
}

/* If other code does change a pointer into the frame, the frame is shared already. */
value machine_reload(machine *running, value before, value place) {
    if (running->out->nodes[before.node].is_stack || is_saved_register(running, before)) {
        return before;
    }
    return machine_define(running, (node){.kind = NODE_RELOAD, .left = before, .right = place});
}

void machine_assume(machine_state *state, unsigned condition) {
    bool is_zero = condition == IF_EQUAL && state->compared[1].offset == 0;
    bool is_left_less = condition == IF_BELOW || condition == IF_AT_MOST || is_zero;
    bool is_strict = condition == IF_BELOW || condition == IF_ABOVE;
    value less = state->compared[!is_left_less];
    value more = state->compared[is_left_less];
    if ((is_left_less || condition == IF_ABOVE || condition == IF_AT_LEAST) && is_constant(more) &&
        !is_constant(less) && less.node != UNKNOWN_NODE) {
        for (int index = KEPT_BOUNDS - 1; index > 0; index--) {
            state->bounds[index] = state->bounds[index - 1];
        }
        state->bounds[0] = (bound){less, more.offset - is_strict};
    }
}

/* How much lower than `*from`, a place in the stack, rounding has put the node; or -1. */
static int64_t rounding_of(const frame *out, const node *rounded, value *from) {
    uint32_t unit = 0;
    *from = rounded->left;
    if (rounded->kind == NODE_OTHER && rounded->code == OP_AND && is_constant(rounded->right)) {
        unit = -rounded->right.offset;
    } else if (rounded->kind == NODE_SCALE && from->offset == 0) { /* shifted down, then up */
        const node *shifted = &out->nodes[from->node];
        bool is_shift = shifted->kind == NODE_OTHER && shifted->code == OP_SHIFT_RIGHT &&
                        is_constant(shifted->right) && shifted->right.offset < 32;
        unit = is_shift && rounded->right.offset == 1U << shifted->right.offset
                   ? rounded->right.offset
                   : 0;
        *from = shifted->left;
    }
    bool is_rounding = unit != 0 && (unit & (unit - 1)) == 0 && out->nodes[from->node].is_stack;
    return !is_rounding ? -1 : unit > WORD ? (int64_t)unit - WORD : 0;
}

/* A value that is not a known distance from the old stack pointer starts a new count, which goes on
 * from the old depth. */
static void set_stack_pointer(machine *running, value given) {
    frame *out = running->out;
    const node *source = &out->nodes[given.node];
    bool is_above_start = source->is_stack && given.node != STACK_NODE && (int32_t)given.offset > 0;
    if (!source->is_stack || is_above_start) {
        value from = {0};
        int64_t rounding = rounding_of(out, source, &from);
        uint32_t depth = machine_depth(running);
        if (is_above_start) {
            depth = source->depth;
        } else if (rounding >= 0) {
            depth = depth_at(out, plus(from, given.offset)) + (uint32_t)rounding;
        } else if (is_constant(given)) {
            machine_flaw(running, FLAW_FIXED_STACK);
        } else {
            bool is_loaded = source->kind == NODE_LOAD || source->kind == NODE_PARAMETER ||
                             source->kind == NODE_RESULT ||
                             (source->kind == NODE_RELOAD && source->left.node == UNKNOWN_NODE) ||
                             source->kind == NODE_OPAQUE;
            machine_flaw(running, is_loaded ? FLAW_OTHER_STACK : FLAW_COMPUTED_SIZE);
        }
        given = machine_define(running, (node){.kind = NODE_OPAQUE});
        out->nodes[given.node].is_stack = true;
        out->nodes[given.node].depth = depth;
    }
    running->state.registers[running->target->stack_pointer] = given;
    drop_popped_slots(&running->state, given);
}

static void write_register(machine *running, int number, value given) {
    if (number == running->target->stack_pointer) {
        set_stack_pointer(running, given);
    } else {
        running->state.registers[number] = given;
    }
}

static value load(machine *running, opcode code, value place, uint32_t size) {
    uint32_t number = 0;
    if (running->out->nodes[place.node].is_stack) {
        return machine_load_slot(running, place, size);
    }
    bool is_known = code == OP_LOAD_LITERAL
                        ? image_read(&running->program->image, place.offset, size, &number)
                        : place.node == ADDRESS_NODE &&
                              read_constant(running->program, place.offset, size, &number);
    if (is_known && size == WORD) {
        return (value){ADDRESS_NODE, number};
    }
    if (is_known) {
        return (value){NUMBER_NODE,
                       code == OP_LOAD_SIGNED ? sign_extend(number, 8 * size) : number};
    }
    return machine_define(
        running,
        (node){.kind = NODE_LOAD, .code = (uint8_t)code, .size = (uint8_t)size, .left = place});
}

static void store(machine *running, value place, value stored, uint32_t size, bool is_float) {
    if (running->out->nodes[place.node].is_stack) {
        machine_store_slot(running, place, stored, size);
    } else if (running->is_recording) {
        arrput(running->out->stores,
               ((frame_store){running->address, size, place, stored, is_float}));
    }
}

/* Compilers spill to floating-point registers, and copy structures through them. */
static void move_to_float(machine *running, value moved) {
    frame *out = running->out;
    machine_escape(running, moved);
    if (running->is_recording && moved.node == ADDRESS_NODE) {
        arrput(out->inputs, ((phi_input){moved, out->nodes[FLOAT_NODE].last_input}));
        out->nodes[FLOAT_NODE].last_input = (uint32_t)arrlenu(out->inputs);
    }
}

/* A word that is read from constant data has escaped already. */
static void transfer_floats(machine *running, const operation *step, value place) {
    uint32_t size = step->size < WORD ? step->size : WORD;
    for (uint32_t offset = 0; offset < step->size; offset += WORD) {
        if (step->code == OP_STORE_FLOAT) {
            store(running, plus(place, offset), unknown, size, true);
            continue;
        }
        value loaded = load(running, OP_LOAD, plus(place, offset), size);
        if (!is_constant(loaded) || running->out->nodes[place.node].is_stack) {
            move_to_float(running, loaded);
        }
    }
}

static void write_special(machine *running, special_register which, value given) {
    enum { MSTATUS_MIE = 3 };
    frame *out = running->out;
    if (!running->is_recording) {
        return;
    }
    if (which == SPECIAL_TRAP_VECTOR) {
        arrput(out->trap_vectors, ((frame_use){running->address, given}));
    } else {
        machine_escape(running, given);
    }
    out->switches_tasks |= which == SPECIAL_TASK_STACK;
    out->enables_traps |=
        which == SPECIAL_STATUS && is_constant(given) && bit(given.offset, MSTATUS_MIE);
}

/* The handler finds the arguments in memory, and may leave results in their place. */
static void system_call(machine *running) {
    for (int index = 0; index < running->target->argument_count; index++) {
        value *held = &running->state.registers[running->target->first_argument + index];
        machine_escape(running, *held);
        *held = machine_reload(running, *held, unknown);
    }
}

void machine_run(machine *running, const operation *step) {
    enum { NODES_FOR_OPERATION = 256 }; /* each keeps its own keys, however many it uses */
    value left = machine_read(running, step->left);
    value right = machine_read(running, step->right);
    uint32_t next_ordinal = running->ordinal + NODES_FOR_OPERATION;
    if (step->left.source == step->target && step->target == running->target->stack_pointer &&
        running->upper_stack.used.node == ADDRESS_NODE &&
        running->address - running->upper_stack.address == WORD) {
        left = running->upper_stack.used;
    }
    switch (step->code) {
    case OP_MOVE_UPPER:
        if (step->target == running->target->stack_pointer) {
            running->upper_stack = (frame_use){running->address, left};
        }
        write_register(running, step->target, left);
        break;
    case OP_MOVE:
        write_register(running, step->target, left);
        break;
    case OP_MAY_CHANGE:
        left = running->state.registers[step->target];
        machine_escape(running, left);
        write_register(running, step->target, machine_reload(running, left, unknown));
        break;
    case OP_LOAD:
    case OP_LOAD_SIGNED:
    case OP_LOAD_LITERAL:
        write_register(running, step->target,
                       load(running, step->code, plus(left, step->offset), step->size));
        break;
    case OP_STORE:
        store(running, plus(left, step->offset), right, step->size, false);
        break;
    case OP_LOAD_FLOAT:
    case OP_STORE_FLOAT:
        transfer_floats(running, step, plus(left, step->offset));
        break;
    case OP_TO_FLOAT:
        move_to_float(running, left);
        break;
    case OP_FROM_FLOAT:
        write_register(running, step->target,
                       machine_reload(running, (value){FLOAT_NODE, 0}, unknown));
        break;
    case OP_COMPARE:
        running->state.compared[0] = left;
        running->state.compared[1] = right;
        break;
    case OP_READ_SPECIAL:
        write_register(running, step->target,
                       step->offset == SPECIAL_TASK_STACK
                           ? (value){TASK_STACK_NODE, 0}
                           : machine_define(running, (node){.kind = NODE_OPAQUE}));
        break;
    case OP_WRITE_SPECIAL:
        write_special(running, step->offset, left);
        break;
    case OP_SYSTEM_CALL:
        system_call(running);
        break;
    default:
        write_register(running, step->target, machine_compute(running, step->code, left, right));
    }
    running->ordinal = next_ordinal;
}

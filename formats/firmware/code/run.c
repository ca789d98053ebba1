/* The transfer function: runs one block's instructions on the abstract machine, and follows each
 * edge that leaves it. */
#include "formats/firmware/code/walker.h"

#include <string.h>

static void record_step(walker *walking, const instruction *step) {
    machine *running = &walking->running;
    frame *out = running->out;
    out->uses_float |= step->uses_float;
    out->has_branches |= running->state.has_branched;
    if (running->is_sampling) {
        frame_sample *sample = arraddnptr(out->samples, 1);
        sample->address = step->address;
        memcpy(sample->registers, running->state.registers, sizeof sample->registers);
    }
}

static void record_depth(walker *walking) {
    machine *running = &walking->running;
    frame *out = running->out;
    uint32_t depth = machine_depth(running);
    uint32_t inner = walking->here.context;
    if (inner != 0 && walking->contexts[inner - 1].is_counted_apart) {
        return;
    }
    out->size = depth > out->size ? depth : out->size;
    if (running->state.registers[running->target->stack_pointer].node == STACK_NODE &&
        depth > out->size_on_first_stack) {
        out->size_on_first_stack = depth;
    }
}

void walk_add_label(walker *walking, uint32_t label) {
    for (size_t index = 0; index < arrlenu(walking->labels); index++) {
        if (walking->labels[index] == label) {
            return;
        }
    }
    arrput(walking->labels, label);
}

/* Code that takes the address of one of its own labels may jump to it through any pointer. */
static void note_label(walker *walking, const operation *step) {
    value made = walking->running.state.registers[step->target];
    uint32_t label = made.offset & ~1U;
    bool is_taken = step->code == OP_LOAD_LITERAL || step->code == OP_SET_TOP ||
                    (step->code == OP_ADD && step->target < MOST_REGISTERS);
    if (!is_taken || made.node != ADDRESS_NODE || label == walking->start ||
        !is_in_function(walking, label) ||
        !has_fact(walking->running.program, label, BYTE_STARTS_INSTRUCTION)) {
        return;
    }
    walk_add_label(walking, label);
}

static void run_operations(walker *walking, const instruction *step) {
    machine *running = &walking->running;
    if (running->is_recording) {
        record_step(walking, step);
    }
    if (!step->keeps_flags) {
        running->state.compared[0] = running->state.compared[1] = (value){UNKNOWN_NODE, 0};
        walking->here.assumed = ALWAYS;
    }
    for (unsigned index = 0; index < step->count; index++) {
        machine_run(running, &step->operations[index]);
        note_label(walking, &step->operations[index]);
    }
    if (running->is_recording) {
        record_depth(walking);
    }
}

/* Goes to `otherwise` with the condition false, and leaves the machine with it true. */
static void split(walker *walking, unsigned condition, bool is_hidden, position otherwise) {
    machine_state *state = &walking->running.state;
    value unknown = {UNKNOWN_NODE, 0};
    value compared = state->compared[0];
    bound bounds[KEPT_BOUNDS];
    memcpy(bounds, state->bounds, sizeof bounds);
    state->has_branched = true;
    machine_assume(state, condition ^ 1);
    state->compared[0] = is_hidden ? unknown : compared;
    walk_to(walking, otherwise);
    memcpy(state->bounds, bounds, sizeof bounds);
    state->compared[0] = compared;
    machine_assume(state, condition);
    state->compared[0] = is_hidden ? unknown : compared;
}

/* Returns whether the next instruction follows in this block. */
static bool follow_control(walker *walking, const instruction *step) {
    machine *running = &walking->running;
    running->state.follows_call &= step->control == CONTROL_PADDING;
    switch (step->control) {
    case CONTROL_JUMP:
        if (step->condition != ALWAYS) {
            split(walking, step->condition, step->hides_comparison,
                  (position){step->address + step->length, walking->here.context, 0, ALWAYS});
        }
        follow_jump(walking, machine_read(running, step->destination));
        return false;
    case CONTROL_CALL:
        follow_call(walking, step);
        return false;
    case CONTROL_CALL_NON_SECURE:
        follow_non_secure_call(walking, step);
        return false;
    case CONTROL_TRAP_RETURN:
        walking->has_dead_end = true;
        running->out->returns_from_trap |= running->is_recording;
        return false;
    case CONTROL_UNREADABLE:
        machine_flaw(running, FLAW_UNREADABLE);
        return false;
    default:
        walking->has_dead_end |= step->control == CONTROL_STOP;
        return step->control != CONTROL_STOP;
    }
}

/* A compiler puts nothing after a call that does not return, or after __builtin_unreachable, so a
 * path may seem to run into the next function. Assembly may really do that. */
static bool runs_off_end(walker *walking, uint32_t address) {
    const machine *running = &walking->running;
    program *read = running->program;
    bool is_end = address == walking->end || (!is_in_function(walking, address) &&
                                              has_fact(read, address, BYTE_STARTS_FUNCTION));
    return is_end &&
           (running->state.follows_call || (is_in_function(walking, running->address) &&
                                            debug_is_compiled(&read->debug, walking->start)));
}

void walk_on(walker *walking, const instruction *step) {
    uint32_t next = step->address + step->length;
    if (!runs_off_end(walking, next)) {
        walk_to(walking, (position){next, walking->here.context, 0, ALWAYS});
    }
}

/* For the same reasons a path may seem to run into a literal pool. Other data may be an instruction
 * that was written as a number. */
static bool can_run(walker *walking, uint32_t address) {
    machine *running = &walking->running;
    program *read = running->program;
    if (has_fact(read, address, BYTE_STARTS_INSTRUCTION | BYTE_IS_CALLED_DATA) ||
        image_is_code(&read->image, address)) {
        return true;
    }
    uint32_t word = (address + WORD - 1) & ~(uint32_t)(WORD - 1);
    if (!running->state.follows_call && address != walking->end &&
        !has_fact(read, word, BYTE_STARTS_LITERAL | BYTE_IN_POOL) &&
        !has_fact(read, (word + WORD) & ~(uint32_t)WORD, BYTE_IN_POOL)) {
        machine_flaw(running, FLAW_UNREADABLE);
    }
    return false;
}

static void run_instructions(walker *walking) {
    machine *running = &walking->running;
    position *here = &walking->here;
    instruction step;
    for (bool is_first = true; can_run(walking, here->address); is_first = false) {
        if (!is_first && here->mode == 0 &&
            has_fact(running->program, here->address, BYTE_IS_JUMPED_TO | BYTE_STARTS_FUNCTION)) {
            walk_to(walking, *here);
            return;
        }
        running->address = here->address;
        running->target->decode(&running->program->image, here->address, here->mode, &step);
        if (is_in_function(walking, here->address)) {
            walking->is_reached[(here->address - walking->start) / 2] = true;
        }
        if (step.guard != ALWAYS && step.guard / 2 != here->assumed / 2U) {
            split(walking, step.guard, false,
                  (position){here->address, here->context, here->mode, (uint8_t)(step.guard ^ 1)});
            here->assumed = (uint8_t)step.guard;
        }
        if (step.guard == ALWAYS || step.guard == here->assumed) {
            run_operations(walking, &step);
            if (!follow_control(walking, &step)) {
                return;
            }
        }
        bool ends_block = here->mode != 0 && step.next_mode == 0;
        here->address += step.length;
        here->mode = (uint8_t)step.next_mode;
        if (ends_block || runs_off_end(walking, here->address)) {
            walk_on(walking, &step);
            return;
        }
    }
}

void walk_block(walker *walking, uint32_t number) {
    machine *running = &walking->running;
    walking->blocks[number].is_pending = false;
    walking->here = walking->blocks[number].start;
    machine_copy_state(running, &running->state, &walking->blocks[number].state);
    running->block = number;
    running->address = walking->here.address;
    running->ordinal = walking->edge = 0;
    running->last_store = running->upper_stack = (frame_use){0};
    if (walking->here.address != UNWINDER) {
        run_instructions(walking);
        return;
    }
    for (size_t index = 0; index < arrlenu(walking->landing_pads); index++) {
        walk_to_address(walking, walking->landing_pads[index]);
    }
}

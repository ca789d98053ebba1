/* Each instruction keeps one state that covers all the paths to it, and is run again whenever that
 * state changes. A register changes at most once, to unknown, and the depth at most MOST_RAISES
 * times, so the walk ends. */
#include "formats/firmware/frame_walk.h"

#include "formats/firmware/machine.h"

#include <stb/stb_ds.h>

enum { MOST_RAISES = 8 };

/* Loading this much into the program counter returns from an exception. */
#define FIRST_EXCEPTION_RETURN 0xFF000000U

typedef struct visited {
    uint32_t key; /* the address */
    thumb_instruction instruction;
    machine_state state;
    unsigned raises;
} visited;

typedef struct arrival {
    uint32_t address;
    machine_state state;
} arrival;

typedef struct walker {
    machine_code code;
    thumb_decoder *decoder;
    bool is_compiled;
    walked_frame frame;
    visited *visits;
    uint32_t *pending;
    arrival *returns; /* from calls; they wait until nothing is pending */
    bool has_computed_jump;
    bool has_new_case_state;
    machine_state case_state; /* covers every computed jump */
    uint32_t *case_labels;
    uint32_t label_search; /* no case label is left below this */
} walker;

static void arrive(walker *walk, uint32_t address, const machine_state *state) {
    visited *visit = hmgetp_null(walk->visits, address);
    if (visit == NULL) {
        visited first = {address, thumb_decode(walk->decoder, address), *state, 0};
        hmputs(walk->visits, first);
        arrput(walk->pending, address);
        return;
    }
    if (machine_depth(state) > machine_depth(&visit->state) && ++visit->raises > MOST_RAISES) {
        walk->frame.pushes_in_loop = true;
    } else if (machine_merge(&visit->state, state)) {
        arrput(walk->pending, address);
    }
}

static bool is_other_function(const walker *walk, uint32_t address) {
    return address != walk->code.start && image_starts_function(walk->code.image, address);
}

/* A weak function that nothing defines has the address 0, and its callers test for that. */
static void add_callee(walker *walk, uint32_t address) {
    if (address != 0 || image_is_code(walk->code.image, address)) {
        arrput(walk->frame.callees, address);
    }
}

static void jump_to(walker *walk, uint32_t address, const machine_state *state) {
    if (is_other_function(walk, address) || !image_is_code(walk->code.image, address)) {
        add_callee(walk, address);
    } else {
        arrive(walk, address, state);
    }
}

/* Where a call or an unreachable end is followed by data or by other code, nothing runs on. */
static void fall_to(walker *walk, uint32_t address, const machine_state *state) {
    bool is_past_end = address == walk->code.end || is_other_function(walk, address);
    bool may_end = walk->is_compiled || state->follows_call;
    if (image_is_code(walk->code.image, address) && !(is_past_end && may_end)) {
        jump_to(walk, address, state);
    }
}

static void jump_by_case(walker *walk, const machine_state *state) {
    if (!walk->has_computed_jump) {
        walk->has_computed_jump = true;
        walk->case_state = *state;
    } else if (machine_merge(&walk->case_state, state)) {
        walk->has_new_case_state = true;
    }
}

static void jump(walker *walk, const thumb_instruction *instruction, const machine_state *state) {
    machine_value target = state->registers[THUMB_PC];
    /* The helpers for `switch` return past their table, by adding to the link register. */
    bool is_through_link = instruction->left.source == THUMB_LR;
    if (target.kind == VALUE_CONSTANT) {
        if (target.number < FIRST_EXCEPTION_RETURN) {
            jump_to(walk, target.number & ~(uint32_t)1, state);
        }
    } else if (target.kind != VALUE_RETURN && !is_through_link) {
        walk->frame.jumps_through_pointer |= target.kind != VALUE_CASE_LABEL;
        jump_by_case(walk, state);
    }
}

static void call(walker *walk, machine_value target, const machine_state *before) {
    uint32_t address = target.number & ~(uint32_t)1;
    bool is_within = address > walk->code.start && address < walk->code.end;
    if (target.kind != VALUE_CONSTANT) {
        walk->frame.calls_through_pointer = true;
    } else if (is_within && !is_other_function(walk, address)) {
        /* A long jump on Cortex-M0, or a local subroutine in assembly. */
        machine_state inside = *before;
        inside.registers[THUMB_LR] = (machine_value){VALUE_RETURN, 0};
        jump_to(walk, address, &inside);
    } else {
        add_callee(walk, address);
    }
}

/* libgcc reaches its handler for division by zero by writing over its own return address. */
static void store(walker *walk, const thumb_instruction *instruction, const machine_state *state) {
    machine_value value = machine_read(state, instruction->left);
    uint32_t address = value.number & ~(uint32_t)1;
    if (!walk->is_compiled && machine_depth(state) == (int64_t)instruction->right.constant + 4 &&
        value.kind == VALUE_CONSTANT && is_other_function(walk, address)) {
        add_callee(walk, address);
    }
}

static bool is_jump(const thumb_instruction *instruction) {
    return ((instruction->popped | instruction->clobbered) >> THUMB_PC & 1) ||
           (instruction->operation >= THUMB_MOVE && instruction->target == THUMB_PC);
}

static void note_effects(walked_frame *frame, const thumb_instruction *instruction,
                         const machine_state *after) {
    frame->is_unreadable |= instruction->operation == THUMB_UNREADABLE;
    frame->uses_fpu |= instruction->uses_fpu;
    if (machine_depth(after) > (int64_t)frame->size) {
        frame->size = (uint64_t)machine_depth(after);
    }
}

static void step(walker *walk, uint32_t address) {
    const visited visit = hmgets(walk->visits, address);
    const thumb_instruction *instruction = &visit.instruction;
    uint32_t next = address + instruction->length;
    machine_state before = visit.state;
    bool is_conditional = instruction->is_conditional || before.conditional_count > 0;
    before.conditional_count -= before.conditional_count > 0;
    machine_state after = before;
    walk->frame.sets_stack_pointer |= !machine_run(&after, instruction, &walk->code);
    note_effects(&walk->frame, instruction, &after);

    if (instruction->operation == THUMB_STORE) {
        store(walk, instruction, &before);
    }
    if (instruction->operation == THUMB_CALL) {
        call(walk, machine_read(&before, instruction->left), &before);
        arrput(walk->returns, ((arrival){next, after}));
    } else if (instruction->operation == THUMB_JUMP_BY_CASE) {
        jump_by_case(walk, &after);
    } else if (is_jump(instruction)) {
        jump(walk, instruction, &after);
    } else if (instruction->operation != THUMB_TRAP) {
        fall_to(walk, next, &after);
    }
    if (is_conditional) {
        before.follows_call = false;
        fall_to(walk, next, &before);
    }
}

/* Data after a call is the table of a `switch`. Code that other paths reach at another depth
 * shows that the call never returns. */
static void return_from_call(walker *walk, arrival back) {
    const visited *visit = hmgetp_null(walk->visits, back.address);
    if (!image_is_code(walk->code.image, back.address)) {
        jump_by_case(walk, &back.state);
    } else if (visit == NULL || machine_depth(&visit->state) == machine_depth(&back.state)) {
        fall_to(walk, back.address, &back.state);
    }
}

/* Tables are not read: any of the function's code that nothing else reaches is a case label. */
static bool find_case_label(walker *walk) {
    const firmware_image *image = walk->code.image;
    while (walk->label_search < walk->code.end && image_bytes(image, walk->label_search, 2)) {
        uint32_t address = walk->label_search;
        const visited *visit = hmgetp_null(walk->visits, address);
        walk->label_search += visit != NULL ? visit->instruction.length : 2;
        if (visit == NULL && image_is_code(image, address) &&
            thumb_decode(walk->decoder, address).operation != THUMB_PADDING) {
            walk->label_search = address;
            arrput(walk->case_labels, address);
            arrive(walk, address, &walk->case_state);
            return true;
        }
    }
    return false;
}

static bool do_some_work(walker *walk) {
    if (arrlenu(walk->pending) > 0) {
        step(walk, arrpop(walk->pending));
    } else if (arrlenu(walk->returns) > 0) {
        return_from_call(walk, arrpop(walk->returns));
    } else if (walk->has_new_case_state) {
        walk->has_new_case_state = false;
        for (size_t index = 0; index < arrlenu(walk->case_labels); index++) {
            arrive(walk, walk->case_labels[index], &walk->case_state);
        }
    } else {
        return walk->has_computed_jump && find_case_label(walk);
    }
    return true;
}

walked_frame walk_frame(const firmware_image *image, thumb_decoder *decoder, uint32_t start,
                        bool is_compiled) {
    if (!image_is_code(image, start)) {
        return (walked_frame){.is_unreadable = true};
    }
    walker walk = {.code = {image, start, image_function_end(image, start)},
                   .decoder = decoder,
                   .is_compiled = is_compiled,
                   .label_search = start};
    machine_state entry = machine_at_entry();
    arrive(&walk, start, &entry);
    while (do_some_work(&walk)) {
    }
    walk.frame.has_case_labels = arrlenu(walk.case_labels) > 0;
    hmfree(walk.visits);
    arrfree(walk.pending);
    arrfree(walk.returns);
    arrfree(walk.case_labels);
    return walk.frame;
}

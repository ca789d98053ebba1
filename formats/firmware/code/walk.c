#include "formats/firmware/code/walk.h"

#include "formats/firmware/code/walker.h"

#include <string.h>

/* Code that is reached at more depths than this pushes in a loop. Shared subroutines are reached
 * from many calls, and a function has few blocks for its size unless it is no real code. */
enum { MOST_DEPTHS = 12, MOST_VARIANTS = 1000, SPARE_BLOCKS = 20000, MOST_ROUNDS = 2000 };

static bool is_same_position(position left, position right) {
    return left.context == right.context && left.mode == right.mode &&
           left.assumed == right.assumed;
}

static bool is_own(const walker *walking, uint32_t address) {
    return address >= walking->start && address < walking->end;
}

/* One more than the number of the last block that starts there, or 0. */
static uint32_t *last_block_at(walker *walking, uint32_t address) {
    if (is_own(walking, address)) {
        return &walking->last_at[(address - walking->start) / 2];
    }
    if (hmgeti(walking->last_elsewhere, address) < 0) {
        hmput(walking->last_elsewhere, address, 0);
    }
    return &hmgetp(walking->last_elsewhere, address)->value;
}

static void make_pending(walker *walking, uint32_t number) {
    walking->has_changed = true;
    walking->blocks[number].is_pending = true;
}

/* Returns one more than the block's number, or 0 if there are too many. */
static uint32_t find_block(walker *walking, position next, value stack_pointer, uint64_t edge) {
    uint32_t last = *last_block_at(walking, next.address);
    unsigned depths = 0;
    unsigned variants = 0;
    for (uint32_t each = last; each != 0; each = walking->blocks[each - 1].variant, variants++) {
        const block *known = &walking->blocks[each - 1];
        if (is_same_position(known->start, next) && is_same(known->stack_pointer, stack_pointer)) {
            return each;
        }
        depths += is_same_position(known->start, next);
    }
    if (depths >= MOST_DEPTHS || variants >= MOST_VARIANTS ||
        arrlenu(walking->blocks) > SPARE_BLOCKS + 2 * (size_t)(walking->end - walking->start)) {
        machine_flaw(&walking->running, depths >= MOST_DEPTHS ? FLAW_LOOP : FLAW_UNREADABLE);
        return 0;
    }
    arrput(walking->blocks, ((block){next, stack_pointer, .variant = last, .first_edge = edge}));
    uint32_t count = (uint32_t)arrlenu(walking->blocks);
    *last_block_at(walking, next.address) = count;
    make_pending(walking, count - 1);
    return count;
}

void walk_to(walker *walking, position next) {
    machine *running = &walking->running;
    value stack_pointer = running->state.registers[running->target->stack_pointer];
    uint64_t edge = (uint64_t)running->block << 32 | walking->edge++;
    uint32_t found = find_block(walking, next, stack_pointer, edge);
    if (found == 0) {
        return;
    }
    block *reached = &walking->blocks[found - 1];
    reached->is_join |= reached->first_edge != edge;
    if (walking->is_scouting && reached->is_join) {
        return;
    }
    if (reached->is_join ? machine_merge_state(running, &reached->state, found - 1)
                         : machine_copy_state(running, &reached->state, &running->state)) {
        make_pending(walking, found - 1);
    }
}

/* A subroutine ends where it returns, or jumps back into the function. */
void walk_to_address(walker *walking, uint32_t address) {
    uint32_t inner = walking->here.context;
    if (inner != 0 && walking->contexts[inner - 1].return_address == address) {
        inner = walking->contexts[inner - 1].outer;
    } else if (address > walking->start && address < walking->end) {
        inner = 0;
    }
    walk_to(walking, (position){address, inner, 0, ALWAYS});
}

/* A number in data may only look like a label, and a tail call leads to none. Real labels lie in
 * the function's body, where the stack is deepest. */
bool walk_to_cases(walker *walking) {
    bool has_any = false;
    value stack_pointer = walking->running.state.registers[walking->running.target->stack_pointer];
    uint32_t depth = machine_depth(&walking->running);
    walking->deepest_jump = depth > walking->deepest_jump ? depth : walking->deepest_jump;
    for (size_t index = 0; index < arrlenu(walking->cases); index++) {
        uint32_t each = *last_block_at(walking, walking->cases[index]);
        bool is_fit = each == 0 && depth == walking->deepest_jump;
        for (; each != 0; each = walking->blocks[each - 1].variant) {
            is_fit |= is_same(walking->blocks[each - 1].stack_pointer, stack_pointer);
        }
        if (is_fit) {
            walk_to_address(walking, walking->cases[index]);
            has_any = true;
        }
    }
    return has_any;
}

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
        !is_own(walking, label) ||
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
    bool is_end = address == walking->end ||
                  (!is_own(walking, address) && has_fact(read, address, BYTE_STARTS_FUNCTION));
    return is_end &&
           (running->state.follows_call ||
            (is_own(walking, running->address) && debug_is_compiled(&read->debug, walking->start)));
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
        if (is_own(walking, here->address)) {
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

static void run_block(walker *walking, uint32_t number) {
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

/* In order of address, most paths into a block are done before the block is. */
static void run_pending(walker *walking) {
    for (unsigned round = 0; walking->has_changed && round < MOST_ROUNDS; round++) {
        size_t known = arrlenu(walking->order);
        walking->has_changed = false;
        for (size_t index = 0; index < arrlenu(walking->blocks); index++) {
            uint32_t number = index < known ? walking->order[index].number : (uint32_t)index;
            if (walking->blocks[number].is_pending) {
                run_block(walking, number);
            }
        }
        for (size_t index = known; index < arrlenu(walking->blocks); index++) {
            arraddnptr(walking->order, 1)->number = (uint32_t)index;
            walking->order[index].address = walking->blocks[index].start.address;
        }
        if (walking->has_changed && known < arrlenu(walking->order)) {
            SORT_BY_ADDRESS(walking->order);
        }
    }
}

static bool is_reached(const walker *walking, uint32_t address) {
    return walking->is_reached[(address - walking->start) / 2];
}

static void add_labels_from_data(walker *walking) {
    const program *read = walking->running.program;
    size_t next = COUNT_UP_TO(read->labels, walking->start);
    for (; next < arrlenu(read->labels) && read->labels[next] < walking->end; next++) {
        arrput(walking->cases, read->labels[next]);
    }
}

/* Where C++'s exceptions are linked, code that no path reaches is taken to be a landing pad. */
static void find_landing_pads(walker *walking) {
    program *read = walking->running.program;
    instruction step;
    for (uint32_t address = walking->start; walking->end - address >= 2; address += 2) {
        if (is_reached(walking, address) || !has_fact(read, address, BYTE_STARTS_INSTRUCTION)) {
            continue;
        }
        read->target->decode(&read->image, address, 0, &step);
        if (step.control == CONTROL_PADDING) {
            continue;
        }
        arrput(walking->landing_pads, address);
        for (uint32_t number = 0; number < arrlenu(walking->blocks); number++) {
            if (walking->blocks[number].start.address == UNWINDER ||
                arrlenu(walking->landing_pads) == 1) {
                make_pending(walking, number);
            }
        }
        run_pending(walking);
    }
}

/* A compiler leaves no call that nothing leads to, unless after one that does not return. So such a
 * call shows a way through the function that the walk has missed. */
static void check_all_reached(walker *walking) {
    program *read = walking->running.program;
    instruction step;
    if (walking->has_dead_end || !debug_is_compiled(&read->debug, walking->start)) {
        return;
    }
    for (uint32_t address = walking->start; walking->end - address >= 2; address += 2) {
        if (is_reached(walking, address) || !has_fact(read, address, BYTE_STARTS_INSTRUCTION)) {
            continue;
        }
        read->target->decode(&read->image, address, 0, &step);
        if (step.control == CONTROL_CALL) {
            walking->running.address = address;
            machine_flaw(&walking->running, FLAW_UNREACHED);
            return;
        }
    }
}

static void forget_effects(frame *out) {
    node *nodes = out->nodes;
    out->nodes = NULL;
    frame_release(out);
    out->nodes = nodes;
    for (size_t index = 0; index < arrlenu(nodes); index++) {
        if (nodes[index].kind == NODE_PHI) {
            nodes[index].last_input = 0;
        }
    }
}

/* A last pass over all blocks records what they do. It counts only if it finds nothing new. */
static void settle(walker *walking) {
    enum { MOST_PASSES = 20 };
    machine *running = &walking->running;
    for (unsigned pass = 0; pass < MOST_PASSES; pass++) {
        size_t label_count = arrlenu(walking->labels);
        forget_effects(running->out);
        running->is_recording = true;
        for (uint32_t number = 0; number < arrlenu(walking->blocks); number++) {
            run_block(walking, number);
        }
        if (!walking->has_changed && label_count == arrlenu(walking->labels)) {
            return;
        }
        running->is_recording = false;
        run_pending(walking);
    }
    running->is_recording = true;
    machine_flaw(running, FLAW_UNREADABLE);
}

/* The edge into the function is taken again at the end, to give any phi there its first input. */
static void walk_once(walker *walking) {
    machine *running = &walking->running;
    size_t halfwords = (walking->end - walking->start) / 2 + 1;
    memset(arraddnptr(walking->is_reached, halfwords), 0, halfwords);
    memset(arraddnptr(walking->last_at, halfwords), 0, halfwords * sizeof(uint32_t));
    machine_start(running);
    machine_state entry = running->state;
    running->block = (uint32_t)NO_BLOCK;
    running->is_recording = walking->is_scouting;
    walk_to(walking, (position){walking->start, 0, 0, ALWAYS});
    run_pending(walking);
    if (walking->is_scouting) {
        return;
    }
    if (walking->has_computed_jump) {
        add_labels_from_data(walking);
    }
    if (running->program->has_exceptions) {
        find_landing_pads(walking);
    }
    settle(walking);
    check_all_reached(walking);
    machine_copy_state(running, &running->state, &entry);
    running->block = (uint32_t)NO_BLOCK;
    walking->edge = 0;
    walk_to(walking, (position){walking->start, 0, 0, ALWAYS});
}

static void release_walker(walker *walking) {
    for (size_t index = 0; index < arrlenu(walking->blocks); index++) {
        arrfree(walking->blocks[index].state.slots);
    }
    arrfree(walking->blocks);
    arrfree(walking->last_at);
    hmfree(walking->last_elsewhere);
    arrfree(walking->order);
    arrfree(walking->contexts);
    arrfree(walking->is_reached);
    arrfree(walking->labels);
    arrfree(walking->cases);
    arrfree(walking->landing_pads);
    arrfree(walking->running.state.slots);
    arrfree(walking->running.numbers);
}

/* The range of offsets in the frame whose addresses are taken. */
typedef struct taken_range {
    const frame *out;
    bool is_any;
    int32_t lowest, highest;
} taken_range;

static void note_taken(void *context, value used, uint32_t user) {
    taken_range *taken = context;
    int32_t offset = (int32_t)used.offset;
    (void)user;
    taken->is_any |= taken->out->nodes[used.node].is_stack;
    if (used.node == STACK_NODE) {
        taken->lowest = offset < taken->lowest ? offset : taken->lowest;
        taken->highest = offset > taken->highest ? offset : taken->highest;
    }
}

/* What setjmp returns to a second time may have changed any variable. */
static frame_sharing find_sharing(walker *walking) {
    frame *out = walking->running.out;
    taken_range taken = {out, walking->calls_setjmp, INT32_MAX, INT32_MIN};
    frame_mark_live(out, note_taken, &taken);
    int32_t saves = walking->running.lowest_save;
    out->reads_any_argument = taken.highest > saves || (taken.highest > INT32_MIN && saves == 0);
    for (size_t index = 0; index < arrlenu(out->parameters); index++) {
        uint32_t place = out->nodes[out->parameters[index]].position;
        uint32_t end = place < FIRST_STACK_POSITION ? 0 : WORD * (place + 1 - FIRST_STACK_POSITION);
        out->argument_bytes = end > out->argument_bytes ? end : out->argument_bytes;
    }
    return (frame_sharing){
        taken.is_any, taken.lowest < walking->arguments_end ? taken.lowest : walking->arguments_end,
        out->reads_any_argument ? INT32_MAX : 0};
}

/* A scout guesses how the frame is shared. If a walk then finds more, there is another. */
static bool walk(program *read, size_t index, bool is_sampling, frame *out) {
    frame_sharing sharing = {false, INT32_MAX, INT32_MAX};
    for (int attempt = read->functions[index].reads_stack_pointer ? 0 : 1;; attempt++) {
        walker walking = {.running = {.program = read,
                                      .target = read->target,
                                      .out = out,
                                      .sharing = sharing,
                                      .is_sampling = is_sampling},
                          .index = index,
                          .start = read->functions[index].address,
                          .end = read->functions[index].end,
                          .is_scouting = attempt == 0,
                          .arguments_end = INT32_MIN};
        walk_once(&walking);
        frame_sharing found = find_sharing(&walking);
        release_walker(&walking);
        bool is_covered = !found.is_shared ||
                          (sharing.is_shared && sharing.private_below <= found.private_below &&
                           sharing.private_from >= found.private_from);
        if (attempt > 0 && is_covered && !walking.lacks_callee) {
            return true;
        }
        frame_release(out);
        if (walking.lacks_callee) {
            return false;
        }
        sharing = attempt < 2 ? found : (frame_sharing){true, INT32_MIN, INT32_MAX};
    }
}

bool walk_function(program *read, size_t index) {
    frame out = {0};
    if (!walk(read, index, false, &out)) {
        return false;
    }
    read->functions[index].walked = out;
    read->functions[index].is_walked = true;
    return true;
}

frame sample_function(program *read, size_t index) {
    frame out = {0};
    walk(read, index, true, &out);
    return out;
}

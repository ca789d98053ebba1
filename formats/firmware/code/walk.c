/* The worklist algorithm: run pending blocks until none is left, which is the fixed point. Then run
 * each once more, to record its calls and its depth. blocks.c has the graph, and run.c one block.
 */
#include "formats/firmware/code/walk.h"

#include "formats/firmware/code/walker.h"

#include <string.h>

enum { MOST_ROUNDS = 2000 };

/* In order of address, most paths into a block are done before the block is. */
static void run_pending(walker *walking) {
    for (unsigned round = 0; walking->has_changed && round < MOST_ROUNDS; round++) {
        size_t known = arrlenu(walking->order);
        walking->has_changed = false;
        for (size_t index = 0; index < arrlenu(walking->blocks); index++) {
            uint32_t number = index < known ? walking->order[index].number : (uint32_t)index;
            if (walking->blocks[number].is_pending) {
                walk_block(walking, number);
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
                walk_again(walking, number);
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
            walk_block(walking, number);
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

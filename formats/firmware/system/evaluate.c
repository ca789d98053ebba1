/* Evaluates values backwards. Where one depends on the caller, on the path or on the turn of a
 * loop, it tries each in turn, so that values which belong together stay together. */
#include "formats/firmware/system/evaluate.h"

#include "formats/firmware/code/walk.h"

enum { MOST_LEVELS = 8, MOST_CHOICES = 16, DEEPEST_VALUE = 40, MOST_STEPS = 200000 };

typedef enum outcome { KNOWN, IN_STACK, UNKNOWN, NEEDS_CALLER, NEEDS_CHOICE } outcome;

typedef struct result {
    outcome kind;
    uint32_t number; /* or the offset in the stack of `level` */
    unsigned level;
} result;

/* Level 0 holds the question, and each further one calls the one before. */
typedef struct level {
    size_t function;
    const frame *walked;
    const frame_call *call;
} level;

/* All phis of one block take their inputs from the same path. */
typedef struct choice {
    unsigned level;
    uint32_t block;
    uint32_t count;
    uint32_t taken;
} choice;

typedef struct evaluator {
    program *read;
    const question *asked;
    level levels[MOST_LEVELS];
    unsigned level_count;
    choice choices[MOST_CHOICES + 1]; /* the one after the last is that which is needed */
    unsigned choice_count;
    uint32_t turn;
    unsigned turn_uses;
    const image_symbol *table; /* that the turn selects a row of */
    bool reads_table, is_past_table;
    unsigned depth;
    int steps_left;
    call_values **found;
} evaluator;

static const result unknown = {UNKNOWN, 0, 0};

static result evaluate(evaluator *state, unsigned at, value known);

static result known_number(uint32_t number) {
    return (result){KNOWN, number, 0};
}

/* A structure on the stack is read only if the function writes one constant there. */
static result stored_in_stack(evaluator *state, result place, uint32_t size) {
    frame sampled = sample_function(state->read, state->levels[place.level].function);
    result held = unknown;
    unsigned writes = 0;
    for (size_t index = 0; index < arrlenu(sampled.slot_stores); index++) {
        const frame_store *store = &sampled.slot_stores[index];
        if (is_same(store->place, (value){STACK_NODE, place.number}) && store->size >= size) {
            uint32_t number = store->stored.offset & (UINT32_MAX >> (32 - 8 * size));
            writes += !is_constant(store->stored) || held.kind != KNOWN || held.number != number;
            held = is_constant(store->stored) ? known_number(number) : unknown;
        }
    }
    frame_release(&sampled);
    state->steps_left -= MOST_STEPS / 200;
    return writes == 1 ? held : unknown;
}

static result load(evaluator *state, result place, uint32_t size, bool depends_on_turn) {
    uint32_t number = 0;
    if (place.kind != KNOWN) {
        return place.kind == IN_STACK ? stored_in_stack(state, place, size) : place;
    }
    if (depends_on_turn && !state->reads_table) {
        const image_symbol *object = image_object_at(&state->read->image, place.number);
        state->table = state->turn == 0 ? object : state->table;
        state->reads_table = state->table != NULL;
        state->is_past_table = object != state->table;
    }
    bool is_read =
        place.number >= UINT8_MAX && read_constant(state->read, place.number, size, &number);
    return is_read ? known_number(number) : unknown;
}

static result evaluate_parameter(evaluator *state, unsigned at, const node *parameter) {
    if (at + 1 == state->level_count) {
        return (result){NEEDS_CALLER, 0, 0};
    }
    const level *caller = &state->levels[at + 1];
    const argument *given = frame_argument(caller->walked, caller->call, parameter->position);
    return given != NULL ? evaluate(state, at + 1, given->passed) : unknown;
}

/* The walk may leave a phi where the paths differed only on its first pass. */
static bool has_one_input(const frame *walked, const node *phi) {
    bool is_one = phi->last_input != 0;
    for (uint32_t next = phi->last_input; next != 0; next = walked->inputs[next - 1].earlier) {
        is_one &=
            is_same(walked->inputs[next - 1].input, walked->inputs[phi->last_input - 1].input);
    }
    return is_one;
}

static result evaluate_phi(evaluator *state, unsigned at, uint32_t number) {
    const frame *walked = state->levels[at].walked;
    const node *phi = &walked->nodes[number];
    uint32_t step = frame_step(walked, number);
    choice needed = {at, phi->address, 0, 0};
    if (has_one_input(walked, phi)) {
        return evaluate(state, at, walked->inputs[phi->last_input - 1].input);
    }
    for (uint32_t next = phi->last_input; next != 0; next = walked->inputs[next - 1].earlier) {
        value input = walked->inputs[next - 1].input;
        if (step != 0 && is_constant(input)) {
            state->turn_uses++;
            return known_number(input.offset + state->turn * step);
        }
        needed.count++;
    }
    for (unsigned index = 0; step == 0 && index < state->choice_count; index++) {
        const choice *made = &state->choices[index];
        if (made->level == at && made->block == needed.block && made->count == needed.count) {
            uint32_t next = phi->last_input;
            for (uint32_t skipped = 0; skipped < made->taken; skipped++) {
                next = walked->inputs[next - 1].earlier;
            }
            return evaluate(state, at, walked->inputs[next - 1].input);
        }
    }
    state->choices[state->choice_count] = needed;
    return step == 0 && needed.count > 0 ? (result){NEEDS_CHOICE, 0, 0} : unknown;
}

/* The constant that a function stores through a parameter, as vApplicationGetIdleTaskMemory does.
 */
static result stored_by_callee(const evaluator *state, ptrdiff_t callee, uint32_t position) {
    const frame *called = callee != NO_FUNCTION ? &state->read->functions[callee].walked : NULL;
    result held = unknown;
    unsigned writes = 0;
    for (size_t index = 0; called != NULL && index < arrlenu(called->stores); index++) {
        const frame_store *store = &called->stores[index];
        if (is_same(store->place, (value){FIRST_PARAMETER_NODE + position, 0})) {
            held = is_constant(store->stored) ? known_number(store->stored.offset) : unknown;
            writes++;
        }
    }
    return writes == 1 ? held : unknown;
}

/* A variable in a shared frame keeps its value unless its own address is passed on. */
static result evaluate_reload(evaluator *state, unsigned at, const node *reload) {
    const frame *walked = state->levels[at].walked;
    for (size_t index = 0; reload->right.node != UNKNOWN_NODE && index < arrlenu(walked->calls);
         index++) {
        const frame_call *call = &walked->calls[index];
        for (uint32_t each = 0; each < call->argument_count; each++) {
            const argument *given = &walked->arguments[call->first_argument + each];
            if (is_same(given->passed, reload->right)) {
                return stored_by_callee(state, call->callee, given->position);
            }
        }
    }
    return evaluate(state, at, reload->left);
}

static result evaluate_operation(evaluator *state, unsigned at, const node *made) {
    opcode code = made->kind == NODE_SUM     ? OP_ADD
                  : made->kind == NODE_SCALE ? OP_MULTIPLY
                                             : made->code;
    result left = evaluate(state, at, made->left);
    result right = left.kind == KNOWN ? evaluate(state, at, made->right) : left;
    if (right.kind != KNOWN) {
        return right.kind == IN_STACK ? unknown : right;
    }
    return fold_opcode(code, left.number, right.number, &left.number) ? left : unknown;
}

static result evaluate_node(evaluator *state, unsigned at, uint32_t number) {
    const node *made = &state->levels[at].walked->nodes[number];
    unsigned turn_uses = state->turn_uses;
    result place;
    switch (made->kind) {
    case NODE_PARAMETER:
        return evaluate_parameter(state, at, made);
    case NODE_PHI:
        return evaluate_phi(state, at, number);
    case NODE_RELOAD:
        return evaluate_reload(state, at, made);
    case NODE_LOAD:
        place = evaluate(state, at, made->left);
        return load(state, place, made->size, state->turn_uses > turn_uses);
    case NODE_SUM:
    case NODE_SCALE:
    case NODE_OTHER:
        return evaluate_operation(state, at, made);
    default:
        return number == STACK_NODE ? (result){IN_STACK, 0, at} : unknown;
    }
}

static result evaluate(evaluator *state, unsigned at, value known) {
    if (is_constant(known)) {
        return known_number(known.offset);
    }
    if (state->depth == DEEPEST_VALUE || --state->steps_left < 0) {
        return unknown;
    }
    state->depth++;
    result found = evaluate_node(state, at, known.node);
    state->depth--;
    found.number += known.offset;
    return found;
}

static result evaluate_wanted(evaluator *state, size_t index) {
    const wanted_argument *wanted = &state->asked->wanted[index];
    unsigned turn_uses = state->turn_uses;
    result found = evaluate(state, 0, plus(state->asked->given[index], wanted->offset));
    found = wanted->is_pointer ? load(state, found, WORD, state->turn_uses > turn_uses) : found;
    if (wanted->is_optional) {
        state->turn_uses = turn_uses;
    }
    return state->turn_uses > turn_uses && !state->reads_table && found.kind == KNOWN ? unknown
                                                                                      : found;
}

static void search(evaluator *state);

/* Returns false if there may be callers that are not known. */
static bool try_callers(evaluator *state) {
    const function *callee =
        &state->read->functions[state->levels[state->level_count - 1].function];
    if (state->level_count == MOST_LEVELS) {
        return false;
    }
    for (size_t index = 0; index < arrlenu(callee->callers); index++) {
        const frame *walked = &state->read->functions[callee->callers[index].caller].walked;
        const frame_call *call = &walked->calls[callee->callers[index].call];
        if (!is_in_ranges(state->asked->skipped, call->address)) {
            state->levels[state->level_count++] =
                (level){callee->callers[index].caller, walked, call};
            search(state);
            state->level_count--;
        }
    }
    return !callee->is_address_taken;
}

static bool try_choices(evaluator *state) {
    if (state->choice_count == MOST_CHOICES) {
        return false;
    }
    choice *made = &state->choices[state->choice_count++];
    for (made->taken = 0; made->taken < made->count; made->taken++) {
        search(state);
    }
    state->choice_count--;
    return true;
}

/* Returns whether there may be a further turn. */
static bool try_turn(evaluator *state) {
    const level *outermost = &state->levels[state->level_count - 1];
    call_values found = {.host = outermost->function,
                         .address = outermost->call != NULL ? outermost->call->address
                                                            : state->asked->address};
    state->turn_uses = 0;
    state->reads_table = state->is_past_table = false;
    for (size_t index = 0; index < MOST_WANTED && state->asked->wanted[index].name != NULL;
         index++) {
        result each = evaluate_wanted(state, index);
        bool may_fork =
            !state->asked->wanted[index].is_optional && state->turn == 0 && state->steps_left > 0;
        if (state->is_past_table && !state->asked->wanted[index].is_optional) {
            return false;
        }
        if (may_fork && each.kind >= NEEDS_CALLER) {
            if (each.kind == NEEDS_CALLER ? !try_callers(state) : !try_choices(state)) {
                arrput(*state->found, found);
            }
            return false;
        }
        found.values[index] = (constant){each.kind == KNOWN, each.number};
    }
    arrput(*state->found, found);
    return state->turn_uses > 0 && state->reads_table;
}

static void search(evaluator *state) {
    state->turn = 0;
    while (try_turn(state)) {
        state->turn++;
    }
    state->turn = 0;
}

void answer_question(program *read, const question *asked, call_values **found) {
    evaluator state = {.read = read,
                       .asked = asked,
                       .levels = {{asked->host, asked->walked, NULL}},
                       .level_count = 1,
                       .steps_left = MOST_STEPS,
                       .found = found};
    search(&state);
}

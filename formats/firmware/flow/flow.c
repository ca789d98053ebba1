/* Turns each function's frame into vertices and links, and joins callers to their callees. */
#include "formats/firmware/flow/solver.h"

static uint32_t vertex_of(const solver *solving, size_t index, uint32_t number) {
    return solving->functions[index].first_vertex + RESULT_REGISTERS + number;
}

static void connect(solver *solving, size_t index, value from, flow_link along) {
    const frame *walked = &solving->read->functions[index].walked;
    if (from.node == ADDRESS_NODE && from.offset != 0) {
        flow_send_pointer(solving, &along, (pointer){.address = from.offset});
    } else if (is_constant(from)) {
        unsigned flags = flags_of_constant(solving, from.offset, false);
        flow_send_flags(solving, &along, flags);
    } else if (from.node == UNKNOWN_NODE || walked->nodes[from.node].is_stack) {
        flow_send_flags(solving, &along, from.node == UNKNOWN_NODE ? ANY_ESCAPED : IS_PLAIN);
    } else {
        along.offset = from.offset;
        flow_add_link(solving, vertex_of(solving, index, from.node), along);
    }
}

static void pass_to(solver *solving, size_t index, value from, uint32_t to) {
    connect(solving, index, from, (flow_link){.kind = LINK_PASS, .other = to});
}

static bool is_kept(const solver *solving, uint32_t address) {
    return is_in_ranges(solving->hints->task_creation, address);
}

static bool is_argument(const target *processor, uint32_t position) {
    return position >= FIRST_STACK_POSITION ||
           position - (uint32_t)processor->first_argument < (uint32_t)processor->argument_count;
}

static void escape_arguments(solver *solving, size_t caller, const frame_call *call,
                             uint32_t first_position) {
    const argument *passed = solving->read->functions[caller].walked.arguments;
    for (uint32_t each = call->first_argument; each < call->first_argument + call->argument_count;
         each++) {
        if (passed[each].position >= first_position) {
            connect(solving, caller, passed[each].passed, (flow_link){.kind = LINK_ESCAPE});
        }
    }
}

static void join_call(solver *solving, size_t caller, const frame_call *call, size_t callee) {
    const target *processor = solving->read->target;
    const frame *calling = &solving->read->functions[caller].walked;
    const frame *called = &solving->read->functions[callee].walked;
    solving->functions[callee].is_called = true;
    for (size_t index = 0; index < arrlenu(called->parameters); index++) {
        uint32_t parameter = vertex_of(solving, callee, called->parameters[index]);
        const argument *given =
            frame_argument(calling, call, called->nodes[called->parameters[index]].position);
        if (given != NULL) {
            pass_to(solving, caller, given->passed, parameter);
        }
        flow_add_flags(solving, parameter, given == NULL || given->may_differ ? ANY_ESCAPED : 0);
    }
    if (called->reads_any_argument || called->forwards_arguments) {
        escape_arguments(solving, caller, call, FIRST_STACK_POSITION);
    }
    for (uint32_t result = 0; result < RESULT_REGISTERS; result++) {
        uint32_t position = (uint32_t)processor->first_argument + result;
        const argument *given = frame_argument(calling, call, position);
        uint32_t to = vertex_of(solving, caller, call->results[result]);
        if (call->results[result] == 0 || !calling->nodes[call->results[result]].is_live) {
            continue;
        }
        flow_add_link(solving, solving->functions[callee].first_vertex + result,
                      (flow_link){.kind = LINK_COPY, .other = to});
        if (!bit(called->changed, position) && given != NULL) {
            pass_to(solving, caller, given->passed, to);
        }
    }
}

void reach_function(solver *solving, uint32_t call, size_t callee) {
    call_targets *site = &solving->result.calls[call];
    for (size_t index = 0; index < arrlenu(site->traced); index++) {
        if (site->traced[index] == callee) {
            return;
        }
    }
    arrput(site->traced, callee);
    join_call(solving, site->caller,
              &solving->read->functions[site->caller].walked.calls[site->call], callee);
}

void reach_others(solver *solving, uint32_t call, unsigned others) {
    call_targets *site = &solving->result.calls[call];
    const frame_call *made = &solving->read->functions[site->caller].walked.calls[site->call];
    bool is_first = site->others == 0 && others != 0;
    site->others |= others;
    if (!is_first) {
        return;
    }
    escape_arguments(solving, site->caller, made, 0);
    for (int result = 0; result < RESULT_REGISTERS; result++) {
        if (made->results[result] != 0) {
            flow_add_flags(solving, vertex_of(solving, site->caller, made->results[result]),
                           ANY_ESCAPED);
        }
    }
}

static void take_any_arguments(solver *solving, size_t callee) {
    const frame *called = &solving->read->functions[callee].walked;
    solving->functions[callee].is_called = true;
    for (size_t index = 0; index < arrlenu(called->parameters); index++) {
        flow_add_flags(solving, vertex_of(solving, callee, called->parameters[index]), ANY_ESCAPED);
    }
}

void call_from_anywhere(solver *solving, size_t callee) {
    take_any_arguments(solving, callee);
    for (uint32_t result = 0; result < RESULT_REGISTERS; result++) {
        flow_add_link(solving, solving->functions[callee].first_vertex + result,
                      (flow_link){.kind = LINK_ESCAPE});
    }
}

static void add_phi(solver *solving, size_t index, uint32_t number) {
    const frame *walked = &solving->read->functions[index].walked;
    uint32_t step = frame_step(walked, number);
    flow_link along = {.kind = step != 0 ? LINK_INDEX : LINK_COPY,
                       .size = POINTER_STEPPED,
                       .other = vertex_of(solving, index, number),
                       .indexes = {0, step, 0}};
    for (uint32_t next = walked->nodes[number].last_input; next != 0;
         next = walked->inputs[next - 1].earlier) {
        value input = walked->inputs[next - 1].input;
        if (input.node != number || input.offset != step) {
            connect(solving, index, input, along);
        }
    }
}

static void add_sum(solver *solving, size_t index, const node *sum, uint32_t to) {
    connect(solving, index, sum->left,
            (flow_link){.kind = LINK_INDEX,
                        .size = is_constant(sum->left) ? POINTER_GUESSED : POINTER_INDEXED,
                        .other = to,
                        .indexes = sum->indexes});
    if (!sum->is_index) {
        connect(
            solving, index, sum->right,
            (flow_link){
                .kind = LINK_INDEX, .size = POINTER_INDEXED, .other = to, .indexes = {0, 1, 0}});
    }
}

/* The upper half of an address whose lower half is not known may be that of any function. */
static void escape_by_upper_half(solver *solving, uint32_t half) {
    const program *read = solving->read;
    for (size_t index = 0; index < read->named_count; index++) {
        if (read->functions[index].address >> 16 == half) {
            arrput(solving->to_escape, read->functions[index].address | read->target->code_bit);
        }
    }
}

static void add_node(solver *solving, size_t index, uint32_t number) {
    const node *made = &solving->read->functions[index].walked.nodes[number];
    uint32_t to = vertex_of(solving, index, number);
    flow_link mixed = {.kind = LINK_ESCAPE};
    bool is_followed =
        made->kind == NODE_PHI || made->kind == NODE_SUM || made->kind == NODE_RESULT ||
        (made->kind == NODE_LOAD && made->size == WORD) || number == DEAD_NODE ||
        (made->kind == NODE_PARAMETER && is_argument(solving->read->target, made->position));
    flow_add_flags(solving, to, is_followed ? 0 : ANY_ESCAPED);
    if (made->kind == NODE_PHI) {
        add_phi(solving, index, number);
    } else if (made->kind == NODE_RELOAD) {
        connect(solving, index, made->left, (flow_link){.kind = LINK_COPY, .other = to});
    } else if (made->kind == NODE_LOAD) {
        connect(solving, index, made->left,
                (flow_link){.kind = LINK_LOAD, .size = made->size, .other = to});
    } else if (made->kind == NODE_SUM) {
        add_sum(solving, index, made, to);
    } else if (made->kind == NODE_SCALE || made->kind == NODE_OTHER) {
        mixed.is_kept = is_kept(solving, made->address);
        connect(solving, index, made->left, mixed);
        if (made->kind == NODE_OTHER && made->right.node != NUMBER_NODE) {
            connect(solving, index, made->right, mixed);
        } else if (made->kind == NODE_OTHER && made->code == OP_SET_TOP) {
            escape_by_upper_half(solving, made->right.offset);
        }
    }
}

static void add_store(solver *solving, size_t index, const frame_store *store) {
    uint32_t stored = flow_add_vertex(solving);
    pass_to(solving, index, store->stored, stored);
    connect(solving, index, store->place,
            (flow_link){.kind = LINK_STORE,
                        .size = (uint8_t)store->size,
                        .is_kept = is_kept(solving, store->address),
                        .other = stored});
}

/* A ROM's table of services, or another image's vector table, is found from a fixed address. */
static bool is_read_outside(const program *read, const frame *walked, value known) {
    enum { LONGEST_CHAIN = 8 };
    for (int hops = 0; hops < LONGEST_CHAIN && !is_constant(known); hops++) {
        const node *source = &walked->nodes[known.node];
        if (source->kind == NODE_LOAD && is_constant(source->left)) {
            return source->left.offset < UINT8_MAX
                       ? source->size < WORD ||
                             image_section_at(&read->image, source->left.offset) == NULL
                       : image_section_at(&read->image, source->left.offset) == NULL &&
                             image_label_at(&read->image, source->left.offset) == NULL &&
                             !read->target->is_device(source->left.offset);
        }
        known = source->left;
    }
    return false;
}

/* Armv6-M reads a packed structure's pointer a byte at a time. */
static bool joins_bytes(const frame *walked, const node *sum) {
    const node *parts[] = {&walked->nodes[sum->left.node], &walked->nodes[sum->right.node]};
    bool is_shifted = false;
    for (int side = 0; side < 2; side++) {
        is_shifted |= parts[side]->kind == NODE_SCALE && (parts[side]->right.offset == 1U << 16 ||
                                                          parts[side]->right.offset == 1U << 24);
    }
    return is_shifted && !is_constant(sum->left);
}

/* Hand-written code may keep an address in a register that no caller is known to fill, and may
 * compute one from its return address. */
static bool is_untraceable(const program *read, const frame *walked, value destination) {
    const target *processor = read->target;
    const node *source = &walked->nodes[destination.node];
    return (source->kind == NODE_PARAMETER && !is_argument(processor, source->position)) ||
           (source->kind == NODE_SUM && !joins_bytes(walked, source)) || source->is_stack ||
           is_constant(destination) || is_read_outside(read, walked, destination);
}

static void add_call(solver *solving, size_t index, size_t number) {
    const frame *walked = &solving->read->functions[index].walked;
    const frame_call *call = &walked->calls[number];
    if (call->callee != NO_FUNCTION) {
        join_call(solving, index, call, (size_t)call->callee);
        return;
    }
    uint32_t site = (uint32_t)arrlenu(solving->result.calls);
    arrput(solving->result.calls, ((call_targets){.caller = index, .call = number}));
    if (!is_constant(call->destination) || call->destination.offset != 0) {
        connect(solving, index, call->destination, (flow_link){.kind = LINK_CALL, .other = site});
        solving->result.calls[site].is_untraceable =
            is_untraceable(solving->read, walked, call->destination);
        reach_others(solving, site, solving->result.calls[site].is_untraceable ? ANY_OUTSIDE : 0);
    }
}

static void add_function(solver *solving, size_t index) {
    const frame *walked = &solving->read->functions[index].walked;
    for (uint32_t number = UNKNOWN_NODE; number < arrlenu(walked->nodes); number++) {
        if (walked->nodes[number].is_live) {
            add_node(solving, index, number);
        }
    }
    for (size_t each = 0; each < arrlenu(walked->stores); each++) {
        add_store(solving, index, &walked->stores[each]);
    }
    for (size_t each = 0; each < arrlenu(walked->escapes); each++) {
        const frame_use *lost = &walked->escapes[each];
        connect(solving, index, lost->used,
                (flow_link){.kind = LINK_ESCAPE, .is_kept = is_kept(solving, lost->address)});
    }
    for (uint32_t result = 0; result < RESULT_REGISTERS; result++) {
        for (size_t each = 0; each < arrlenu(walked->results[result]); each++) {
            frame_use returned = walked->results[result][each];
            connect(solving, index, returned.used,
                    (flow_link){.kind = LINK_PASS,
                                .is_kept = is_kept(solving, returned.address),
                                .other = solving->functions[index].first_vertex + result});
        }
    }
    for (size_t each = 0; each < arrlenu(walked->calls); each++) {
        add_call(solving, index, each);
    }
}

static void add_data(solver *solving) {
    const program *read = solving->read;
    for (size_t index = 0; index < arrlenu(read->pointers); index++) {
        data_pointer held = read->pointers[index];
        ptrdiff_t object = object_at(read, held.address);
        ptrdiff_t callee = function_pointed_to(read, held.word);
        uint32_t ignored = 0;
        if (is_in_ranges(solving->hints->private_data, held.address) ||
            (object >= 0 && solving->objects[object].is_tracked && held.address % WORD == 0)) {
            continue;
        }
        arrput(solving->to_escape, held.word);
        if (callee != NO_FUNCTION && read_constant(read, held.address, WORD, &ignored)) {
            solving->result.sets[callee] |= ANY_IN_TABLES;
        }
    }
}

static void add_hints(solver *solving) {
    const flow_hints *hints = solving->hints;
    for (size_t index = 0; index < arrlenu(hints->roots); index++) {
        take_any_arguments(solving, hints->roots[index]);
    }
    for (size_t index = 0; index < arrlenu(hints->tasks); index++) {
        take_any_arguments(solving, hints->tasks[index]);
        solving->functions[hints->tasks[index]].is_task = true;
    }
    for (size_t index = 0; index < arrlenu(hints->escaped); index++) {
        arrput(solving->to_escape, solving->read->functions[hints->escaped[index]].address |
                                       solving->read->target->code_bit);
    }
}

static void release_solver(solver *solving) {
    for (size_t index = 0; index < arrlenu(solving->vertices); index++) {
        arrfree(solving->vertices[index].pointers);
    }
    arrfree(solving->functions);
    arrfree(solving->vertices);
    arrfree(solving->links);
    arrfree(solving->pending);
    arrfree(solving->late_links);
    hmfree(solving->cells);
    arrfree(solving->to_escape);
}

flow_result follow_addresses(program *read, object_facts *objects, const flow_hints *hints) {
    solver solving = {.read = read, .objects = objects, .hints = hints};
    size_t count = arrlenu(read->functions);
    for (size_t index = 0; index < count; index++) {
        arrput(solving.functions,
               ((function_flow){.first_vertex = (uint32_t)arrlenu(solving.vertices)}));
        arrput(solving.result.sets, 0);
        for (size_t each = 0;
             each < RESULT_REGISTERS + arrlenu(read->functions[index].walked.nodes); each++) {
            flow_add_vertex(&solving);
        }
    }
    if (count > 0) {
        add_hints(&solving);
        add_data(&solving);
    }
    for (size_t index = 0; index < count; index++) {
        add_function(&solving, index);
    }
    flow_solve(&solving);
    for (size_t index = 0; index < count; index++) { /* --entry may name any of these */
        if (!solving.functions[index].is_called) {
            take_any_arguments(&solving, index);
        }
    }
    flow_solve(&solving);
    release_solver(&solving);
    return solving.result;
}

void flow_hints_release(flow_hints *hints) {
    arrfree(hints->roots);
    arrfree(hints->tasks);
    arrfree(hints->task_creation);
    arrfree(hints->escaped);
    arrfree(hints->private_data);
}

void flow_release(flow_result *result) {
    for (size_t index = 0; index < arrlenu(result->calls); index++) {
        arrfree(result->calls[index].traced);
    }
    arrfree(result->calls);
    arrfree(result->sets);
}

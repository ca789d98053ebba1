#include "formats/firmware/code/frame.h"

#include <stb/stb_ds.h>

/* A loop's variable passes through few joins on its way round. */
enum { MOST_JOINS_IN_STEP = 3 };

void frame_release(frame *walked) {
    arrfree(walked->nodes);
    arrfree(walked->inputs);
    arrfree(walked->parameters);
    arrfree(walked->calls);
    arrfree(walked->arguments);
    arrfree(walked->stores);
    arrfree(walked->escapes);
    for (int index = 0; index < RESULT_REGISTERS; index++) {
        arrfree(walked->results[index]);
    }
    arrfree(walked->trap_vectors);
    arrfree(walked->flaws);
    arrfree(walked->samples);
    arrfree(walked->slot_stores);
    *walked = (frame){0};
}

typedef struct marker {
    frame *walked;
    value_visitor *visit;
    void *context;
    uint32_t *pending;
} marker;

static void mark(marker *marking, value used, uint32_t user) {
    node *source = &marking->walked->nodes[used.node];
    if (marking->visit != NULL) {
        marking->visit(marking->context, used, user);
    }
    if (!source->is_live) {
        source->is_live = true;
        arrput(marking->pending, used.node);
    }
}

static void mark_uses(marker *marking, const frame_use *uses) {
    for (size_t index = 0; index < arrlenu(uses); index++) {
        mark(marking, uses[index].used, 0);
    }
}

static void mark_operands(marker *marking, uint32_t number) {
    frame *walked = marking->walked;
    const node *user = &walked->nodes[number];
    if (user->kind == NODE_PARAMETER) {
        arrput(walked->parameters, number);
    } else if (user->kind == NODE_PHI) {
        for (uint32_t next = user->last_input; next != 0; next = walked->inputs[next - 1].earlier) {
            mark(marking, walked->inputs[next - 1].input, number);
        }
    } else if (user->kind != NODE_OPAQUE && user->kind != NODE_RESULT) {
        mark(marking, user->left, number);
    }
    if (user->kind == NODE_SUM || user->kind == NODE_OTHER) {
        mark(marking, user->right, number);
    }
}

void frame_mark_live(frame *walked, value_visitor *visit, void *context) {
    marker marking = {walked, visit, context, NULL};
    arrsetlen(walked->parameters, 0);
    for (size_t index = 0; index < arrlenu(walked->nodes); index++) {
        walked->nodes[index].is_live = false;
    }
    for (size_t index = 0; index < arrlenu(walked->calls); index++) {
        if (walked->calls[index].callee == NO_FUNCTION) {
            mark(&marking, walked->calls[index].destination, 0);
        }
    }
    for (size_t index = 0; index < arrlenu(walked->arguments); index++) {
        mark(&marking, walked->arguments[index].passed, 0);
    }
    for (size_t index = 0; index < arrlenu(walked->stores); index++) {
        mark(&marking, walked->stores[index].place, 0);
        mark(&marking, walked->stores[index].stored, 0);
    }
    mark_uses(&marking, walked->escapes);
    mark_uses(&marking, walked->trap_vectors);
    for (int index = 0; index < RESULT_REGISTERS; index++) {
        mark_uses(&marking, walked->results[index]);
    }
    while (arrlenu(marking.pending) > 0) {
        mark_operands(&marking, arrpop(marking.pending));
    }
    arrfree(marking.pending);
}

const argument *frame_argument(const frame *walked, const frame_call *call, uint32_t position) {
    for (uint32_t index = 0; index < call->argument_count; index++) {
        if (walked->arguments[call->first_argument + index].position == position) {
            return &walked->arguments[call->first_argument + index];
        }
    }
    return NULL;
}

static uint32_t step_to(const frame *walked, uint32_t phi, value from, unsigned joins_left,
                        unsigned *budget) {
    const node *source = &walked->nodes[from.node];
    if (from.node == phi && joins_left < MOST_JOINS_IN_STEP) {
        return from.offset;
    }
    if (source->kind == NODE_RELOAD) {
        return *budget == 0 ? 0
                            : (--*budget, step_to(walked, phi, plus(source->left, from.offset),
                                                  joins_left, budget));
    }
    uint32_t step = 0;
    uint32_t next = source->kind == NODE_PHI && joins_left > 0 ? source->last_input : 0;
    for (; step == 0 && next != 0 && *budget > 0; next = walked->inputs[next - 1].earlier) {
        --*budget;
        step = step_to(walked, phi, plus(walked->inputs[next - 1].input, from.offset),
                       joins_left - 1, budget);
    }
    return step;
}

uint32_t frame_step(const frame *walked, uint32_t phi) {
    unsigned budget = 32;
    return step_to(walked, phi, (value){phi, 0}, MOST_JOINS_IN_STEP, &budget);
}

bool fold_opcode(opcode code, uint32_t left, uint32_t right, uint32_t *result) {
    switch (code) {
    case OP_ADD:
        *result = left + right;
        return true;
    case OP_SUBTRACT:
        *result = left - right;
        return true;
    case OP_MULTIPLY:
        *result = left * right;
        return true;
    case OP_SHIFT_LEFT:
        *result = right < 32 ? left << right : 0;
        return true;
    case OP_SHIFT_RIGHT:
        *result = right < 32 ? left >> right : 0;
        return true;
    case OP_AND:
        *result = left & right;
        return true;
    case OP_OR:
        *result = left | right;
        return true;
    case OP_XOR:
        *result = left ^ right;
        return true;
    case OP_SET_TOP:
        *result = (left & UINT16_MAX) | right << 16;
        return true;
    default:
        return false;
    }
}

/* The terms of a loop's guard: each check, with its operands as they are at the loop's two ends. */
#include "pascal/ir/loop_ends.h"

#include "pascal/ir/copy.h"

#include <stb/stb_ds.h>

enum {
    /* A longer guard would cost a short loop more than its checks do. */
    MOST_TERMS = 40,
    MOST_NODES_IN_CHECK = 60,
    /* A program may make a block shorter than a larger record, on purpose. */
    LARGEST_WHOLE_RECORD = 128,
};

static void add_term(ir_guard *g, ir_value *term) {
    for (size_t i = 0; i < arrlenu(g->terms); i++) {
        if (ir_are_equal(g->terms[i], term)) {
            return;
        }
    }
    arrput(g->terms, term);
}

static void compare(ir_guard *g, ir_value *left, ir_operator relation, ir_value *right) {
    add_term(g, ir_binary(g->program, g->program->truth_type, relation, left, right));
}

void ir_require_service(ir_guard *g, ir_service service, ir_values arguments) {
    add_term(g, ir_function(g->program, g->program->truth_type, service, arguments));
}

void ir_require_within(ir_guard *g, ends value, ir_value *low, ir_value *high) {
    ir_require_service(g, SERVICE_lies_between, IR_VALUES(g->program, value.first, low, high));
    ir_require_service(g, SERVICE_lies_between, IR_VALUES(g->program, value.last, low, high));
}

void ir_require_32_bits(ir_guard *g, ends value) {
    if (!varies(value) && value.first->kind == IR_INTEGER &&
        value.first->integer == (int32_t)value.first->integer) {
        return;
    }
    if (value.first->type->extent.size >= sizeof(int32_t) &&
        (value.first->type->extent.size > sizeof(int32_t) || !value.first->type->is_signed)) {
        ir_require_within(g, value, number(g, INT32_MIN), number(g, INT32_MAX));
    }
}

void ir_require_item(ir_guard *g, ends index, ir_value *first, ir_value *counted) {
    ir_require_service(g, SERVICE_has_item, IR_VALUES(g->program, index.first, first, counted));
    ir_require_service(g, SERVICE_has_item, IR_VALUES(g->program, index.last, first, counted));
}

/* Makes the address of a small record's field that of the record, so that all its fields share a
 * term. Returns the record's size, or null. */
static ir_value *widen_to_record(const ir_guard *g, ir_value **address) {
    ir_value *place = (*address)->kind == IR_ADDRESS ? (*address)->left : NULL;
    if (place == NULL || place->kind != IR_MEMBER ||
        place->left->type->extent.size > LARGEST_WHOLE_RECORD) {
        return NULL;
    }
    *address = ir_address(g->program, place->left);
    ir_value *outer = widen_to_record(g, address);
    return outer != NULL ? outer : number(g, (int64_t)place->left->type->extent.size);
}

/* The arguments are a pointer, a place, its bytes, and whether it is written. */
static bool guard_reach(ir_guard *g, const ir_step *check, const ends *arguments) {
    ir_value *pointer = arguments[0].first;
    const ir_value *own = check->arguments.items[0];
    ends place = arguments[1];
    if (arguments[2].first->kind != IR_INTEGER) {
        return false;
    }
    if (pointer->kind == IR_FUNCTION && pointer->service == SERVICE_pointer_plus) {
        pointer = pointer->arguments.items[0];
        arrput(g->moved, own->kind == IR_SLOT && !g->uses_assigned ? own->slot : NULL);
    }
    ir_value *record_bytes = widen_to_record(g, &place.first);
    widen_to_record(g, &place.last);
    ir_require_service(g, SERVICE_holds_places,
                       IR_VALUES(g->program, pointer, place.first, place.last,
                                 record_bytes != NULL ? record_bytes : arguments[2].first,
                                 arguments[3].first));
    return true;
}

static bool guard_check(ir_guard *g, const ir_step *check) {
    ends arguments[MOST_SERVICE_PARAMETERS] = {0};
    for (int i = 0; i < check->arguments.count; i++) {
        arguments[i] = ir_ends_of(g, check->arguments.items[i]);
        if (arguments[i].first == NULL) {
            return false;
        }
    }
    switch (arguments[0].first != NULL ? check->service : NO_SERVICE) {
    case SERVICE_check_index:
    case SERVICE_check_range:
        ir_require_within(g, arguments[0], arguments[1].first, arguments[2].first);
        g->gains |= check->service == SERVICE_check_index && varies(arguments[0]);
        return !varies(arguments[1]) && !varies(arguments[2]);
    case SERVICE_check_signedness:
        ir_require_within(g, arguments[0], number(g, 0), number(g, INT64_MAX));
        return true;
    case SERVICE_check_item:
        ir_require_item(g, arguments[0], arguments[1].first, arguments[2].first);
        g->gains = true;
        return true;
    case SERVICE_check_not_nil:
        compare(g, arguments[0].first, IR_UNEQUAL,
                ir_integer(g->program, arguments[0].first->type, 0));
        return true;
    case SERVICE_check_pointer:
        ir_require_service(g, SERVICE_is_live, IR_VALUES(g->program, arguments[0].first));
        return !g->program->runtime.is_collected;
    case SERVICE_check_reach:
    case SERVICE_check_node:
        g->gains = true;
        return guard_reach(g, check, arguments);
    default:
        return false;
    }
}

static bool guard_unsharing(ir_guard *g, const ir_step *branch) {
    ends string = ir_ends_of(g, branch->value->arguments.items[0]);
    if (string.first != NULL) {
        compare(g,
                ir_function(g->program, branch->value->type, SERVICE_is_shared,
                            IR_VALUES(g->program, string.first)),
                IR_EQUAL, number(g, 0));
    }
    return string.first != NULL;
}

bool ir_guard_step(ir_guard *guard, const ir_step *step) {
    size_t terms = arrlenu(guard->terms);
    size_t passed = arrlenu(guard->passed);
    size_t moved = arrlenu(guard->moved);
    size_t reads = arrlenu(guard->reads);
    bool gained = guard->gains;
    guard->uses_assigned = false;
    guard->nodes_left = MOST_NODES_IN_CHECK;
    for (guard->now = 0; guard->steps[guard->now] != step;) {
        guard->now++;
    }
    if ((ir_unshares(step) ? guard_unsharing : guard_check)(guard, step) &&
        arrlen(guard->terms) <= MOST_TERMS) {
        arrput(guard->passed, step);
        return true;
    }
    arrsetlen(guard->terms, terms);
    arrsetlen(guard->passed, passed);
    arrsetlen(guard->moved, moved);
    arrsetlen(guard->reads, reads);
    guard->gains = gained;
    return false;
}

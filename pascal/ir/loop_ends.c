/* Induction-variable analysis: what a value in a loop is in the first iteration and in the last.
 *
 * The counter is known at both ends, and so is whatever the loop cannot change. Sums of such
 * values, and products in which one side is invariant, are affine. A temporary, or a variable with
 * one assignment, stands for its definition. */
#include "pascal/ir/loop_ends.h"

#include "pascal/ir/copy.h"

#include <stb/stb_ds.h>

/* Under these, and with an index of 32 bits, no offset can wrap around. */
enum { LONGEST_STRIDE = 1 << 24, LONGEST_STEP = 1 << 16 };

static const ends UNKNOWN;

/* A node like `model`, over other operands. */
static ends rebuilt(const ir_guard *g, const ir_value *model, ends left, ends right) {
    ir_value *made[2];
    for (int end = 0; end < 2; end++) {
        *(made[end] = ir_new_value(g->program, model->kind, model->type)) = *model;
        made[end]->left = end == 0 ? left.first : left.last;
        made[end]->right = end == 0 ? right.first : right.last;
    }
    return (ends){made[0], made[varies(left) || varies(right)]};
}

static ends of_operation(ir_guard *g, ir_operator operation, ends left, ends right) {
    bool is_linear = operation == IR_ADD || operation == IR_SUBTRACT ||
                     (operation == IR_MULTIPLY && !(varies(left) && varies(right)));
    if (!is_linear || left.first == NULL || right.first == NULL) {
        return UNKNOWN;
    }
    ir_value model = {.kind = IR_BINARY, .type = integer_type(g), .operation = operation};
    return rebuilt(g, &model, left, right);
}

/* Arithmetic that may overflow or wrap is affine while its operands are small. */
static ends of_small_operation(ir_guard *g, ir_operator operation, ir_values operands) {
    ends left = ir_ends_of(g, operands.items[0]);
    ends right = ir_ends_of(g, operands.items[1]);
    ends result = of_operation(g, operation, left, right);
    if (result.first != NULL) {
        ir_require_32_bits(g, left);
        ir_require_32_bits(g, right);
    }
    return result;
}

static ends of_checked_operation(ir_guard *g, const ir_step *step) {
    ir_operator operation = step->kind == IR_SERVE ? ir_checked_operator(step->service) : IR_NOT;
    if (operation == IR_NOT) {
        return UNKNOWN;
    }
    arrput(g->passed, step);
    ends result = of_small_operation(g, operation, step->arguments);
    if (result.first != NULL &&
        (step->service == SERVICE_add_longints || step->service == SERVICE_subtract_longints)) {
        ir_require_32_bits(g, result);
    }
    return result;
}

/* Of what the step with this number defines or stores. */
static ends of_step(ir_guard *g, int number) {
    const ir_step *step = g->steps[number];
    int now = g->now;
    g->now = number;
    ends found = step->kind == IR_DEFINE || step->kind == IR_ASSIGN ? ir_ends_of(g, step->value)
                                                                    : of_checked_operation(g, step);
    g->now = now;
    return found;
}

/* A value that is cut down to some bits is affine while it loses none. */
static ends narrowed(ir_guard *g, ends value, int64_t bits, bool is_signed) {
    if (value.first != NULL && bits < 64) {
        int64_t count = (int64_t)1 << (bits - is_signed);
        ir_require_within(g, value, number(g, is_signed ? -count : 0), number(g, count - 1));
    }
    return value;
}

/* The address of an element, as pas_element and pas_pointer_plus give it. */
static ends of_offset(ir_guard *g, const ir_value *call, ends start, ends index) {
    ir_value *stride = call->arguments.items[2];
    if (!is_invariant(start) || index.first == NULL || stride->kind != IR_INTEGER ||
        stride->integer > LONGEST_STRIDE || stride->integer < -LONGEST_STRIDE) {
        return UNKNOWN;
    }
    ir_require_32_bits(g, index);
    ir_program *p = g->program;
    ir_value *first =
        ir_function(p, call->type, call->service, IR_VALUES(p, start.first, index.first, stride));
    ir_value *last =
        ir_function(p, call->type, call->service, IR_VALUES(p, start.first, index.last, stride));
    return (ends){first, varies(index) ? last : first};
}

static ends of_object(ir_guard *g, const ir_value *call) {
    ends pointer = ir_ends_of(g, call->arguments.items[0]);
    if (pointer.first == NULL) {
        return UNKNOWN;
    }
    ir_value *first = ir_object_behind(g->program, call->type, pointer.first);
    return (ends){first,
                  varies(pointer) ? ir_object_behind(g->program, call->type, pointer.last) : first};
}

/* Of a function that reads nothing that the loop could change, and that any operands suit. */
static ends of_total_function(ir_guard *g, const ir_value *call) {
    ir_values arguments = ir_keep_values(g->program, NULL, call->arguments.count);
    for (int i = 0; i < arguments.count; i++) {
        ends each = ir_ends_of(g, call->arguments.items[i]);
        if (!is_invariant(each)) {
            return UNKNOWN;
        }
        arguments.items[i] = each.first;
    }
    return invariant(ir_function(g->program, call->type, call->service, arguments));
}

static ends of_function(ir_guard *g, const ir_value *call) {
    switch (call->service) {
    case SERVICE_wrapping_sum:
        return of_small_operation(g, IR_ADD, call->arguments);
    case SERVICE_wrapping_difference:
        return of_small_operation(g, IR_SUBTRACT, call->arguments);
    case SERVICE_wrapping_product:
        return of_small_operation(g, IR_MULTIPLY, call->arguments);
    case SERVICE_element:
    case SERVICE_pointer_plus: {
        ends start = ir_ends_of(g, call->arguments.items[0]);
        return of_offset(g, call, start, ir_ends_of(g, call->arguments.items[1]));
    }
    case SERVICE_object:
        return of_object(g, call);
    case SERVICE_low_bits:
    case SERVICE_low_signed:
        return narrowed(g, ir_ends_of(g, call->arguments.items[0]),
                        call->arguments.items[1]->integer, call->service == SERVICE_low_signed);
    case SERVICE_length:
    case SERVICE_items:
    case SERVICE_overlay:
    case SERVICE_tagged:
    case SERVICE_and:
    case SERVICE_or:
    case SERVICE_xor:
    case SERVICE_shl:
    case SERVICE_shr:
        return of_total_function(g, call);
    default:
        return UNKNOWN;
    }
}

/* Where a place lies, which needs nothing of it to be read. */
static ends of_location(ir_guard *g, const ir_value *place) {
    if (place->kind == IR_SLOT) {
        return place->slot->kind == IR_TEMPORARY ? UNKNOWN : invariant((ir_value *)place);
    }
    ends whole = (place->kind == IR_TARGET ? ir_ends_of : of_location)(g, place->left);
    if (whole.first == NULL || place->kind != IR_ELEMENT) {
        return whole.first != NULL ? rebuilt(g, place, whole, UNKNOWN) : UNKNOWN;
    }
    ends index = ir_ends_of(g, place->right);
    if (index.first == NULL || place->type->extent.size > LONGEST_STRIDE) {
        return UNKNOWN;
    }
    ir_require_32_bits(g, index);
    return rebuilt(g, place, whole, index);
}

/* The guard reads what the loop might not, so it must know first that the place is there. */
static bool require_readable(ir_guard *g, ir_value *place) {
    const ir_runtime *runtime = &g->program->runtime;
    if (place->is_item) {
        ir_value **element = place->left->arguments.items;
        ir_require_item(g, invariant(element[1]), number(g, 0), element[0]->arguments.items[0]);
        return true;
    }
    if (place->kind == IR_ELEMENT) {
        ir_require_within(g, invariant(place->right), number(g, 0),
                          number(g, (int64_t)place->left->type->count - 1));
    }
    if (place->kind != IR_TARGET) {
        return place->kind == IR_SLOT || require_readable(g, place->left);
    }
    if (place->left->kind != IR_FUNCTION) {
        return place->has_own_type || place->type->is_frame || !g->program->puns_types;
    }
    if (place->left->service != SERVICE_object || runtime->has_extents || runtime->is_collected) {
        return false;
    }
    ir_require_service(g, SERVICE_is_live, place->left->arguments);
    return true;
}

/* The constant that an assignment adds to its own variable, as `inc` does; or 0. */
static int64_t increment_of(const ir_guard *g, const ir_step *store) {
    const ir_step *sum = ir_definition_of(g, store->value);
    bool is_moved =
        store->value->kind == IR_FUNCTION && store->value->service == SERVICE_pointer_plus;
    ir_operator operation = is_moved ? IR_ADD
                            : sum != NULL && sum->kind == IR_SERVE
                                ? ir_checked_operator(sum->service)
                                : IR_NOT;
    if (operation != IR_ADD && operation != IR_SUBTRACT) {
        return 0;
    }
    ir_value **operands = is_moved ? store->value->arguments.items : sum->arguments.items;
    int64_t amount = operands[1]->kind == IR_INTEGER ? operands[1]->integer : 0;
    if (!ir_are_equal(operands[0], store->target) || amount > LONGEST_STEP ||
        amount < -LONGEST_STEP) {
        return 0;
    }
    return operation == IR_ADD ? amount : -amount;
}

/* An induction variable starts from its value at the guard, and gains the same in each iteration.
 */
static ends of_induction(ir_guard *g, const ir_step *store, int64_t increment, bool is_after) {
    ir_program *p = g->program;
    ir_require_32_bits(g, (ends){g->loop->target, g->loop->value});
    ir_value *span = ir_binary(p, integer_type(g), IR_SUBTRACT, g->loop->value, g->loop->target);
    ends earlier = {number(g, 0), ir_function(p, span->type, SERVICE_abs, IR_VALUES(p, span))};
    ends stores = of_operation(g, IR_ADD, earlier, invariant(number(g, is_after)));
    ends gained = of_operation(g, IR_MULTIPLY, stores, invariant(number(g, increment)));
    if (store->target->type->kind == IR_TYPE_POINTER) {
        return of_offset(g, store->value, invariant(store->target), gained);
    }
    ir_require_32_bits(g, invariant(store->target));
    return of_operation(g, IR_ADD, invariant(store->target), gained);
}

static ends of_changing_variable(ir_guard *g, const ir_value *variable) {
    int store = variable->slot->kind != IR_TEMPORARY ? ir_find_sole_store(g, variable) : -1;
    if (store < 0 || variable->type->kind > IR_TYPE_POINTER) {
        return UNKNOWN;
    }
    g->uses_assigned = true;
    int64_t increment = increment_of(g, g->steps[store]);
    ends found = increment != 0   ? of_induction(g, g->steps[store], increment, g->now > store)
                 : g->now > store ? of_step(g, store)
                                  : UNKNOWN;
    return narrowed(g, found, 8 * (int64_t)variable->type->extent.size, variable->type->is_signed);
}

static ends of_place(ir_guard *g, const ir_value *place) {
    if (place->kind == IR_SLOT && place->slot == g->loop->target->slot) {
        return (ends){g->loop->target, g->loop->value};
    }
    bool is_tag = place->type->kind == IR_TYPE_RUNTIME && place->type->value_class == CLASS_INT;
    if (place->type->kind > IR_TYPE_ADDRESS && !is_tag) {
        return UNKNOWN;
    }
    if (ir_loop_may_change(g, place)) {
        return place->kind == IR_SLOT ? of_changing_variable(g, place) : UNKNOWN;
    }
    if (place->kind == IR_SLOT) {
        int definition = ir_find_definition(g, place->slot);
        if (definition >= 0 || (place->slot->kind != IR_STATIC && !place->slot->is_addressed)) {
            return definition >= 0 ? of_step(g, definition) : invariant((ir_value *)place);
        }
    }
    ends found = of_location(g, place);
    if (!is_invariant(found) || !require_readable(g, found.first)) {
        return UNKNOWN;
    }
    if (!g->uses_assigned) {
        arrput(g->reads, ((ir_fixed_read){place, found.first}));
    }
    return found;
}

/* Whether a record is found by access links alone, which never change. */
static bool follows_links(const ir_value *record) {
    while (ir_has_operands(record)) {
        record = record->left;
    }
    return record->kind == IR_SLOT && record->slot->kind == IR_PARAMETER;
}

ends ir_ends_of(ir_guard *g, const ir_value *value) {
    if (--g->nodes_left < 0 || value->type->kind == IR_TYPE_REAL) {
        return UNKNOWN;
    }
    if (ir_is_place(value)) {
        return of_place(g, value);
    }
    switch (value->kind) {
    case IR_INTEGER:
        return invariant((ir_value *)value);
    case IR_CONTAINER:
        return follows_links(value) ? invariant((ir_value *)value) : UNKNOWN;
    case IR_BINARY: {
        ends left = ir_ends_of(g, value->left);
        return of_operation(g, value->operation, left, ir_ends_of(g, value->right));
    }
    case IR_FUNCTION:
        return of_function(g, value);
    case IR_ADDRESS: {
        ends place = of_location(g, value->left);
        return place.first != NULL ? rebuilt(g, value, place, UNKNOWN) : UNKNOWN;
    }
    default:
        return UNKNOWN;
    }
}

ir_operator ir_checked_operator(ir_service service) {
    switch (service) {
    case SERVICE_add:
    case SERVICE_add_longints:
        return IR_ADD;
    case SERVICE_subtract:
    case SERVICE_subtract_longints:
        return IR_SUBTRACT;
    default:
        return service == SERVICE_multiply ? IR_MULTIPLY : IR_NOT;
    }
}

ir_value *ir_object_behind(ir_program *p, ir_type *address, ir_value *pointer) {
    if (pointer->kind != IR_FUNCTION || pointer->service != SERVICE_pointer_plus) {
        return ir_function(p, address, SERVICE_object, IR_VALUES(p, pointer));
    }
    ir_value **parts = pointer->arguments.items;
    ir_value *start = ir_function(p, address, SERVICE_object, IR_VALUES(p, parts[0]));
    return ir_function(p, address, SERVICE_element, IR_VALUES(p, start, parts[1], parts[2]));
}

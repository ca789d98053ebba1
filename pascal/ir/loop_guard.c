/* The terms of a loop's guard: each check, with its operands as they are at the loop's two ends. */
#include "pascal/ir/loop_guards.h"

#include "pascal/ir/build.h"
#include "pascal/ir/copy.h"

#include <stb/stb_ds.h>

enum {
    /* A longer guard would cost a short loop more than its checks do. */
    MOST_TERMS = 40,
    MOST_NODES_IN_CHECK = 60,
    /* With an index of 32 bits, no offset can then wrap around. */
    LONGEST_STRIDE = 1 << 24,
    LONGEST_STEP = 1 << 16,
    /* A program may make a block shorter than a larger record, on purpose. */
    LARGEST_WHOLE_RECORD = 128,
};

/* An affine value in the first and the last iteration, in a form that is good before the loop. The
 * two are one node if it is invariant, and null if it is not affine. */
typedef struct ends {
    ir_value *first, *last;
} ends;

static const ends UNKNOWN;

static ends invariant(ir_value *value) {
    return (ends){value, value};
}

static bool varies(ends value) {
    return value.first != value.last;
}

static bool is_invariant(ends value) {
    return value.first != NULL && !varies(value);
}

static ir_type *integer_type(const ir_guard *g) {
    return g->loop->target->type;
}

static ir_value *number(const ir_guard *g, int64_t value) {
    return ir_integer(g->program, integer_type(g), value);
}

static void add_term(ir_guard *g, ir_value *term) {
    for (size_t i = 0; i < arrlenu(g->terms); i++) {
        if (ir_are_equal(g->terms[i], term)) {
            return;
        }
    }
    arrput(g->terms, term);
}

static void require(ir_guard *g, ir_value *left, ir_operator relation, ir_value *right) {
    add_term(g, ir_binary(g->program, g->program->truth_type, relation, left, right));
}

static void require_service(ir_guard *g, ir_service service, ir_values arguments) {
    add_term(g, ir_function(g->program, g->program->truth_type, service, arguments));
}

static void require_within(ir_guard *g, ends value, ir_value *low, ir_value *high) {
    require_service(g, SERVICE_lies_between, IR_VALUES(g->program, value.first, low, high));
    require_service(g, SERVICE_lies_between, IR_VALUES(g->program, value.last, low, high));
}

static void require_32_bits(ir_guard *g, ends value) {
    if (!varies(value) && value.first->kind == IR_INTEGER &&
        value.first->integer == (int32_t)value.first->integer) {
        return;
    }
    if (value.first->type->extent.size >= sizeof(int32_t) &&
        (value.first->type->extent.size > sizeof(int32_t) || !value.first->type->is_signed)) {
        require_within(g, value, number(g, INT32_MIN), number(g, INT32_MAX));
    }
}

static void require_item(ir_guard *g, ends index, ir_value *first, ir_value *counted) {
    require_service(g, SERVICE_has_item, IR_VALUES(g->program, index.first, first, counted));
    require_service(g, SERVICE_has_item, IR_VALUES(g->program, index.last, first, counted));
}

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

static ends ends_of(ir_guard *g, const ir_value *value);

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
    ends left = ends_of(g, operands.items[0]);
    ends right = ends_of(g, operands.items[1]);
    ends result = of_operation(g, operation, left, right);
    if (result.first != NULL) {
        require_32_bits(g, left);
        require_32_bits(g, right);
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
        require_32_bits(g, result);
    }
    return result;
}

/* Of what the step with this number defines or stores. */
static ends of_step(ir_guard *g, int number) {
    const ir_step *step = g->steps[number];
    int now = g->now;
    g->now = number;
    ends found = step->kind == IR_DEFINE || step->kind == IR_ASSIGN ? ends_of(g, step->value)
                                                                    : of_checked_operation(g, step);
    g->now = now;
    return found;
}

/* A value that is cut down to some bits is affine while it loses none. */
static ends narrowed(ir_guard *g, ends value, int64_t bits, bool is_signed) {
    if (value.first != NULL && bits < 64) {
        int64_t count = (int64_t)1 << (bits - is_signed);
        require_within(g, value, number(g, is_signed ? -count : 0), number(g, count - 1));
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
    require_32_bits(g, index);
    ir_program *p = g->program;
    ir_value *first =
        ir_function(p, call->type, call->service, IR_VALUES(p, start.first, index.first, stride));
    ir_value *last =
        ir_function(p, call->type, call->service, IR_VALUES(p, start.first, index.last, stride));
    return (ends){first, varies(index) ? last : first};
}

static ends of_object(ir_guard *g, const ir_value *call) {
    ends pointer = ends_of(g, call->arguments.items[0]);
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
        ends each = ends_of(g, call->arguments.items[i]);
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
        ends start = ends_of(g, call->arguments.items[0]);
        return of_offset(g, call, start, ends_of(g, call->arguments.items[1]));
    }
    case SERVICE_object:
        return of_object(g, call);
    case SERVICE_low_bits:
    case SERVICE_low_signed:
        return narrowed(g, ends_of(g, call->arguments.items[0]), call->arguments.items[1]->integer,
                        call->service == SERVICE_low_signed);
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
    ends whole = (place->kind == IR_TARGET ? ends_of : of_location)(g, place->left);
    if (whole.first == NULL || place->kind != IR_ELEMENT) {
        return whole.first != NULL ? rebuilt(g, place, whole, UNKNOWN) : UNKNOWN;
    }
    ends index = ends_of(g, place->right);
    if (index.first == NULL || place->type->extent.size > LONGEST_STRIDE) {
        return UNKNOWN;
    }
    require_32_bits(g, index);
    return rebuilt(g, place, whole, index);
}

/* The guard reads what the loop might not, so it must know first that the place is there. */
static bool require_readable(ir_guard *g, ir_value *place) {
    const ir_runtime *runtime = &g->program->runtime;
    if (place->is_item) {
        ir_value **element = place->left->arguments.items;
        require_item(g, invariant(element[1]), number(g, 0), element[0]->arguments.items[0]);
        return true;
    }
    if (place->kind == IR_ELEMENT) {
        require_within(g, invariant(place->right), number(g, 0),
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
    require_service(g, SERVICE_is_live, place->left->arguments);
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
    require_32_bits(g, (ends){g->loop->target, g->loop->value});
    ir_value *span = ir_binary(p, integer_type(g), IR_SUBTRACT, g->loop->value, g->loop->target);
    ends earlier = {number(g, 0), ir_function(p, span->type, SERVICE_abs, IR_VALUES(p, span))};
    ends stores = of_operation(g, IR_ADD, earlier, invariant(number(g, is_after)));
    ends gained = of_operation(g, IR_MULTIPLY, stores, invariant(number(g, increment)));
    if (store->target->type->kind == IR_TYPE_POINTER) {
        return of_offset(g, store->value, invariant(store->target), gained);
    }
    require_32_bits(g, invariant(store->target));
    return of_operation(g, IR_ADD, invariant(store->target), gained);
}

static ends of_changing_variable(ir_guard *g, const ir_value *variable) {
    int store = variable->slot->kind != IR_TEMPORARY ? ir_find_sole_store(g, variable) : -1;
    if (store < 0) {
        return UNKNOWN;
    }
    g->has_moment = true;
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
    if (!g->has_moment) {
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

static ends ends_of(ir_guard *g, const ir_value *value) {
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
        ends left = ends_of(g, value->left);
        return of_operation(g, value->operation, left, ends_of(g, value->right));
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
        arrput(g->moved, own->kind == IR_SLOT && !g->has_moment ? own->slot : NULL);
    }
    ir_value *record_bytes = widen_to_record(g, &place.first);
    widen_to_record(g, &place.last);
    require_service(g, SERVICE_holds_places,
                    IR_VALUES(g->program, pointer, place.first, place.last,
                              record_bytes != NULL ? record_bytes : arguments[2].first,
                              arguments[3].first));
    return true;
}

static bool guard_check(ir_guard *g, const ir_step *check) {
    ends arguments[MOST_SERVICE_PARAMETERS] = {0};
    for (int i = 0; i < check->arguments.count; i++) {
        arguments[i] = ends_of(g, check->arguments.items[i]);
        if (arguments[i].first == NULL) {
            return false;
        }
    }
    switch (check->service) {
    case SERVICE_check_index:
    case SERVICE_check_range:
        require_within(g, arguments[0], arguments[1].first, arguments[2].first);
        g->gains |= check->service == SERVICE_check_index && varies(arguments[0]);
        return !varies(arguments[1]) && !varies(arguments[2]);
    case SERVICE_check_signedness:
        require_within(g, arguments[0], number(g, 0), number(g, INT64_MAX));
        return true;
    case SERVICE_check_item:
        require_item(g, arguments[0], arguments[1].first, arguments[2].first);
        g->gains = true;
        return true;
    case SERVICE_check_not_nil:
        require(g, arguments[0].first, IR_UNEQUAL,
                ir_integer(g->program, arguments[0].first->type, 0));
        return true;
    case SERVICE_check_pointer:
        require_service(g, SERVICE_is_live, IR_VALUES(g->program, arguments[0].first));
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
    ends string = ends_of(g, branch->value->arguments.items[0]);
    if (string.first != NULL) {
        require(g,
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
    guard->has_moment = false;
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

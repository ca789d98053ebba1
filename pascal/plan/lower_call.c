/* Calls of the program's own routines. */
#include "pascal/plan/lower.h"

#include <stb/stb_ds.h>

static int hops_to_link(const lowering *l, const routine *callee) {
    return l->routine->depth - callee->parent->depth;
}

static operand *lower_routine_argument(lowering *l, const expression *actual) {
    if (actual->kind == EXPRESSION_VARIABLE) {
        return variable_place(l, actual->symbol);
    }
    operand *made = new_operand(l, OPERAND_ROUTINE, actual->type, NULL, NULL);
    made->routine = actual->symbol->routine;
    made->integer = hops_to_link(l, made->routine);
    return made;
}

/* The callee gets a copy, unless nothing can change the original or the parameter while it runs. */
static operand *lower_structured_argument(lowering *l, const routine *callee, const symbol *formal,
                                          const expression *actual, bool call_follows) {
    type *of = formal->type->kind == TYPE_CONFORMANT ? actual->type : formal->type;
    operand *value = lower_stored(l, actual, of);
    bool is_constant = value->kind == OPERAND_TARGET && value->left->kind == OPERAND_STRING;
    bool can_share = callee != NULL && !formal->is_changed && !l->strict &&
                     (is_constant || (!call_follows && !callee->plan->effects.changes_outside));
    return can_share ? value : copy_of(l, value, of);
}

static operand *lower_argument(lowering *l, const routine *callee, const symbol *formal,
                               const expression *actual, bool call_follows) {
    if (formal->role == ROLE_ROUTINE) {
        return lower_routine_argument(l, actual);
    }
    if (formal->role == ROLE_VAR) {
        operand *place = lower_place(l, actual, ACCESS_WRITE);
        require_whole(l, place, actual->where);
        return call_follows ? stable_place(l, place) : place;
    }
    if (is_simple(formal->type)) {
        return stable_before(l, lower_converted(l, actual, formal->type), call_follows);
    }
    return lower_structured_argument(l, callee, formal, actual, call_follows);
}

static void pass_bounds(lowering *l, operand ***passed, const type *schema,
                        const expression *actual) {
    const type *array = actual->type;
    for (; schema->kind == TYPE_CONFORMANT; schema = schema->element, array = array->element) {
        operand *low = convert(l, low_bound(l, array), array->index, schema->index, actual->where);
        operand *high =
            convert(l, high_bound(l, array), array->index, schema->index, actual->where);
        arrput(*passed, low);
        arrput(*passed, high);
    }
}

static const expression *last_with_call(const expression *arguments) {
    const expression *last = NULL;
    FOR_EACH(each, arguments) {
        last = each->has_call ? each : last;
    }
    return last;
}

static operand **lower_arguments(lowering *l, const expression *node) {
    const expression *last_call = last_with_call(node->list);
    const symbol *formal = node->symbol->type->parameters;
    operand **lowered = NULL;
    FOR_EACH(actual, node->list) {
        last_call = actual == last_call ? NULL : last_call;
        operand *next = lower_argument(l, node->symbol->routine, formal, actual, last_call != NULL);
        arrput(lowered, next);
        formal = formal->next;
    }
    return lowered;
}

/* Turns places into addresses, and holds the objects that the callee might dispose. */
static operands pass_arguments(lowering *l, const expression *node, hold **held) {
    uint64_t disposes = callee_plan(l->job, node->symbol->routine)->effects.disposes;
    bool has_inner_call = last_with_call(node->list) != NULL;
    operand **lowered = lower_arguments(l, node);
    operand **next = lowered;
    operand **passed = NULL;
    const symbol *formal = node->symbol->type->parameters;
    for (const expression *actual = node->list; actual != NULL; actual = actual->next) {
        operand *value = *next++;
        if (formal->role == ROLE_VAR) {
            if (has_inner_call) {
                recheck_place(l, value);
            }
            bool at_risk = (disposes & disposal_bit(place_root(value)->type)) != 0;
            *held = hold_place(l, value, at_risk, *held);
        }
        value = is_passed_by_address(formal) ? address_of(l, value) : value;
        arrput(passed, value);
        if (formal->starts_section) {
            pass_bounds(l, &passed, formal->type, actual);
        }
        formal = formal->next;
    }
    operands kept = keep_operands(l, (operands){passed, (int)arrlen(passed)});
    arrfree(lowered);
    arrfree(passed);
    return kept;
}

operand *lower_call(lowering *l, const expression *node) {
    hold *held = NULL;
    operands arguments = pass_arguments(l, node, &held);
    step *call = add_step(l, STEP_CALL);
    call->arguments = arguments;
    call->callee = node->symbol->routine;
    call->site = l->checks ? add_site(l, node->where, NULL) : NO_SITE;
    call->may_collect = callee_plan(l->job, call->callee)->effects.allocates;
    if (call->callee != NULL) {
        call->hops = hops_to_link(l, call->callee);
    } else {
        call->value = variable_place(l, node->symbol);
    }
    operand *result = node->type != NULL ? result_of(l, call, node->type) : NULL;
    for (; held != NULL; held = held->outer) {
        let_go(l, held);
    }
    return result;
}

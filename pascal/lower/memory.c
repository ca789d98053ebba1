/* The routines of the unit `system` that need more than a call, since they go by their argument's
 * type or stand in their caller's activation: fillchar with zero, initialize, finalize and setjmp.
 */
#include "pascal/lower/extent.h"

#include <string.h>

/* Zero suits any type, but the pointers that it ends must be given up first. A program that copies
 * strings as bytes has taken their reference counts into its own hands, and zeroes one that it has
 * moved. */
static bool fills_with_zeros(const lowering *l, const expression *call) {
    const type *filled = call->list->type;
    const expression *filler = call->list->next->next;
    bool has_work = l->plan->is_collected || (needs_drop(filled) && !l->plan->moves_counted);
    return filled->holds_pointer && has_work && filler->kind == EXPRESSION_ORDINAL &&
           filler->integer == 0;
}

static void lower_zeroing(lowering *l, const expression *call) {
    operand *bytes = stable(l, lower_value(l, call->list->next));
    l->is_zeroing = true;
    operand *place = lower_untyped(l, call->list, ACCESS_WRITE);
    l->is_zeroing = false;
    type *repeated = place->type;
    while (is_array(repeated)) {
        repeated = repeated->element;
    }
    operand *bytes_at = span_of(l, place, call->where);
    serve(l, SERVICE_zero_values, add_site(l, call->where, NULL),
          OPERANDS(base_or_nil(l, place), bytes_at, bytes, object_type(l, repeated)));
}

static void empty_each(lowering *l, operand *first, operand *count, bool releases) {
    operand *index = define_temporary(l, l->program->integer_type, integer_operand(l, 0));
    step **outer = begin_steps(l, &add_step(l, IR_LOOP)->body);
    operand *is_done = compare(l, TOKEN_GREATER_EQUAL, index, count);
    add_step(l, IR_EXIT)->value = is_done;
    operand *base = l->plan->is_collected ? base_of(l, first) : NULL;
    operand *start = base != NULL ? offset_of(l, first, base) : address_of(l, first);
    operand *address = helper(l, SERVICE_element, first->type,
                              OPERANDS(start, index, size_operand(l, first->type)));
    empty_counted(l, target_place(l, first->type, address, base), releases);
    assign(l, index, compute(l, TOKEN_PLUS, index, integer_operand(l, 1)));
    end_steps(l, outer);
}

void empty_counted(lowering *l, operand *place, bool releases) {
    type *of = place->type;
    if (is_counted(of)) {
        if (releases) {
            apply_action(l, GENERATED_DROP, place);
        }
        write_place(l, place, nil_operand(l));
    } else if (of->holds_counted && is_array(of)) {
        empty_each(l, element_place(l, place, integer_operand(l, 0)), element_count(l, of),
                   releases);
    }
    for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
        empty_counted(l, field_place(l, place, each), releases);
    }
}

/* initialize and finalize, of a variable and the `count` - 1 after it. */
static void lower_emptying(lowering *l, const expression *call, bool releases) {
    const expression *variable = call->list;
    operand *count = stable(l, lower_value(l, variable->next));
    if (!variable->type->holds_counted) {
        return;
    }
    operand *place = stable_place(l, lower_place(l, variable, ACCESS_WRITE));
    if (count->kind == OPERAND_INTEGER && count->integer == 1) {
        empty_counted(l, place, releases);
        return;
    }
    operand *bytes_at = span_of(l, place, call->where);
    check(l, SERVICE_check_span, call->where, NULL,
          OPERANDS(bytes_at, wrapping(l, TOKEN_STAR, count, size_operand(l, place->type))));
    empty_each(l, place, count, releases);
}

/* A longjmp restores what was so as the routine's body began, and that is all. */
static bool has_open_scope(const lowering *l) {
    for (const deferral *each = l->deferred; each != l->entered; each = each->earlier) {
        if (each->steps != NULL) {
            return true;
        }
    }
    return l->routine->kind != ROUTINE_DECLARED;
}

static operand *lower_set_jump(lowering *l, const expression *call) {
    if (has_open_scope(l)) {
        report(l->job, call->where,
               "a longjmp could not come back into the 'declare', the 'with' or the expression "
               "around this setjmp; move the call out of it");
    }
    operand *buffer = address_of(l, lower_place(l, call->list, ACCESS_WRITE));
    operand *point = slot_operand(l, add_slot(l->job, l->routine, l->plan->jump_point_type));
    return ask(l, SERVICE_set_jump, NO_SITE, OPERANDS(address_of(l, point), buffer), call->type);
}

void enter_jump_points(lowering *l) {
    const routine_plan *planned = l->planned;
    FOR_EACH(each, planned->slots) {
        if (each->type == l->plan->jump_point_type) {
            operand *entry = address_of(l, slot_operand(l, each));
            serve(l, SERVICE_enter_jump_point, NO_SITE,
                  OPERANDS(entry, address_of(l, slot_operand(l, planned->landing))));
            defer(l, SERVICE_leave_jump_point, NO_SITE, OPERANDS(entry));
        }
    }
}

bool lower_memory_routine(lowering *l, const expression *call, operand **result) {
    const char *name = call->symbol->external;
    if (call->symbol->service == SERVICE_fill_bytes && fills_with_zeros(l, call)) {
        lower_zeroing(l, call);
    } else if (strcmp(name, "initialize") == 0 || strcmp(name, "finalize") == 0) {
        lower_emptying(l, call, *name == 'f');
    } else if (call->symbol->service == SERVICE_set_jump) {
        *result = lower_set_jump(l, call);
    } else {
        return false;
    }
    return true;
}

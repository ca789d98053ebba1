/* The start and the end of the extents that are no blocks of the heap. */
#include "pascal/lower/extent.h"

static bool never_ends(const slot *variable) {
    const routine *owner = variable->owner;
    return variable->symbol->role == ROLE_OWN ||
           (variable->block == NULL && (owner->parent == NULL || outlives_call(variable)));
}

static operand *new_tag(lowering *l, slot *variable) {
    operand *place = slot_place(l, variable);
    operand *address = address_of(l, place);
    bool is_lent =
        variable->symbol->role >= ROLE_VALUE && variable->is_reference && variable->source == NULL;
    /* A collector may take a lasting record at any time, and `@` is refused there. */
    if (is_lent || (never_ends(variable) && base_of(l, place) != NULL)) {
        return helper(l, SERVICE_tag_at, l->plan->tag_type, OPERANDS(address));
    }
    int site = add_site(l, variable->symbol->identifier.where, NULL);
    operand *bytes = size_operand(l, variable->type);
    if (never_ends(variable)) {
        return ask(l, SERVICE_lasting_variable, site, OPERANDS(address, bytes), l->plan->tag_type);
    }
    operand *entry = add_runtime_entry(l, l->plan->variable_type);
    defer(l, SERVICE_leave_variable, NO_SITE, OPERANDS(entry));
    return ask(l, SERVICE_enter_variable, site, OPERANDS(entry, address, bytes), l->plan->tag_type);
}

void enter_extent(lowering *l, slot *variable) {
    if (variable != NULL && variable->tag != NULL) {
        assign(l, slot_operand(l, variable->tag), new_tag(l, variable));
    }
}

static bool is_allocated_on_entry(const slot *variable) {
    bool is_local_array =
        variable->symbol->role == ROLE_DECLARED && variable->type->kind == TYPE_CONFORMANT;
    return variable->block == NULL && variable->symbol->role != ROLE_OWN && !is_local_array;
}

void enter_extents(lowering *l) {
    FOR_EACH(each, l->planned->slots) {
        if (each->tag != NULL && is_allocated_on_entry(each)) {
            enter_extent(l, each);
        }
    }
    FOR_EACH(owner, l->routine->parent == NULL ? l->program->routines : NULL) {
        FOR_EACH(each, plan_of(l->job, owner)->slots) {
            if (each->tag != NULL && each->symbol->role == ROLE_OWN) {
                enter_extent(l, each);
            }
        }
    }
}

hold *lend_object(lowering *l, operand *place, span where, hold *outer) {
    operand *origin = origin_of(place);
    if (!l->checks || !l->plan->is_collected || origin->kind != OPERAND_OBJECT) {
        return outer;
    }
    hold *made = add_hold(l, l->plan->loan_type, SERVICE_end_loan, outer);
    operand *bytes = is_items(origin) ? item_bytes(l, origin) : integer_operand(l, -1);
    serve(l, SERVICE_lend_object, add_site(l, where, NULL),
          OPERANDS(made->entry, origin->left, address_of(l, origin), bytes));
    return made;
}

/* What a variable's name stands for: its own storage, a thunk's answer, or its newest binding. */
#include "pascal/lower/turbo.h"

#include "pascal/runtime/control/name.h"

#include <stb/stb_ds.h>

operand *variable_place(lowering *l, const symbol *variable) {
    if (variable->external != NULL) {
        return target_place(l, variable->type,
                            global_address(l, variable->external, variable->type), NULL);
    }
    if (variable->overlays == NULL) {
        return slot_place(l, slot_of(l->job, variable));
    }
    return retyped_place(l, variable_place(l, variable->overlays), variable->type);
}

static void call_thunk(lowering *l, const symbol *called, operand *thunk, operand *room,
                       span where) {
    const symbol typed = {.type = thunk->type, .node = called->node};
    make_call(l, &typed, thunk, &room, where);
}

static void find_name(lowering *l, const symbol *variable, span where) {
    operand *thunk = ask(l, SERVICE_find_name, add_site(l, where, NULL),
                         OPERANDS(integer_operand(l, dynamic_number(variable) - 1),
                                  integer_operand(l, variable->type->number)),
                         l->plan->address_type);
    if (l->program->any_thunk == NULL || is_bound(variable) ||
        variable->type->kind == TYPE_CONFORMANT || variable->type->holds_file ||
        variable->type->holds_unique) {
        return;
    }
    operand *room = structured_temporary(l, variable->type);
    step *branch = add_step(l, IR_IF);
    branch->value = thunk;
    step **outer = begin_steps(l, &branch->body);
    call_thunk(l, l->program->any_thunk,
               target_place(l, thunk_type(l->job, variable->type), thunk, NULL), room, where);
    end_steps(l, outer);
}

/* On an explicit heap the object is noted only so that its end can be noticed. */
static operand *found_place(lowering *l, type *of, span where) {
    operand *address =
        as_address(define_temporary(l, l->plan->address_type,
                                    helper(l, SERVICE_found_address, of, NO_OPERANDS)),
                   of);
    if (!l->plan->is_collected && !l->checks) {
        return target_place(l, of, address, NULL);
    }
    operand *base = kept(l, helper(l, SERVICE_returned_pointer, l->program->nil_type, NO_OPERANDS));
    take_returned(l, base);
    operand *place = target_place(l, of, address, base);
    struct expression *source = NEW(&l->job->memory, struct expression);
    source->where = where;
    add_notes(l, place)->source = source;
    return place;
}

operand *named_place(lowering *l, const symbol *variable, span where, access purpose) {
    slot *is_set =
        variable->role == ROLE_RESULT ? plan_of(l->job, variable->owner)->result_is_set : NULL;
    if (is_set != NULL && purpose != ACCESS_READ) {
        assign(l, slot_operand(l, is_set), integer_operand(l, 1));
    }
    if (is_found_dynamically(l->job, variable, l->routine)) {
        find_name(l, variable, where);
    } else if (variable->role == ROLE_NAME) {
        call_thunk(l, variable, variable_place(l, variable),
                   structured_temporary(l, variable->type), where);
    } else {
        return variable_place(l, variable);
    }
    if (purpose == ACCESS_WRITE) {
        check(l, SERVICE_require_variable, where, NULL, NO_OPERANDS);
    }
    return found_place(l, variable->type, where);
}

/* A thunk reports where its argument is, after putting a mere value in the room that it is lent. */
void lower_thunk(lowering *l) {
    const expression *argument = l->routine->expression;
    operand *place = variable_place(l, l->routine->symbol->type->parameters);
    bool is_variable = is_variable_of(argument, place->type);
    if (l->job->options->stats) {
        serve(l, SERVICE_count_thunk, NO_SITE, NO_OPERANDS);
    }
    if (is_variable) {
        place = lower_place(l, argument, ACCESS_READ);
    } else {
        store(l, place, lower_stored(l, argument, place->type), argument->where);
    }
    operand *base = base_or_nil(l, place);
    bool is_told = is_variable && argument->kind == EXPRESSION_VARIABLE &&
                   is_found_dynamically(l->job, argument->symbol, l->routine);
    operand *answer = is_told
                          ? helper(l, SERVICE_found_variable, l->program->boolean_type, NO_OPERANDS)
                          : integer_operand(l, is_variable);
    serve(l, SERVICE_give_found, NO_SITE, OPERANDS(offset_of(l, place, base), answer));
    if (l->plan->is_collected || l->checks) {
        give_returned(l, base);
    }
}

static void gather_bound(const symbol ***named, const symbol *variable) {
    if (dynamic_number(variable) != 0) {
        arrput(*named, variable);
    }
}

static void gather_names(const symbol ***named, const symbol *first) {
    FOR_EACH(variable, first) {
        gather_bound(named, variable);
        for (const type *array = variable->type;
             variable->starts_section && array->kind == TYPE_CONFORMANT; array = array->element) {
            gather_bound(named, array->low_bound);
            gather_bound(named, array->high_bound);
        }
    }
}

static void bind_name(lowering *l, operand *room, size_t count, size_t index,
                      const symbol *variable) {
    slot *own = slot_of(l->job, variable);
    bool is_indirect = own != NULL && own->is_reference;
    operand *place = is_indirect ? slot_operand(l, own) : variable_place(l, variable);
    pas_binding_kind kind = variable->role == ROLE_NAME ? PAS_BINDS_THUNK
                            : is_indirect               ? PAS_BINDS_REFERENCE
                                                        : PAS_BINDS_VALUE;
    operand *base = !is_indirect        ? base_or_nil(l, place)
                    : own->base != NULL ? address_of(l, slot_operand(l, own->base))
                                        : nil_operand(l);
    serve(l, SERVICE_bind_name, NO_SITE,
          OPERANDS(room, integer_operand(l, (int64_t)count), integer_operand(l, (int64_t)index),
                   integer_operand(l, dynamic_number(variable) - 1),
                   integer_operand(l, variable->type->number), integer_operand(l, kind),
                   address_of(l, place), base));
}

/* Under deep access every activation has a scope, so that a search follows the control links. */
void bind_names(lowering *l, const symbol *parameters, const symbol *variables) {
    if (!l->job->options->dynamic_scope) {
        return;
    }
    const symbol **named = NULL;
    gather_names(&named, parameters);
    gather_names(&named, variables);
    size_t count = arrlenu(named);
    if (count > 0 || !l->job->options->uses_display) {
        type *words = words_type(l->job, pas_scope_bytes(count) / sizeof(void *));
        operand *room = address_of(l, slot_operand(l, add_slot(l->job, l->routine, words)));
        for (size_t i = 0; i < count; i++) {
            bind_name(l, room, count, i, named[i]);
        }
        serve(l, SERVICE_enter_names, NO_SITE, OPERANDS(room, integer_operand(l, (int64_t)count)));
        defer(l, SERVICE_leave_names, NO_SITE, NO_OPERANDS);
    }
    arrfree(named);
}

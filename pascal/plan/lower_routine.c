/* A routine's entry and exit: preparing its variables, and its clean-up list. */
#include "pascal/plan/lower.h"

#include <stb/stb_ds.h>

static void map_static(lowering *l, const symbol *variable) {
    step *mapping = serve(l, "map_static", add_site(l, variable->identifier.where, NULL),
                          OPERANDS(size_operand(l, variable->type)));
    assign(l, slot_operand(l, variable->slot),
           as_address(result_of(l, mapping, l->program->integer_type), variable->type));
}

/* A C compiler may assume anything about a value that was never set, even that its checks pass. So
 * whatever it could keep in registers starts at zero, which costs nothing where the program sets
 * it. The static area starts at zero by itself. */
static void prepare(lowering *l, slot *own) {
    operand *place = own->symbol != NULL ? variable_place(l, own->symbol) : slot_operand(l, own);
    if (own->home == HOME_STATIC) {
        if (own->is_reference) {
            map_static(l, own->symbol);
        }
    } else if (is_simple(own->type)) {
        assign(l, place, integer_operand(l, 0));
    } else if (size_of(l->job, own->type) <= CLEARED_WHOLE_BYTES) {
        serve(l, "clear", NO_SITE, OPERANDS(address_of(l, place), size_operand(l, own->type)));
    } else {
        initialise(l, place);
        return;
    }
    mark_defined(l, place, false);
}

static void prepare_variables(lowering *l) {
    const routine *own = l->routine;
    FOR_EACH(each, own->plan->slots) {
        if (each->is_parameter && !each->is_reference) {
            mark_defined(l, slot_operand(l, each), true);
        }
    }
    if (own->result != NULL) {
        prepare(l, own->result->slot);
        prepare(l, own->plan->result_is_set);
    }
    FOR_EACH(variable, own->variables) {
        prepare(l, variable->slot);
    }
}

/* Puts each variable that holds files on the clean-up list; returns the entries, oldest first. */
static operand **enter_scope(lowering *l) {
    operand **entries = NULL;
    FOR_EACH(variable, l->routine->variables) {
        if (variable->type->holds_file && l->routine->parent != NULL) {
            slot *entry = add_slot(l->job, l->routine, l->job->plan->cleanup_type);
            operand *address = address_of(l, slot_operand(l, entry));
            arrput(entries, address);
            serve(l, "enter_scope", NO_SITE,
                  OPERANDS(address, action_operand(l, "Drop", variable->type),
                           address_of(l, variable_place(l, variable))));
        }
    }
    return entries;
}

void lower_routine(unit *job, const routine *lowered) {
    routine_plan *planned = lowered->plan;
    lowering l = {.job = job,
                  .program = job->program,
                  .routine = lowered,
                  .checks = job->options->checks,
                  .strict = job->options->checks && job->options->strict,
                  .next_step = &planned->steps,
                  .position = lowered->body->where.start};
    prepare_variables(&l);
    if (lowered->parent == NULL) {
        bind_program_files(&l);
    }
    operand **entries = enter_scope(&l);
    if (planned->landing != NULL) {
        add_step(&l, STEP_LANDING)->target = slot_operand(&l, planned->landing);
    }
    lower_statement(&l, lowered->body);

    l.position = lowered->end.start;
    if (lowered->result != NULL) {
        check(&l, "check_result", lowered->end, NULL,
              OPERANDS(slot_operand(&l, planned->result_is_set)));
    }
    while (arrlen(entries) > 0) {
        operand *entry = arrpop(entries);
        serve(&l, "leave_scope", NO_SITE, OPERANDS(entry));
    }
    arrfree(entries);
    arrfree(l.spares);
}

/* The lives of variables, in a routine or a `declare` block: their first values, and what must be
 * done when they end. plan/blocks.c says where a block's variables lie. */
#include "pascal/lower/extent.h"
#include "pascal/lower/instrument.h"

/* Its inner routines may use it for as long as its record lasts. */
static bool lasts(const slot *own) {
    return outlives_call(own) && own->block == NULL;
}

/* A C compiler may assume anything about a value that was never set, even that its checks pass. So
 * whatever it could keep in registers starts at zero, which costs nothing where the program sets
 * it. In a sequential record, though, a variable keeps its value from the last call. */
void prepare_variable(lowering *l, slot *own) {
    operand *place = slot_operand(l, own);
    bool keeps_value = own->home == HOME_RECORD && l->job->options->frames == FRAMES_SEQUENTIAL;
    if (keeps_value || size_of(l->job, own->type) > CLEARED_WHOLE_BYTES) {
        initialise(l, place);
    } else if (own->type->is_short_string) {
        serve(l, SERVICE_clear, NO_SITE, OPERANDS(address_of(l, place), integer_operand(l, 1)));
    } else if (is_simple(own->type) && own->type->real_format != REAL_SIX_BYTES) {
        assign(l, place, own->type->kind == TYPE_POINTER ? nil_operand(l) : integer_operand(l, 0));
    } else {
        serve(l, SERVICE_clear, NO_SITE,
              OPERANDS(address_of(l, place), size_operand(l, own->type)));
    }
}

operand *add_runtime_entry(lowering *l, type *kind) {
    return address_of(l, slot_operand(l, add_slot(l->job, l->routine, kind)));
}

int end_site(lowering *l) {
    return add_site(l, l->routine->end, NULL);
}

/* If its task is found dead, a file in a collected record is closed by that record's own hook. */
void enter_drop(lowering *l, slot *own) {
    operand *place = slot_place(l, own);
    if (!own->type->holds_file && !own->type->holds_unique && !l->plan->has_nonlocal_goto) {
        step **outer = begin_deferred(l);
        apply_action(l, GENERATED_DROP, place);
        end_steps(l, outer);
        return;
    }
    operand *entry = add_runtime_entry(l, l->plan->cleanup_type);
    bool can_be_abandoned =
        l->plan->is_collected && own->type->holds_file && base_of(l, place) == NULL;
    serve(
        l, SERVICE_enter_scope, NO_SITE,
        OPERANDS(entry, type_operand(l, GENERATED_DROP, own->type),
                 can_be_abandoned ? type_operand(l, GENERATED_ABANDON, own->type) : nil_operand(l),
                 address_of(l, place)));
    defer(l, SERVICE_leave_scope, end_site(l), OPERANDS(entry));
}

/* Defers what the end of its scope must do: forget its pointers, and drop what it owns. */
static void enter_variable(lowering *l, const symbol *variable) {
    slot *own = slot_of(l->job, variable);
    if (own->type->kind == TYPE_CONFORMANT) {
        enter_array(l, variable);
        return;
    }
    /* The program's own files are flushed as it ends, where a failure can be reported. */
    bool ends_with_program = own->home == HOME_STATIC && own->block == NULL;
    if (holds_pointer(own) && !lasts(own) &&
        (own->block != NULL || own->owner_plan->record_home == RECORD_LASTING)) {
        step **outer = begin_deferred(l);
        empty_place(l, slot_operand(l, own));
        end_steps(l, outer);
    }
    bool is_noticed = own->type->holds_unique ||
                      (own->type->holds_counted && l->plan->is_watched && !own->type->holds_file);
    if (!lasts(own) && (ends_with_program ? is_noticed : needs_drop(own->type))) {
        enter_drop(l, own);
    }
}

void enter_variables(lowering *l, const symbol *variables) {
    FOR_EACH(variable, variables) {
        if (slot_of(l->job, variable) != NULL && variable->role != ROLE_OWN) {
            enter_variable(l, variable);
            if (slot_of(l->job, variable)->block != NULL ||
                variable->type->kind == TYPE_CONFORMANT) {
                enter_extent(l, slot_of(l->job, variable));
            }
            if (l->strict) {
                mark_defined(l, variable_place(l, variable), false);
            }
        }
        if (variable->first_value != NULL && variable->role != ROLE_OWN) {
            give_first_value(l, variable);
        }
    }
}

/* Sibling blocks use the same bytes as different types, so the C compiler may move no access across
 * either end of one. */
static void lower_merged_block(lowering *l, statement *node) {
    serve(l, SERVICE_retype, NO_SITE, NO_OPERANDS);
    defer(l, SERVICE_retype, NO_SITE, NO_OPERANDS);
    FOR_EACH(variable, node->variables) {
        if (slot_of(l->job, variable) != NULL && variable->type->kind != TYPE_CONFORMANT) {
            slot_of(l->job, variable)->is_reference
                ? initialise(l, variable_place(l, variable))
                : prepare_variable(l, slot_of(l->job, variable));
        }
    }
    instrument_block(l, node);
    enter_variables(l, node->variables);
    bind_names(l, NULL, node->variables);
    lower_scope(l, node, NULL);
}

/* The block is a routine. It returns 0, or one more than the number of the label that a goto left
 * it for. */
static void lower_separate_block(lowering *l, const statement *node) {
    const routine *block = node->separate;
    operand *exit = make_call(l, block->symbol, NULL, NULL, node->where);
    FOR_EACH(jump, block->gotos) {
        if (jump->destination->host->depth < block->depth) {
            operand *number = integer_operand(l, (int64_t)jump->destination->number + 1);
            step *branch = add_step(l, IR_IF);
            branch->value = compare(l, TOKEN_EQUAL, exit, number);
            step **outer = begin_steps(l, &branch->body);
            lower_goto(l, jump->destination, node->where);
            end_steps(l, outer);
        }
    }
}

void lower_declare(lowering *l, statement *node) {
    if (node->separate != NULL) {
        lower_separate_block(l, node);
    } else {
        lower_merged_block(l, node);
    }
}

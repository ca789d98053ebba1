/* The lives of variables, in a routine or a `declare` block: their first values, the room of
 * variable-length arrays, and what must be done when they end. */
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

static operand *add_entry(lowering *l, type *kind) {
    return address_of(l, slot_operand(l, add_slot(l->job, l->routine, kind)));
}

static int end_site(lowering *l) {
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
    operand *entry = add_entry(l, l->plan->cleanup_type);
    bool can_be_abandoned =
        l->plan->is_collected && own->type->holds_file && base_of(l, place) == NULL;
    serve(
        l, SERVICE_enter_scope, NO_SITE,
        OPERANDS(entry, type_operand(l, GENERATED_DROP, own->type),
                 can_be_abandoned ? type_operand(l, GENERATED_ABANDON, own->type) : nil_operand(l),
                 address_of(l, place)));
    defer(l, SERVICE_leave_scope, end_site(l), OPERANDS(entry));
}

static operand *array_bytes(lowering *l, type *of, span where) {
    if (of->kind != TYPE_CONFORMANT) {
        return size_operand(l, of);
    }
    operand *element = array_bytes(l, of->element, where);
    return ask(l, SERVICE_array_bytes, add_site(l, where, of->index),
               OPERANDS(low_bound(l, of), high_bound(l, of), element), l->program->integer_type);
}

static void make_lasting_array(lowering *l, slot *own, operand *bytes, int site) {
    type *element = fixed_element(own->type);
    if (!l->plan->is_collected) {
        assign(l, slot_operand(l, own),
               ask(l, SERVICE_lasting_array, site, OPERANDS(bytes), l->plan->address_type));
        return;
    }
    step *allocation =
        serve(l, SERVICE_collected_array, site, OPERANDS(object_type(l, element), bytes));
    write_place(l, slot_operand(l, own->base), result_of(l, allocation, l->program->nil_type));
    give_returned(l, nil_operand(l));
    assign(l, slot_operand(l, own), helper(l, SERVICE_array_offset, own->type, NO_OPERANDS));
}

static void protect_array(lowering *l, operand *address, type *element, operand *bytes) {
    if (element->holds_pointer && l->planned->has_roots) {
        operand *frame = add_entry(l, l->plan->roots_type);
        serve(l, SERVICE_push_values, NO_SITE,
              OPERANDS(frame, address, type_operand(l, GENERATED_LAYOUT, element), bytes));
        defer(l, SERVICE_pop_roots, NO_SITE, OPERANDS(frame));
    }
    if (needs_drop(element)) {
        operand *entry = add_entry(l, l->plan->array_cleanup_type);
        serve(l, SERVICE_enter_array_scope, NO_SITE,
              OPERANDS(entry, type_operand(l, GENERATED_DROP, element), address, bytes,
                       size_operand(l, element)));
        defer(l, SERVICE_leave_scope, end_site(l), OPERANDS(entry));
    }
}

void make_array(lowering *l, const symbol *array) {
    slot *own = slot_of(l->job, array);
    type *element = fixed_element(own->type);
    operand *bytes = array_bytes(l, own->type, array->identifier.where);
    int site = add_site(l, array->identifier.where, NULL);
    bool is_lasting = outlives_call(own);
    operand *address = NULL;
    if (is_lasting) {
        make_lasting_array(l, own, bytes, site);
    } else {
        address = ask(l, SERVICE_array_on_stack, site, OPERANDS(bytes), l->plan->address_type);
        assign(l, slot_operand(l, own), address);
        defer(l, SERVICE_release_array, NO_SITE, OPERANDS(address));
    }
    if (element->holds_pointer || element->holds_file) {
        serve(l, SERVICE_clear, NO_SITE, OPERANDS(address_of(l, slot_place(l, own)), bytes));
    }
    if (!is_lasting) {
        protect_array(l, address, element, bytes);
    }
    if (l->job->options->stats) {
        serve(l, SERVICE_count_depth, site, NO_OPERANDS);
    }
}

static void set_bound(lowering *l, const symbol *bound) {
    const deferral *mark = l->deferred;
    l->position = bound->constant->where.start;
    operand *value = lower_value(l, bound->constant);
    assign(l, variable_place(l, bound), value);
    end_deferred(l, mark);
}

static void enter_variable(lowering *l, const symbol *variable) {
    slot *own = slot_of(l->job, variable);
    if (own->type->kind == TYPE_CONFORMANT) {
        for (const type *each = own->type;
             variable->starts_section && each->kind == TYPE_CONFORMANT; each = each->element) {
            set_bound(l, each->low_bound);
            set_bound(l, each->high_bound);
        }
        make_array(l, variable);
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

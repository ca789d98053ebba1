/* Dynamic scope, as in early Lisp: a non-local name means the newest live variable of that name,
 * wherever it was declared.
 *
 * On entry, a routine or block binds each of its names that some routine uses non-locally, and on
 * exit it unbinds them. Each such use then looks the name up, in one of two ways:
 *
 *     deep access      searches the activations from the newest, along the control links
 *     shallow access   reads the name's entry in a central table; binding saves the old entry
 *
 * Both take the same steps here, and lib/frame does the one or the other. Names are numbers by now.
 * Each binding carries its type's number too, since only the running program can check that. */
#include "pascal/lower/lowering.h"

#include "pascal/runtime/control/name.h"

#include <stb/stb_ds.h>

static void gather_bound(const symbol ***named, const symbol *variable) {
    if (dynamic_number(variable) != 0) {
        arrput(*named, variable);
    }
}

/* The variables that are ever looked for, with the bounds of those that are conformant arrays. */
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

/* Fills in one binding. That of a reference names the reference's own slot, so that it stays right
 * when a collector moves the target. */
static void bind_name(lowering *l, operand *storage, size_t count, size_t index,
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
          OPERANDS(storage, integer_operand(l, (int64_t)count), integer_operand(l, (int64_t)index),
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
        operand *storage = address_of(l, slot_operand(l, add_slot(l->job, l->routine, words)));
        for (size_t i = 0; i < count; i++) {
            bind_name(l, storage, count, i, named[i]);
        }
        serve(l, SERVICE_enter_names, NO_SITE,
              OPERANDS(storage, integer_operand(l, (int64_t)count)));
        defer(l, SERVICE_leave_names, NO_SITE, NO_OPERANDS);
    }
    arrfree(named);
}

/* Leaves the variable's address in pas_found. If the newest binding is a name parameter, the search
 * gives its thunk instead, which is then called. */
void find_name(lowering *l, const symbol *variable, span where) {
    operand *thunk = ask(l, SERVICE_find_name, add_site(l, where, NULL),
                         OPERANDS(integer_operand(l, dynamic_number(variable) - 1),
                                  integer_operand(l, variable->type->number)),
                         l->plan->address_type);
    if (l->program->any_thunk == NULL || is_bound(variable) ||
        variable->type->kind == TYPE_CONFORMANT || variable->type->holds_file ||
        variable->type->holds_unique) {
        return;
    }
    operand *storage = structured_temporary(l, variable->type);
    step *branch = add_step(l, IR_IF);
    branch->value = thunk;
    step **outer = begin_steps(l, &branch->body);
    call_thunk(l, l->program->any_thunk,
               target_place(l, thunk_type(l->job, variable->type), thunk, NULL), storage, where);
    end_steps(l, outer);
}

/* Temporaries that outlast a step, and deferred steps.
 *
 * Deferred steps form a stack, as clean-ups do in Go or Zig, but only while compiling. A statement
 * notes the top of it as a `mark`, and at its end emits and pops all above that. A goto emits the
 * same steps and pops nothing, since the code after it is still inside the statement.
 *
 * A temporary is free again at the end of its statement, and the next one of its type reuses it. */
#include "pascal/lower/turbo.h"

step **begin_deferred(lowering *l) {
    deferral *made = NEW(&l->job->memory, deferral);
    made->earlier = l->deferred;
    l->deferred = made;
    return begin_steps(l, &made->steps);
}

void defer(lowering *l, ir_service service, int site, operands arguments) {
    step **outer = begin_deferred(l);
    serve(l, service, site, arguments);
    end_steps(l, outer);
}

void run_deferred(lowering *l, const deferral *mark) {
    for (const deferral *each = l->deferred; each != mark; each = each->earlier) {
        FOR_EACH(original, each->steps) {
            step *copy = add_step(l, original->kind);
            *copy = *original;
            copy->next = NULL;
            copy->position = l->position;
        }
    }
}

void end_deferred(lowering *l, const deferral *mark) {
    run_deferred(l, mark);
    for (; l->deferred != mark; l->deferred = l->deferred->earlier) {
        if (l->deferred->spare != NULL) {
            l->deferred->spare->is_taken = false;
        }
    }
}

operand *settle(lowering *l, operand *value, const deferral *mark) {
    for (const deferral *each = l->deferred; each != mark; each = each->earlier) {
        if (each->steps != NULL) {
            value = stable(l, value);
        }
    }
    end_deferred(l, mark);
    return value;
}

void empty_place(lowering *l, operand *place) {
    type *of = place->type;
    if (of->kind == TYPE_POINTER && (l->planned->has_roots || needs_drop(of))) {
        write_place(l, place, nil_operand(l));
    } else if (of->holds_pointer && l->planned->has_roots) {
        serve(l, SERVICE_clear_pointers, NO_SITE,
              OPERANDS(base_or_nil(l, place), address_of(l, place),
                       type_operand(l, GENERATED_LAYOUT, of)));
    }
}

static spare *find_spare(lowering *l, type *of) {
    FOR_EACH(each, l->spares) {
        if (!each->is_taken && each->slot->type == of) {
            return each;
        }
    }
    spare *made = NEW(&l->job->memory, spare);
    *made = (spare){l->spares, add_temporary(l->job, l->routine, of), false};
    l->spares = made;
    return made;
}

operand *structured_temporary(lowering *l, type *of) {
    spare *taken = find_spare(l, of);
    taken->is_taken = true;
    operand *place = slot_operand(l, taken->slot);
    step **outer = begin_deferred(l);
    l->deferred->spare = taken;
    if (of->holds_unique) {
        serve(l, SERVICE_drop, add_site(l, (span){l->position, l->position}, NULL),
              OPERANDS(type_operand(l, GENERATED_DROP, of), address_of(l, place)));
    } else if (of->holds_counted) {
        apply_action(l, GENERATED_DROP, place);
    }
    of->holds_counted ? forget(l, place) : empty_place(l, place);
    end_steps(l, outer);
    return place;
}

operand *kept(lowering *l, operand *value) {
    bool is_root = value->kind == OPERAND_SLOT && value->slot->home != HOME_NATIVE;
    if (value->type->kind != TYPE_POINTER || !l->planned->has_roots ||
        value->kind == OPERAND_INTEGER || (is_root && value->is_stable)) {
        return stable(l, value);
    }
    operand *root = structured_temporary(l, l->program->nil_type);
    write_place(l, root, value);
    root = slot_operand(l, root->slot);
    root->is_stable = true;
    return root;
}

static operand *returned_place(lowering *l) {
    return target_place(l, l->program->nil_type,
                        global_address(l, "returned", l->program->nil_type), NULL);
}

void give_returned(lowering *l, operand *value) {
    write_place(l, returned_place(l), value);
}

operand *take_returned(lowering *l, operand *value) {
    if (!l->plan->is_collected) {
        return value;
    }
    value = l->plan->is_counted ? kept(l, value) : value;
    give_returned(l, nil_operand(l));
    return value;
}

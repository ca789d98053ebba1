/* `new` and `dispose`, and holds.
 *
 * A var parameter or a `with` is a reference into an object, which no check sees again. So where
 * the object could be disposed meanwhile, a hold counts it as in use, and `dispose` faults. */
#include "pascal/lower/extent.h"

#include <string.h>

operand *object_type(lowering *l, type *of) {
    plan_object(l->job, of);
    return type_operand(l, GENERATED_TYPE, of);
}

/* Every pointer starts as nil and every file as unopened. */
void initialise(lowering *l, operand *place) {
    type *of = place->type;
    if (shape_of(l->job, of)->has_initialise) {
        serve(l, SERVICE_apply, NO_SITE,
              OPERANDS(type_operand(l, GENERATED_INITIALISE, of), address_of(l, place)));
    } else if (of->holds_pointer || of->holds_file) {
        serve(l, SERVICE_clear, NO_SITE, OPERANDS(address_of(l, place), size_operand(l, of)));
    }
}

operand *strengthened(lowering *l, operand *place) {
    if (place->type->pointer != POINTER_WEAK) {
        return place;
    }
    return helper(l, SERVICE_strengthen, l->program->nil_type, OPERANDS(place));
}

/* ISO 7185 leaves the tag fields undefined, but Free Pascal sets them. */
static void set_tags(lowering *l, operand *object, const expression *tags) {
    const variant_part *part = object->type->fields.part;
    for (; tags != NULL && part != NULL; tags = tags->next) {
        if (part->tag != NULL) {
            write_place(l, field_place(l, object, part->tag), integer_operand(l, tags->integer));
        }
        const variant *chosen = variant_for(part, tags->integer);
        part = chosen != NULL ? chosen->fields.part : NULL;
    }
}

/* Under a collector the object is also in pas_returned. */
static operand *make_object(lowering *l, type *made, const expression *tags, span where) {
    step *allocation =
        serve(l, SERVICE_new, add_site(l, where, NULL), OPERANDS(object_type(l, made)));
    operand *pointer = result_of(l, allocation, l->program->nil_type);
    operand *object = new_operand(l, OPERAND_OBJECT, made, pointer, NULL);
    if (!l->plan->is_collected) {
        initialise(l, object);
    }
    mark_defined(l, object, false);
    fix_variants(l, object, tags);
    if (!l->job->options->strict) {
        set_tags(l, object, tags);
    }
    return pointer;
}

operand *lower_new_value(lowering *l, const expression *node) {
    return take_returned(l, kept(l, make_object(l, node->type->element, NULL, node->where)));
}

operand *local_object(lowering *l, const expression *pointer) {
    const slot *own =
        pointer->kind == EXPRESSION_VARIABLE ? slot_of(l->job, pointer->symbol) : NULL;
    return own != NULL && own->object != NULL ? slot_operand(l, own->object) : NULL;
}

void lower_new(lowering *l, const expression *node) {
    const expression *variable = node->list;
    operand *local = local_object(l, variable);
    if (local != NULL) {
        serve(l, SERVICE_clear, NO_SITE,
              OPERANDS(address_of(l, local), size_operand(l, local->type)));
        set_tags(l, local, variable->next);
        return;
    }
    operand *pointer = make_object(l, variable->type->element, variable->next, node->where);
    /* A call, or the search for a name, takes the root that the new object is in. */
    bool needs_root = variable->has_call || l->job->options->dynamic_scope;
    if (needs_root) {
        pointer = take_returned(l, kept(l, pointer));
    }
    store(l, lower_place(l, variable, ACCESS_WRITE), pointer, variable->where);
    if (!needs_root && l->plan->is_collected) {
        give_returned(l, nil_operand(l));
    }
}

/* Not `load`: under --strict a dangling pointer here is a double dispose, and is reported so. */
static operand *lower_disposed(lowering *l, const expression *node) {
    bool was_strict = l->strict;
    l->strict &= node->kind != EXPRESSION_VARIABLE;
    operand *pointer = lower_value(l, node);
    l->strict = was_strict;
    return l->plan->is_counted ? kept(l, pointer) : stable(l, pointer);
}

static void end_object(lowering *l, const expression *node, operand *pointer) {
    const expression *variable = node->list;
    type *ended = variable->type->element;
    if (!l->plan->has_extents || variable->type->holds_unique) {
        check(l, SERVICE_check_disposable, variable->where, NULL, OPERANDS(pointer));
    }
    require_fixed_variants(l, new_operand(l, OPERAND_OBJECT, ended, pointer, NULL), variable->next,
                           node->where);
    if (!variable->type->holds_unique) {
        serve(l, SERVICE_dispose, add_site(l, node->where, NULL),
              OPERANDS(pointer, object_type(l, ended)));
    }
}

/* A unique pointer is moved to a temporary, which releases the object as the statement ends.
 * Turbo Pascal disposes of nil by doing nothing. */
void lower_dispose(lowering *l, const expression *node) {
    const expression *variable = node->list;
    operand *local = local_object(l, variable);
    if (local != NULL) {
        if (needs_drop(local->type)) {
            apply_action(l, GENERATED_DROP, local);
        }
        return;
    }
    bool is_owner = variable->type->holds_unique;
    operand *pointer = is_owner ? lower_moved(l, variable) : lower_disposed(l, variable);
    if ((!is_turbo(l->job) && !l->plan->has_extents) || is_owner) {
        end_object(l, node, pointer);
        return;
    }
    if (!is_turbo(l->job)) {
        check(l, SERVICE_check_not_nil, variable->where, NULL, OPERANDS(pointer));
    }
    if (l->plan->has_extents && l->plan->is_collected) {
        serve(l, SERVICE_dispose_any, add_site(l, variable->where, NULL), OPERANDS(pointer));
        return;
    }
    if (l->plan->has_extents) {
        pointer = ask(l, SERVICE_disposable_block, add_site(l, variable->where, NULL),
                      OPERANDS(pointer), l->program->nil_type);
    }
    step *branch = add_step(l, IR_IF);
    branch->value = pointer;
    step **outer = begin_steps(l, &branch->body);
    end_object(l, node, pointer);
    end_steps(l, outer);
}

const type *holding_type(operand *place) {
    const operand *root = origin_of(place);
    return root->notes->source != NULL && root->kind != OPERAND_OBJECT ? NULL : root->type;
}

hold *add_hold(lowering *l, type *entry, ir_service ending, hold *outer) {
    hold *made = NEW(&l->job->memory, hold);
    *made =
        (hold){outer, address_of(l, slot_operand(l, add_slot(l->job, l->routine, entry))), ending};
    return made;
}

/* Returns `outer` where the place needs no hold. */
hold *hold_place(lowering *l, operand *place, bool may_be_disposed, hold *outer) {
    operand *root = origin_of(place);
    hold *made = outer;
    if (l->strict && root->notes->file != NULL) {
        made = add_hold(l, l->plan->cleanup_type, SERVICE_leave_scope, outer);
        serve(l, SERVICE_hold_file, NO_SITE, OPERANDS(made->entry, root->notes->file));
    } else if (l->checks && root->notes->source != NULL && may_be_disposed) {
        operand *holder = address_of(l, kept(l, base_of(l, root)));
        made = add_hold(l, l->plan->cleanup_type, SERVICE_let_go, outer);
        serve(l, SERVICE_hold, NO_SITE, OPERANDS(made->entry, holder));
    }
    return hold_variants(l, place, made);
}

void let_go(lowering *l, const hold *held) {
    for (; held != NULL; held = held->outer) {
        bool can_fault = held->ending != SERVICE_let_go;
        int site = can_fault ? add_site(l, (span){l->position, l->position}, NULL) : NO_SITE;
        serve(l, held->ending, site, OPERANDS(held->entry));
    }
}

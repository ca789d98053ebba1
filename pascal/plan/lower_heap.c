/* new and dispose, weak and unique pointers, and keeping an object in use while a reference points
 * into it. */
#include "pascal/plan/lower_turbo.h"

operand *object_type(lowering *l, type *of) {
    plan_object(l->job, of);
    return type_operand(l, "&Type", of);
}

/* Every pointer starts as nil and every file as unopened. */
void initialise(lowering *l, operand *place) {
    type *of = place->type;
    if (shape_of(l->job, of)->has_initialise) {
        serve(l, "apply", NO_SITE,
              OPERANDS(type_operand(l, "Initialise", of), address_of(l, place)));
    } else if (of->holds_pointer || of->holds_file) {
        serve(l, "clear", NO_SITE, OPERANDS(address_of(l, place), size_operand(l, of)));
    }
}

operand *strengthened(lowering *l, operand *place) {
    if (place->type->pointer != POINTER_WEAK) {
        return place;
    }
    return helper(l, "strengthen", l->program->nil_type, OPERANDS(place));
}

operand *lower_moved(lowering *l, const expression *node) {
    node = unwrap(node);
    if (node->kind == EXPRESSION_NIL || node->kind == EXPRESSION_CALL) {
        return lower_value(l, node);
    }
    operand *source = stable_place(l, lower_place(l, node, ACCESS_WRITE));
    operand *owner = structured_temporary(l, source->type);
    write_place(l, owner, source);
    write_place(l, source, nil_operand(l));
    return owner;
}

operand *disown(lowering *l, operand *value) {
    if (!value->type->holds_unique) {
        return value;
    }
    operand *taken = kept(l, value);
    write_place(l, value, nil_operand(l));
    return taken;
}

void lower_new(lowering *l, const expression *node) {
    const expression *variable = node->list;
    type *made = variable->type->element;
    step *allocation =
        serve(l, "new", add_site(l, node->where, NULL), OPERANDS(object_type(l, made)));
    allocation->may_collect = l->plan->is_collected;
    operand *pointer = result_of(l, allocation, l->program->nil_type);
    operand *object = new_operand(l, OPERAND_OBJECT, made, pointer, NULL);
    if (!l->plan->is_collected) {
        initialise(l, object);
    }
    mark_defined(l, object, false);
    fix_variants(l, object, variable->next);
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
    check(l, "check_disposable", variable->where, NULL, OPERANDS(pointer));
    require_fixed_variants(l, new_operand(l, OPERAND_OBJECT, ended, pointer, NULL), variable->next,
                           node->where);
    if (!variable->type->holds_unique) {
        serve(l, "dispose", add_site(l, node->where, NULL),
              OPERANDS(pointer, object_type(l, ended)));
    }
}

/* A unique pointer is moved to a temporary, which releases the object as the statement ends.
 * Turbo Pascal disposes of nil by doing nothing. */
void lower_dispose(lowering *l, const expression *node) {
    const expression *variable = node->list;
    bool is_owner = variable->type->holds_unique;
    operand *pointer = is_owner ? lower_moved(l, variable) : lower_disposed(l, variable);
    if (!is_turbo(l->job) || is_owner) {
        end_object(l, node, pointer);
        return;
    }
    if ((l->program->untyped & UNTYPED_POINTERS) != 0) {
        pointer = ask(l, "disposed_object", add_site(l, variable->where, NULL), OPERANDS(pointer),
                      l->program->nil_type);
    }
    step *branch = add_step(l, STEP_IF);
    branch->value = pointer;
    step **outer = begin_steps(l, &branch->body);
    end_object(l, node, pointer);
    end_steps(l, outer);
}

const type *holding_type(operand *place) {
    const operand *root = place_root(place);
    return root->source != NULL && root->kind != OPERAND_OBJECT ? NULL : root->type;
}

/* Returns `outer` where the place needs no hold. */
hold *hold_place(lowering *l, operand *place, bool may_be_disposed, hold *outer) {
    operand *root = place_root(place);
    bool has_header = (l->program->untyped & UNTYPED_POINTERS) == 0;
    bool holds_object = l->checks && root->source != NULL && may_be_disposed && has_header;
    bool holds_file = l->strict && root->file != NULL;
    if (!holds_object && !holds_file) {
        return outer;
    }
    operand *held = holds_file ? root->file : address_of(l, kept(l, base_of(l, root)));
    slot *entry = add_slot(l->job, l->routine, l->plan->cleanup_type);
    hold *made = NEW(&l->job->memory, hold);
    *made = (hold){outer, address_of(l, slot_operand(l, entry)), holds_file};
    serve(l, holds_file ? "hold_file" : "hold", NO_SITE, OPERANDS(made->entry, held));
    return made;
}

void let_go(lowering *l, const hold *held) {
    int site = held->is_file ? add_site(l, (span){l->position, l->position}, NULL) : NO_SITE;
    serve(l, held->is_file ? "leave_scope" : "let_go", site, OPERANDS(held->entry));
}

/* new and dispose, and keeping an object in use while a reference points into it. */
#include "pascal/plan/lower.h"

operand *action_operand(lowering *l, const char *action, type *of) {
    operand *made = new_operand(l, OPERAND_ACTION, of, NULL, NULL);
    made->text = action;
    return made;
}

/* Every pointer starts as nil and every file as unopened. */
void initialise(lowering *l, operand *place) {
    type *of = place->type;
    if (shape_of(l->job, of)->has_initialise) {
        serve(l, "apply", NO_SITE,
              OPERANDS(action_operand(l, "Initialise", of), address_of(l, place)));
    } else if (of->holds_pointer || of->holds_file) {
        serve(l, "clear", NO_SITE, OPERANDS(address_of(l, place), size_operand(l, of)));
    }
    mark_defined(l, place, false);
}

static operand *is_watched(lowering *l) {
    const pascal_options *options = l->job->options;
    return integer_operand(l, options->stats || options->leaks || options->trace ||
                                  options->heap != NULL);
}

void lower_new(lowering *l, const expression *node) {
    const expression *variable = node->list;
    type *made = variable->type->element;
    step *allocation = serve(l, "new", add_site(l, node->where, NULL),
                             OPERANDS(size_operand(l, made), is_watched(l)));
    allocation->may_collect = true;
    operand *pointer = result_of(l, allocation, variable->type);
    operand *object = new_operand(l, OPERAND_OBJECT, made, pointer, NULL);
    initialise(l, object);
    fix_variants(l, object, variable->next);
    store(l, lower_place(l, variable, ACCESS_WRITE), pointer, variable->where);
}

/* Not `load`: under --strict a dangling pointer here is a double dispose, and is reported so. */
static operand *lower_disposed(lowering *l, const expression *node) {
    bool was_strict = l->strict;
    l->strict &= node->kind != EXPRESSION_VARIABLE;
    operand *pointer = stable(l, lower_value(l, node));
    l->strict = was_strict;
    return pointer;
}

void lower_dispose(lowering *l, const expression *node) {
    const expression *variable = node->list;
    type *ended = variable->type->element;
    operand *pointer = lower_disposed(l, variable);
    operand *object = new_operand(l, OPERAND_OBJECT, ended, pointer, NULL);
    check(l, "check_disposable", variable->where, NULL, OPERANDS(pointer));
    require_fixed_variants(l, object, variable->next, node->where);
    if (ended->holds_file) {
        serve(l, "apply", NO_SITE,
              OPERANDS(action_operand(l, "Drop", ended), address_of(l, object)));
    }
    serve(l, "dispose", add_site(l, node->where, NULL),
          OPERANDS(pointer, size_operand(l, ended), is_watched(l)));
}

/* Returns `outer` where the place needs no hold. */
hold *hold_place(lowering *l, operand *place, bool may_be_disposed, hold *outer) {
    operand *root = place_root(place);
    bool holds_object = l->checks && root->kind == OPERAND_OBJECT && may_be_disposed;
    bool holds_file = l->strict && root->file != NULL;
    if (!holds_object && !holds_file) {
        return outer;
    }
    slot *entry = add_slot(l->job, l->routine, l->job->plan->cleanup_type);
    hold *made = NEW(&l->job->memory, hold);
    *made = (hold){outer, address_of(l, slot_operand(l, entry)), holds_file};
    serve(l, holds_file ? "hold_file" : "hold", NO_SITE,
          OPERANDS(made->entry, holds_file ? root->file : root->left));
    return made;
}

void let_go(lowering *l, const hold *held) {
    serve(l, held->is_file ? "leave_scope" : "let_go", NO_SITE, OPERANDS(held->entry));
}

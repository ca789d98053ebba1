/* Counting the references to long strings and dynamic arrays, and reaching their elements. */
#include "pascal/lower/turbo.h"

bool is_items(const operand *place) {
    return place->kind == OPERAND_OBJECT && place->type->counted != NULL;
}

operand *items_place(lowering *l, operand *counted, type *of) {
    return new_operand(l, OPERAND_OBJECT, of->items, counted, NULL);
}

operand *counted_length(lowering *l, operand *counted) {
    operand *length = helper(l, SERVICE_length, l->program->integer_type, OPERANDS(counted));
    return with_range(l, length, (range){0, (int64_t)1 << 48});
}

operand *item_bytes(lowering *l, operand *items) {
    operand *count = counted_length(l, items->left);
    if (items->type->counted->pointer == POINTER_STRING) {
        count =
            compute(l, TOKEN_PLUS, count, compare(l, TOKEN_GREATER, count, integer_operand(l, 0)));
    }
    return compute(l, TOKEN_STAR, count, size_operand(l, items->type->element));
}

void replace_counted(lowering *l, operand *place, step *giving) {
    write_place(l, place, result_of(l, giving, l->program->nil_type));
    if (l->plan->is_collected) {
        give_returned(l, nil_operand(l));
    }
}

static void unshare(lowering *l, operand *place, span where) {
    step *branch = add_step(l, IR_IF);
    branch->value = helper(l, SERVICE_is_shared, l->program->boolean_type, OPERANDS(place));
    step **outer = begin_steps(l, &branch->body);
    replace_counted(l, place,
                    serve(l, SERVICE_unshare, add_site(l, where, NULL),
                          OPERANDS(place, object_type(l, place->type->element))));
    end_steps(l, outer);
}

static bool unshares(const expression *node, access purpose) {
    return purpose != ACCESS_READ && node->type->pointer == POINTER_STRING && is_variable(node);
}

static operand *lower_holder(lowering *l, const expression *node, access purpose, bool is_late) {
    if (!is_variable(node)) {
        operand *value = lower_value(l, node);
        return is_late ? copy_of(l, value, node->type) : value;
    }
    operand *place = lower_place(l, node, unshares(node, purpose) ? purpose : ACCESS_READ);
    return is_late || (unshares(node, purpose) && l->plan->is_collected) ? stable_place(l, place)
                                                                         : place;
}

static operand *open_items(lowering *l, const expression *node, operand *holder, access purpose) {
    if (unshares(node, purpose)) {
        unshare(l, holder, node->where);
    }
    return items_place(l, define_temporary(l, l->program->nil_type, holder), node->type);
}

operand *lower_items(lowering *l, const expression *node, access purpose) {
    return open_items(l, node, lower_holder(l, node, purpose, false), purpose);
}

/* The index comes first, since a call in it may give the variable other elements. */
operand *lower_item(lowering *l, const expression *node, access purpose) {
    const expression *whole = node->left;
    operand *holder = lower_holder(l, whole, purpose, node->right->has_call);
    operand *index = stable(l, lower_value(l, node->right));
    operand *items = open_items(l, whole, holder, purpose);
    operand *first = integer_operand(l, whole->type->pointer == POINTER_STRING);
    if (checks_index(l, node)) {
        check(l, SERVICE_check_item, node->where, NULL, OPERANDS(index, first, items->left));
    }
    return element_place(l, items, compute(l, TOKEN_MINUS, index, first));
}

void apply_action(lowering *l, generated action, operand *place) {
    type *of = place->type;
    if (of->kind != TYPE_CONFORMANT) {
        serve(l, SERVICE_apply, NO_SITE,
              OPERANDS(type_operand(l, action, of), address_of(l, place)));
        return;
    }
    type *element = fixed_element(of);
    serve(l, SERVICE_apply_each, NO_SITE,
          OPERANDS(type_operand(l, action, element), address_of(l, place), size_operand(l, of),
                   size_operand(l, element)));
}

void forget(lowering *l, operand *temporary) {
    if (l->planned->has_roots || is_simple(temporary->type)) {
        empty_place(l, temporary);
    } else {
        initialise(l, temporary);
    }
}

static bool is_owning_temporary(const operand *value) {
    return value->kind == OPERAND_SLOT && value->slot->symbol == NULL &&
           !value->slot->is_defined_by_step && value->type->holds_counted;
}

operand *retained(lowering *l, operand *value, type *of) {
    if (is_owning_temporary(value)) {
        return value;
    }
    operand *owner = structured_temporary(l, of);
    write_place(l, owner, value);
    apply_action(l, GENERATED_RETAIN, owner);
    return owner;
}

/* The new value is retained before the old is released, since it may lie within the old. */
void store_counted(lowering *l, operand *place, operand *value) {
    bool is_moved = is_owning_temporary(value);
    if (place->type->kind == TYPE_CONFORMANT) {
        apply_action(l, GENERATED_RETAIN, value);
    } else if (is_simple(place->type) && !is_moved) {
        value = stable(l, value);
        serve(l, SERVICE_retain, NO_SITE, OPERANDS(value));
    } else {
        value = retained(l, value, place->type);
        is_moved = true;
    }
    apply_action(l, GENERATED_DROP, place);
    write_place(l, place, value);
    if (is_moved) {
        forget(l, value);
    }
}

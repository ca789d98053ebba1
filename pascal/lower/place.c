/* Variable accesses: the place that each names, and the checks on the way to it.
 *
 * A place is a root, such as a variable or the object behind a pointer, and a path of fields and
 * elements from there. It becomes an address only at the last moment, since a collector may move
 * the object: what is kept across a call is the pointer and the path. For the same reason a
 * reference, such as a var parameter, is a base and an offset from it. */
#include "pascal/lower/extent.h"

static operand *bound_value(lowering *l, const symbol *bound) {
    if (bound->constant != NULL && bound->constant->kind == EXPRESSION_ORDINAL) {
        return integer_operand(l, bound->constant->integer);
    }
    return stable(l, named_place(l, bound, bound->identifier.where, ACCESS_READ));
}

operand *low_bound(lowering *l, const type *array) {
    return array->kind == TYPE_CONFORMANT ? bound_value(l, array->low_bound)
                                          : integer_operand(l, array->index->low);
}

operand *high_bound(lowering *l, const type *array) {
    return array->kind == TYPE_CONFORMANT ? bound_value(l, array->high_bound)
                                          : integer_operand(l, array->index->high);
}

operand *element_count(lowering *l, const type *array) {
    operand *last = compute(l, TOKEN_MINUS, high_bound(l, array), low_bound(l, array));
    return compute(l, TOKEN_PLUS, last, integer_operand(l, 1));
}

operand *size_operand(lowering *l, type *of) {
    if (of->kind != TYPE_CONFORMANT) {
        return integer_operand(l, (int64_t)size_of(l->job, of));
    }
    return compute(l, TOKEN_STAR, element_count(l, of), size_operand(l, of->element));
}

operand *element_place(lowering *l, operand *array, operand *offset) {
    type *element = array->type->element;
    operand *made = new_operand(l, OPERAND_ELEMENT, element, array, offset);
    if (array->type->kind == TYPE_CONFORMANT) {
        add_notes(l, made)->stride = size_operand(l, element);
    }
    return made;
}

operand *lower_offset(lowering *l, const type *array, const expression *index,
                      const expression *access) {
    operand *value = lower_value(l, index);
    bool is_fixed = array->kind == TYPE_ARRAY;
    bool is_safe = is_fixed ? range_within(value->range, declared_range(array->index))
                            : loop_keeps_within(l, index, array);
    if (checks_index(l, access) && !is_safe) {
        value = repeatable(l, value);
        check(l, SERVICE_check_index, access->where, array->index,
              OPERANDS(value, low_bound(l, array), high_bound(l, array)));
        if (is_fixed) {
            note_loop_index(l, index, declared_range(array->index));
        }
    }
    return compute(l, TOKEN_MINUS, value, low_bound(l, array));
}

operand *place_root(operand *place) {
    while (place->kind == OPERAND_FIELD || place->kind == OPERAND_ELEMENT) {
        place = place->left;
    }
    return place;
}

operand *base_of(lowering *l, operand *place) {
    operand *root = place_root(place);
    if (root->kind == OPERAND_OBJECT) {
        return root->left;
    }
    if (root->kind != OPERAND_SLOT) {
        return root->notes->base;
    }
    bool is_collected = l->plan->is_collected && root->slot->home == HOME_RECORD &&
                        lies_on_heap(root->slot->owner_plan);
    return is_collected
               ? helper(l, SERVICE_record_object, l->program->nil_type, OPERANDS(root->left))
               : NULL;
}

operand *base_or_nil(lowering *l, operand *place) {
    operand *base = base_of(l, place);
    return base != NULL ? base : nil_operand(l);
}

operand *offset_of(lowering *l, operand *place, operand *base) {
    operand *address = address_of(l, place);
    if (!l->plan->is_collected || base->kind == OPERAND_INTEGER) {
        return address;
    }
    return helper(l, SERVICE_offset, place->type, OPERANDS(base, address));
}

void bind_reference(lowering *l, slot *reference, operand *place) {
    operand *base = reference->base != NULL ? base_or_nil(l, place) : nil_operand(l);
    assign(l, slot_operand(l, reference), offset_of(l, place, base));
    if (reference->base != NULL) {
        write_place(l, slot_operand(l, reference->base), base);
    }
}

/* The same place, whatever calls and collections follow. */
operand *stable_place(lowering *l, operand *place) {
    if (place->kind == OPERAND_FIELD) {
        return field_place(l, stable_place(l, place->left), place->field);
    }
    if (is_items(place) && place->type->counted->pointer == POINTER_ARRAY &&
        !l->plan->is_collected) {
        retained(l, place->left, place->type->counted);
        return place;
    }
    if (place->kind == OPERAND_OBJECT) {
        operand *object = new_operand(l, OPERAND_OBJECT, place->type, kept(l, place->left), NULL);
        add_notes(l, object)->source = place->notes->source;
        return object;
    }
    if (place->kind == OPERAND_ELEMENT) {
        operand *array = stable_place(l, place->left);
        return element_place(l, array, stable(l, place->right));
    }
    return place;
}

/* Checks that the object holding a place is alive; again, after a call that may have ended it. */
void recheck_place(lowering *l, operand *place) {
    operand *root = origin_of(place);
    if (root->kind == OPERAND_OBJECT && root->notes->source != NULL && l->plan->has_extents) {
        check_extent(l, place, root->notes->source->where);
    } else if (root->kind == OPERAND_OBJECT && root->notes->source != NULL) {
        bool can_dangle = root->type->is_disposed || root->type->is_owned;
        check(l, can_dangle ? SERVICE_check_pointer : SERVICE_check_not_nil,
              root->notes->source->where, NULL, OPERANDS(root->left));
    } else if (root->notes->source != NULL) {
        check(l, SERVICE_check_pointer_value, root->notes->source->where, NULL,
              OPERANDS(root->notes->base));
    }
}

static operand *lower_element(lowering *l, const expression *node, access purpose) {
    operand *array = locate_place(l, node->left, purpose);
    if (node->right->has_call) {
        array = stable_place(l, array);
    }
    operand *offset = lower_offset(l, array->type, node->right, node);
    if (node->right->has_call && !l->plan->has_extents) {
        recheck_place(l, array);
    }
    return element_place(l, array, offset);
}

static operand *lower_object(lowering *l, const expression *node) {
    operand *local = local_object(l, node->left);
    if (local != NULL) {
        return local;
    }
    operand *pointer = stable(l, lower_value(l, node->left));
    operand *object = new_operand(l, OPERAND_OBJECT, node->type, pointer, NULL);
    add_notes(l, object)->source = node->left;
    if (!l->plan->has_extents) {
        recheck_place(l, object);
    }
    return object;
}

static operand *lower_result_place(lowering *l, type *of) {
    operand *result = structured_temporary(l, of);
    if (!of->holds_counted) {
        prepare_variable(l, result->slot);
    }
    return result;
}

/* A value that is no variable, where it needs an address. */
static operand *lower_value_place(lowering *l, const expression *node) {
    if (node->kind == EXPRESSION_STRING && !is_counted(node->type)) {
        return lower_structure(l, node);
    }
    bool is_made = node->kind == EXPRESSION_BINARY || node->kind == EXPRESSION_REQUIRED;
    if (!is_simple(node->type)) {
        return is_made ? lower_string(l, node) : lower_value(l, node);
    }
    operand *value = node->type->kind == TYPE_POINTER ? lower_value(l, node)
                                                      : lower_converted(l, node, node->type);
    operand *place = structured_temporary(l, node->type);
    store(l, place, value, node->where);
    return place;
}

void remember_place(lowering *l, const expression *node, operand *place) {
    found_access *added = NEW(&l->job->memory, found_access);
    *added = (found_access){l->found, node, place};
    l->found = added;
}

operand *remembered_place(const lowering *l, const expression *node) {
    FOR_EACH(each, l->found) {
        if (each->node == node) {
            return each->place;
        }
    }
    return NULL;
}

void forget_place(lowering *l, const expression *node) {
    for (found_access **link = &l->found; *link != NULL;) {
        if ((*link)->node == node) {
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
}

operand *locate_place(lowering *l, const expression *node, access purpose) {
    operand *known = remembered_place(l, node);
    if (known != NULL) {
        return known;
    }
    switch (node->kind) {
    case EXPRESSION_VARIABLE:
        return named_place(l, node->symbol, node->where, purpose);
    case EXPRESSION_TEMPORARY:
        return lower_result_place(l, node->type);
    case EXPRESSION_CAST:
        if (node->type->kind == TYPE_SET && !node->retypes) {
            return copy_of(l, lower_set_for(l, node->left, node->type), node->type);
        }
        return is_simple(node->type) && !is_variable(node) ? lower_value_place(l, node)
                                                           : lower_cast_place(l, node, purpose);
    case EXPRESSION_INDEX:
        return (is_counted(node->left->type) ? lower_item : lower_element)(l, node, purpose);
    case EXPRESSION_FIELD: {
        operand *record = locate_place(l, node->left, purpose);
        use_variant(l, record, node->field, purpose, node->where);
        return field_place(l, record, node->field);
    }
    case EXPRESSION_TARGET:
        return lower_object(l, node);
    case EXPRESSION_BUFFER:
        return lower_buffer(l, node, purpose);
    case EXPRESSION_WITH_RECORD:
        return node->with->owner == l->routine ? scope_of(l, node->with)->place
                                               : variable_place(l, node->with->variables);
    default:
        return lower_value_place(l, node);
    }
}

operand *lower_place(lowering *l, const expression *node, access purpose) {
    operand *place = locate_place(l, node, purpose);
    check_reach(l, place, purpose, node->where);
    return place;
}

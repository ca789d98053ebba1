/* Storing a value of any type: assignment, and pack and unpack. */
#include "pascal/lower/stored.h"
#include "pascal/lower/turbo.h"

/* The value of `node`, ready to store in a variable of type `target`. */
operand *lower_stored(lowering *l, const expression *node, type *target) {
    if (is_simple(target)) {
        return lower_converted(l, node, target);
    }
    return target->kind == TYPE_SET ? lower_set_for(l, node, target) : lower_structure(l, node);
}

/* The same, for the value in `place`. */
operand *convert_stored(lowering *l, operand *place, type *target, span where) {
    if (is_simple(target)) {
        return convert(l, decoded(l, strengthened(l, place)), place->type, target, where);
    }
    return target->kind == TYPE_SET ? convert_set(l, place, target, where) : place;
}

/* Whether the collector must hear of a pointer's being stored in a place. */
static bool needs_barrier(lowering *l, operand *place) {
    if (!l->plan->is_collected || !place->type->holds_pointer) {
        return false;
    }
    if (base_of(l, place) != NULL || !l->plan->is_counted) {
        return base_of(l, place) != NULL;
    }
    /* A routine with no roots counts none of its own variables, those behind a dope vector
     * included. */
    const operand *root = place_root(place);
    if (root->kind == OPERAND_TARGET && root->left->kind == OPERAND_SLOT &&
        root->left->slot->section == SECTION_DOPE) {
        return root->left->slot->owner_plan->has_roots;
    }
    return root->kind != OPERAND_SLOT || root->slot->home == HOME_STATIC ||
           (root->slot->home != HOME_NATIVE && root->slot->owner_plan->has_roots);
}

void copy_bytes(lowering *l, operand *place, operand *to, operand *from, operand *bytes) {
    if (!needs_barrier(l, place)) {
        serve(l, SERVICE_copy, NO_SITE, OPERANDS(to, from, bytes));
        return;
    }
    type *repeated = is_array(place->type) ? fixed_element(place->type->element) : place->type;
    serve(l, SERVICE_copy_values, NO_SITE,
          OPERANDS(base_or_nil(l, place), to, from, type_operand(l, GENERATED_LAYOUT, repeated),
                   bytes));
}

void write_place(lowering *l, operand *place, operand *value) {
    type *stored = place->type;
    bool is_whole = is_simple(stored) || stored->kind == TYPE_ROUTINE ||
                    (stored == value->type && stored->kind == TYPE_RECORD);
    if (is_whole && !needs_barrier(l, place)) {
        value = decoded(l, value);
        if (!store_encoded(l, place, value)) {
            assign(l, place, value);
        }
    } else if (!is_simple(stored)) {
        copy_bytes(l, place, address_of(l, place), address_of(l, value), size_operand(l, stored));
    } else if (base_of(l, place) != NULL) {
        serve(l, SERVICE_store, NO_SITE, OPERANDS(base_of(l, place), address_of(l, place), value));
    } else {
        serve(l, SERVICE_set, NO_SITE, OPERANDS(address_of(l, place), value));
    }
}

void transfer(lowering *l, operand *place, operand *from) {
    if (l->strict) {
        serve(l, SERVICE_copy_definedness, NO_SITE,
              OPERANDS(address_of(l, place), address_of(l, from), size_operand(l, place->type)));
    }
    write_place(l, place, from);
}

/* An assignment, with all that the type adds to it: counting, weakening or ownership. */
void store(lowering *l, operand *place, operand *value, span where) {
    type *stored = place->type;
    note_store(l, place, value, where);
    if (stored->holds_counted) {
        store_counted(l, place, value);
        return;
    }
    if (stored->pointer == POINTER_WEAK) {
        value = helper(l, SERVICE_weaken, stored, OPERANDS(value, object_type(l, stored->element)));
    } else if (stored->pointer == POINTER_UNIQUE) {
        value = replace_owned(l, place, value);
    }
    write_place(l, place, value);
}

operand *copy_of(lowering *l, operand *value, type *of) {
    if (of->holds_counted) {
        return retained(l, value, of);
    }
    if (is_simple(of)) {
        return kept(l, value);
    }
    operand *copy = structured_temporary(l, of);
    store(l, copy, value, (span){l->position, l->position});
    return copy;
}

static void assign_value(lowering *l, const statement *node) {
    const expression *target = node->target;
    if ((target->type->kind == TYPE_SET && lower_set_update(l, node)) ||
        lower_text_assignment(l, node)) {
        return;
    }
    operand *value = lower_stored(l, node->value, target->type);
    if (target->has_call) {
        bool is_sized = target->type->kind != TYPE_CONFORMANT;
        value = is_sized ? copy_of(l, value, target->type) : stable_place(l, value);
    }
    operand *place = lower_place(l, target, ACCESS_WRITE);
    require_whole(l, place, target->where);
    store(l, place, value, target->where);
}

void lower_assignment(lowering *l, const statement *node) {
    expression *target = node->target;
    if (node->updates && target->has_call) {
        remember_place(l, target, stable_place(l, lower_place(l, target, ACCESS_WRITE)));
    }
    assign_value(l, node);
    forget_place(l, target);
}

static void transfer_each(lowering *l, operand *array, operand *offset, operand *whole,
                          bool packs) {
    operand *index = define_temporary(l, l->program->integer_type, integer_operand(l, 0));
    step **outer = begin_steps(l, &add_step(l, IR_LOOP)->body);
    operand *is_done = compare(l, TOKEN_GREATER_EQUAL, index, element_count(l, whole->type));
    add_step(l, IR_EXIT)->value = is_done;
    operand *loose = element_place(l, array, wrapping(l, TOKEN_PLUS, offset, index));
    operand *tight = element_place(l, whole, index);
    write_place(l, packs ? tight : loose, packs ? loose : tight);
    assign(l, index, compute(l, TOKEN_PLUS, index, integer_operand(l, 1)));
    end_steps(l, outer);
}

/* Unless the packed array is bitpacked, both routines copy a run of bytes. */
void lower_transfer(lowering *l, const expression *node) {
    bool packs = node->symbol->required == REQUIRED_PACK;
    const expression *loose = packs ? node->list : node->list->next;
    const expression *tight = packs ? loose->next->next : node->list;

    operand *whole = packs ? NULL : stable_place(l, lower_place(l, tight, ACCESS_READ));
    operand *array = stable_place(l, lower_place(l, loose, packs ? ACCESS_READ : ACCESS_WRITE));
    operand *offset = stable(l, lower_offset(l, loose->type, loose->next, node));
    whole = packs ? lower_place(l, tight, ACCESS_WRITE) : whole;
    recheck_place(l, array);
    recheck_place(l, whole);

    operand *count = element_count(l, tight->type);
    operand *start = compute(l, TOKEN_PLUS, offset, low_bound(l, loose->type));
    check(l, SERVICE_check_transfer, node->where, loose->type->index,
          OPERANDS(start, count, high_bound(l, loose->type)));
    if (has_packed_bits(l->job, tight->type)) {
        transfer_each(l, array, offset, whole, packs);
        return;
    }

    operand *run = address_of(l, element_place(l, array, offset));
    operand *from = packs ? run : address_of(l, whole);
    operand *to = packs ? address_of(l, whole) : run;
    operand *bytes = size_operand(l, tight->type);
    if (l->strict) {
        if (is_simple(tight->type->element)) {
            check(l, SERVICE_check_defined, (packs ? loose : tight)->where, NULL,
                  OPERANDS(from, bytes));
        }
        serve(l, SERVICE_copy_definedness, NO_SITE, OPERANDS(to, from, bytes));
    }
    copy_bytes(l, packs ? whole : array, to, from, bytes);
}

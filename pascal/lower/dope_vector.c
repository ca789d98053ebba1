/* Variable-length (semidynamic) arrays, through dope vectors.
 *
 * Every field of an activation record needs a fixed offset, so an array whose bounds are known only
 * on entry cannot lie in one. The record holds its dope vector: the bounds of each dimension and
 * the address of the elements. The elements go above the record, on the control stack.
 *
 *     | ... | address | low | high | ... |  elements ...  |
 *     ^ record   `--------------------------^             ^ top
 *
 * On entry the bounds are worked out, then the size, and then `top` moves up; on exit it moves
 * back. Element i is at address + (i - low) * size, which place.c computes. A conformant array
 * parameter has the same dope vector, filled in by its caller. */
#include "pascal/lower/lowering.h"

/* The product of the dimensions and the element's size. The service faults if it overflows. */
static operand *array_bytes(lowering *l, type *of, span where) {
    if (of->kind != TYPE_CONFORMANT) {
        return size_operand(l, of);
    }
    operand *element = array_bytes(l, of->element, where);
    return ask(l, SERVICE_array_bytes, add_site(l, where, of->index),
               OPERANDS(low_bound(l, of), high_bound(l, of), element), l->program->integer_type);
}

/* A closure may use the array after its routine has returned, so it goes on the heap. */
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

/* Makes the pointers among the elements roots, and has the elements' files and strings ended on
 * exit. */
static void protect_array(lowering *l, operand *address, type *element, operand *bytes) {
    if (element->holds_pointer && l->planned->has_roots) {
        operand *frame = add_runtime_entry(l, l->plan->roots_type);
        serve(l, SERVICE_push_values, NO_SITE,
              OPERANDS(frame, address, type_operand(l, GENERATED_LAYOUT, element), bytes));
        defer(l, SERVICE_pop_roots, NO_SITE, OPERANDS(frame));
    }
    if (needs_drop(element)) {
        operand *entry = add_runtime_entry(l, l->plan->array_cleanup_type);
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

/* Arrays that are declared together have one set of bounds, which the first of them sets. */
void enter_array(lowering *l, const symbol *array) {
    for (const type *each = array->type; array->starts_section && each->kind == TYPE_CONFORMANT;
         each = each->element) {
        set_bound(l, each->low_bound);
        set_bound(l, each->high_bound);
    }
    make_array(l, array);
}

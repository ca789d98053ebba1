/* Casts, addresses and pointer arithmetic.
 *
 * A collector leaves alone any pointer to storage outside its heap. So these all work under one as
 * long as they point into no collected object and hide no pointer; the rest is refused. */
#include "pascal/lower/extent.h"

void refuse_under_collector(lowering *l, span where, const char *what, const char *advice) {
    if (l->plan->is_collected) {
        report(l->job, where,
               "%s, which would hide a pointer from the precise collector '%s'; %s, or choose an "
               "explicit heap such as --heap=pages",
               what, l->plan->heap, advice);
    }
}

static bool has_new(const lowering *l) {
    return (l->plan->untyped & UNTYPED_BESIDE_NEW) != 0;
}

operand *retyped_place(lowering *l, operand *place, type *as) {
    note_exposed_type(l, as);
    note_exposed_type(l, place->type);
    operand *base = l->plan->is_collected ? base_of(l, place) : NULL;
    operand *address = base != NULL ? offset_of(l, place, base) : address_of(l, place);
    operand *retyped = target_place(l, as, helper(l, SERVICE_overlay, as, OPERANDS(address)), base);
    add_notes(l, retyped)->origin = origin_of(place);
    return retyped;
}

operand *lower_cast_place(lowering *l, const expression *node, access purpose) {
    const expression *inner = node->left;
    if (!node->retypes) {
        return (node->type->pointer == POINTER_ARRAY ? lower_array_value : lower_string)(l, node);
    }
    bool are_pointers = inner->type->kind == TYPE_POINTER && node->type->kind == TYPE_POINTER;
    if (are_pointers) {
        note_pointer_conversion(l, node->type, inner->type, node->where);
    } else if (inner->type->holds_pointer || node->type->holds_pointer) {
        refuse_under_collector(l, node->where, "this cast changes the type of a pointer's bytes",
                               "use the variable's own type");
    }
    operand *place = locate_place(l, inner, purpose);
    return retyped_place(l, l->plan->is_collected ? stable_place(l, place) : place, node->type);
}

void note_pointer_conversion(lowering *l, const type *from, const type *to, span where) {
    if (!points_to_object(to) || is_nil(from) || from->element == to->element) {
        return;
    }
    note_exposed_type(l, to->element);
    if (l->plan->makes_addresses && from->element == NULL && to->element->holds_pointer &&
        !has_new(l)) {
        refuse_under_collector(l, where, "this gives untyped memory a type that holds pointers",
                               "make the object with new");
    }
}

/* The pointer to a place, with the tag of the extent that it lies in. */
static operand *pointer_to(lowering *l, operand *place) {
    type *pointer = l->program->nil_type;
    operand *address = address_of(l, place);
    if (!l->plan->has_tags) {
        return helper(l, SERVICE_raw, pointer, OPERANDS(address));
    }
    operand *origin = origin_of(place);
    operand *guide = guide_to(l, place);
    if (guide != NULL) {
        return helper(l, SERVICE_moved_to, pointer, OPERANDS(guide, address));
    }
    if (is_items(origin)) {
        return helper(l, SERVICE_item_pointer, pointer,
                      OPERANDS(origin->left, address, size_operand(l, origin->type->element)));
    }
    if (origin->kind == OPERAND_TARGET && origin->left->kind == OPERAND_STRING) {
        return helper(l, SERVICE_moved_to, pointer,
                      OPERANDS(pointer_to_constant(l, origin->left), address));
    }
    return helper(
        l, SERVICE_tagged, pointer,
        OPERANDS(address, helper(l, SERVICE_tag_at, l->plan->tag_type, OPERANDS(address))));
}

operand *pointer_to_constant(lowering *l, operand *text) {
    if (!l->plan->has_tags) {
        return text;
    }
    return helper(l, SERVICE_constant_pointer, l->program->nil_type,
                  OPERANDS(text, integer_operand(l, text->integer + 1)));
}

static operand *pointer_bits(lowering *l, operand *pointer) {
    return function_value(l, SERVICE_pointer_bits, l->program->integer_type, OPERANDS(pointer));
}

static void refuse_arithmetic(lowering *l, span where) {
    if (has_new(l)) {
        refuse_under_collector(
            l, where, "this computes with an address, in a program that uses new", "use an array");
    }
}

static operand *lower_pointer_cast(lowering *l, const expression *node, operand *value) {
    const type *from = node->left->type;
    if (is_counted(from)) {
        refuse_under_collector(l, node->where, "this takes the address of elements on the heap",
                               "index the string or array itself");
        return helper(l,
                      from->pointer == POINTER_STRING && !node->type->is_untyped
                          ? SERVICE_characters
                          : SERVICE_items_or_nil,
                      l->program->nil_type, OPERANDS(value, size_operand(l, from->element)));
    }
    if (from->kind == TYPE_POINTER && node->type->kind == TYPE_POINTER) {
        note_pointer_conversion(l, from, node->type, node->where);
        return value;
    }
    refuse_arithmetic(l, node->where);
    if (from->kind == TYPE_POINTER) {
        return narrowed(l, pointer_bits(l, value), node->type);
    }
    note_pointer_conversion(l, l->program->pointer_type, node->type, node->where);
    return helper(l, SERVICE_pointer_from, l->program->nil_type, OPERANDS(value));
}

static operand *address_value(lowering *l, const expression *variable, span where) {
    operand *place = lower_untyped(l, variable, ACCESS_LEND);
    const operand *root = place_root(place);
    bool is_outside = base_of(l, place) == NULL ||
                      (root->kind == OPERAND_OBJECT && !is_items(root) && !has_new(l));
    bool may_be_inside = root->kind == OPERAND_TARGET && root->left->kind == OPERAND_SLOT;
    if (!is_outside || may_be_inside) {
        refuse_under_collector(l, where, "this takes an address that may lie in the heap",
                               "pass the variable itself");
    }
    return pointer_to(l, place);
}

operand *lower_cast(lowering *l, const expression *node) {
    const expression *inner = node->left;
    bool is_address = points_to_object(node->type) && is_char_array(inner->type) &&
                      inner->kind != EXPRESSION_STRING;
    if (!node->converts) {
        return is_address ? address_value(l, inner, node->where)
                          : lower_cast_place(l, node, ACCESS_READ);
    }
    if (node->is_checked || node->type->kind == TYPE_REAL) {
        return lower_converted(l, inner, node->type);
    }
    operand *value = lower_value(l, inner);
    return is_ordinal(inner->type) && is_ordinal(node->type) ? narrowed(l, value, node->type)
                                                             : lower_pointer_cast(l, node, value);
}

operand *lower_address(lowering *l, const expression *node) {
    return address_value(l, node->left, node->where);
}

operand *lower_pointer_operation(lowering *l, const expression *node, operand *left,
                                 operand *right) {
    type *integer = l->program->integer_type;
    if (node->operation == TOKEN_EQUAL || node->operation == TOKEN_NOT_EQUAL) {
        operand *same = function_value(l, SERVICE_same_pointer, l->program->boolean_type,
                                       OPERANDS(left, right));
        return node->operation == TOKEN_EQUAL ? same : negation(l, same);
    }
    refuse_arithmetic(l, node->where);
    if (is_relation(node->operation)) {
        return compare(l, node->operation,
                       function_value(l, SERVICE_pointer_order, integer, OPERANDS(left, right)),
                       integer_operand(l, 0));
    }
    type *element = node->left->type->element;
    int64_t bytes = element != NULL ? (int64_t)size_of(l->job, element) : 1;
    if (node->right->type->kind == TYPE_POINTER) {
        operand *distance =
            function_value(l, SERVICE_pointer_difference, integer, OPERANDS(left, right));
        return compute(l, TOKEN_DIV, distance, integer_operand(l, bytes != 0 ? bytes : 1));
    }
    operand *stride = integer_operand(l, node->operation == TOKEN_PLUS ? bytes : -bytes);
    return helper(l, SERVICE_pointer_plus, l->program->nil_type, OPERANDS(left, right, stride));
}

operand *lower_untyped(lowering *l, const expression *node, access purpose) {
    const expression *outer = l->unchecked_index;
    if (purpose != ACCESS_WRITE || !l->is_zeroing) {
        note_exposed_type(l, node->type);
        if (node->type->holds_pointer) {
            refuse_under_collector(l, node->where,
                                   "this treats a value that holds pointers as bytes",
                                   "assign it instead");
        }
    }
    l->unchecked_index = node;
    operand *place = locate_place(l, node, purpose);
    l->unchecked_index = outer;
    return place;
}

operand *span_of(lowering *l, operand *place, span where) {
    operand *origin = origin_of(place);
    operand *address = address_of(l, place);
    operand *available = bytes_left(l, place, where);
    if (available != NULL) {
        return helper(l, SERVICE_text_at, l->plan->text_type, OPERANDS(address, available));
    }
    if (!l->checks || origin->type == l->program->untyped_type) {
        return helper(l, SERVICE_open_span, l->plan->text_type, OPERANDS(address));
    }
    operand *bytes = is_items(origin) ? item_bytes(l, origin) : size_operand(l, origin->type);
    return helper(l, SERVICE_span_in, l->plan->text_type,
                  OPERANDS(address, address_of(l, origin), bytes));
}

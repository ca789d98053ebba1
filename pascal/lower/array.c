/* Whole dynamic arrays, and the arguments of open arrays. */
#include "pascal/lower/extent.h"

static operand *element_type(lowering *l, const operand *place) {
    return object_type(l, place->type->element);
}

void resize_array(lowering *l, operand *place, operand *length, span where) {
    replace_counted(l, place,
                    serve(l, SERVICE_resize, add_site(l, where, NULL),
                          OPERANDS(place, element_type(l, place), length)));
}

/* Puts `count` elements of `source`, from `first` on, into the array at `index`. */
static void insert_items(lowering *l, operand *place, operand *index, operand *source,
                         operand *first, operand *count, span where) {
    replace_counted(l, place,
                    serve(l, SERVICE_insert_items, add_site(l, where, NULL),
                          OPERANDS(place, element_type(l, place), index, source, first, count)));
}

static operand *lower_source(lowering *l, const expression *node) {
    return retained(l, lower_value(l, node), node->type);
}

static void insert_whole(lowering *l, operand *place, operand *index, operand *source, span where) {
    insert_items(l, place, index, source, integer_operand(l, 0), integer_operand(l, INT64_MAX),
                 where);
}

static void copy_fixed_array(lowering *l, operand *made, const expression *node) {
    operand *source = stable_place(l, lower_place(l, node, ACCESS_READ));
    resize_array(l, made, element_count(l, node->type), node->where);
    operand *items = items_place(l, made, made->type);
    copy_bytes(l, items, address_of(l, items), address_of(l, source), size_operand(l, node->type));
    if (node->type->holds_counted) {
        apply_action(l, GENERATED_RETAIN, source);
    }
}

/* A sum, a copy of a part, or a copy of another kind of array. */
operand *lower_array_value(lowering *l, const expression *node) {
    operand *made = structured_temporary(l, node->type);
    operand *end = integer_operand(l, INT64_MAX);
    if (node->kind == EXPRESSION_CAST) {
        copy_fixed_array(l, made, node->left);
        return made;
    }
    if (node->kind == EXPRESSION_BINARY) {
        insert_whole(l, made, end, lower_source(l, node->left), node->where);
        insert_whole(l, made, end, lower_source(l, node->right), node->where);
        return made;
    }
    operand *source = lower_source(l, node->list);
    operand *first = stable(l, lower_value(l, node->list->next));
    insert_items(l, made, end, source, first, lower_value(l, node->list->next->next), node->where);
    return made;
}

static void resize_dimensions(lowering *l, operand *place, operand **lengths, int count,
                              span where) {
    resize_array(l, place, lengths[0], where);
    if (count == 1) {
        return;
    }
    operand *index = define_temporary(l, l->program->integer_type, integer_operand(l, 0));
    step **outer = begin_steps(l, &add_step(l, IR_LOOP)->body);
    operand *is_done = compare(l, TOKEN_GREATER_EQUAL, index, lengths[0]);
    add_step(l, IR_EXIT)->value = is_done;
    operand *row = element_place(l, items_place(l, place, place->type), index);
    resize_dimensions(l, row, lengths + 1, count - 1, where);
    assign(l, index, compute(l, TOKEN_PLUS, index, integer_operand(l, 1)));
    end_steps(l, outer);
}

static operand **lower_integers(lowering *l, const expression *first, int *count) {
    *count = 0;
    FOR_EACH(each, first) {
        *count += 1;
    }
    operand **values = arena_allocate(&l->job->memory, (size_t)*count * sizeof(operand *));
    operand **next = values;
    FOR_EACH(each, first) {
        *next++ = stable(l, lower_value(l, each));
    }
    return values;
}

/* setlength, insert and delete. The numbers are worked out before the variable is found. */
void lower_resizing(lowering *l, const expression *call) {
    required called = call->symbol->required;
    const expression *variable = called == REQUIRED_INSERT ? call->list->next : call->list;
    if (variable->type->is_short_string ||
        (called == REQUIRED_INSERT && is_any_string(variable->type))) {
        lower_text_change(l, call);
        return;
    }
    operand *added = called == REQUIRED_INSERT ? lower_source(l, call->list) : NULL;
    int count = 0;
    operand **numbers = lower_integers(l, variable->next, &count);
    operand *place = lower_place(l, variable, ACCESS_WRITE);
    place = l->plan->is_collected ? stable_place(l, place) : place;
    operand *first = integer_operand(l, variable->type->pointer == POINTER_STRING);
    if (called == REQUIRED_SETLENGTH) {
        resize_dimensions(l, place, numbers, count, call->where);
    } else if (called == REQUIRED_INSERT) {
        insert_whole(l, place, wrapping(l, TOKEN_MINUS, numbers[0], first), added, call->where);
    } else {
        replace_counted(l, place,
                        serve(l, SERVICE_delete_items, add_site(l, call->where, NULL),
                              OPERANDS(place, element_type(l, place),
                                       compute(l, TOKEN_MINUS, numbers[0], first), numbers[1])));
    }
}

/* length, high and sizeof, where they are no constants. */
operand *lower_length(lowering *l, const expression *node) {
    const expression *whole = node->list;
    required called = node->symbol->required;
    if (whole->type->kind == TYPE_CONFORMANT) {
        return called == REQUIRED_LENGTH ? element_count(l, whole->type)
               : called == REQUIRED_HIGH ? high_bound(l, whole->type)
               : called == REQUIRED_LOW  ? low_bound(l, whole->type)
                                         : size_operand(l, whole->type);
    }
    if (whole->type->pointer != POINTER_ARRAY) {
        operand *length = text_length(l, lower_text(l, whole, false));
        return whole->type->is_short_string ? with_range(l, length, (range){0, UINT8_MAX}) : length;
    }
    operand *length = counted_length(l, lower_value(l, whole));
    return compute(l, TOKEN_MINUS, length, integer_operand(l, called == REQUIRED_HIGH));
}

static operand *with_count(lowering *l, const operand *place, operand *count) {
    operand *counted = NEW(&l->job->memory, operand);
    *counted = *place;
    add_notes(l, counted)->count = count;
    return counted;
}

static operand *lower_whole(lowering *l, const expression *node, access purpose, bool is_late) {
    bool is_dynamic = is_counted(node->type);
    operand *place = is_dynamic ? lower_items(l, node, purpose) : locate_place(l, node, purpose);
    place = is_late ? stable_place(l, place) : place;
    return with_count(l, place,
                      is_dynamic ? stable(l, counted_length(l, place->left))
                                 : element_count(l, node->type));
}

static operand *lower_slice(lowering *l, const expression *node, access purpose, bool is_late) {
    operand *whole = lower_whole(l, node->left, purpose, is_late || node->has_call);
    operand *low = is_counted(node->type) ? integer_operand(l, 0) : low_bound(l, node->type);
    operand *first = stable(l, compute(l, TOKEN_MINUS, lower_value(l, node->right->left), low));
    operand *last = compute(l, TOKEN_MINUS, lower_value(l, node->right->right), low);
    operand *count = stable(
        l, compute(l, TOKEN_PLUS, compute(l, TOKEN_MINUS, last, first), integer_operand(l, 1)));
    check(l, SERVICE_check_slice, node->where, NULL, OPERANDS(first, count, whole->notes->count));
    operand *start = element_place(l, whole, first);
    check_bytes(l, start, compute(l, TOKEN_STAR, count, size_operand(l, start->type)), purpose,
                node->where);
    return with_count(l, start, count);
}

operand *lower_open_array(lowering *l, const symbol *formal, const expression *actual,
                          bool call_follows) {
    access purpose = formal->role == ROLE_VALUE ? ACCESS_READ : ACCESS_LEND;
    if (actual->kind == EXPRESSION_SLICE) {
        return lower_slice(l, actual, purpose, call_follows);
    }
    operand *whole = lower_whole(l, actual, purpose, call_follows);
    check_argument(l, formal, whole, actual->where);
    return whole;
}

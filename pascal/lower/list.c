/* Lists of values: the first values of variables, and arrays in brackets. */
#include "pascal/lower/turbo.h"

#include <string.h>

static void fill(lowering *l, operand *place, const expression *value);

/* Returns false unless the elements are ordinals that fit, or doubles, and known now. */
static bool fill_from_bytes(lowering *l, operand *place, const expression *list, int64_t count) {
    type *element = place->type->element;
    uint64_t size = size_of(l->job, element);
    if (has_packed_bits(l->job, place->type) || element->is_c_boolean) {
        return false;
    }
    FOR_EACH(item, list) {
        bool is_double = item->kind == EXPRESSION_REAL && element->real_bytes == sizeof(double);
        if (!is_double && !(item->kind == EXPRESSION_ORDINAL && is_ordinal(element) &&
                            item->integer >= element->low && item->integer <= element->high)) {
            return false;
        }
    }
    char *bytes = arena_allocate(&l->job->memory, (size_t)count * size);
    operand *constant = new_operand(l, OPERAND_STRING, l->plan->address_type, NULL, NULL);
    constant->text = bytes;
    constant->integer = count * (int64_t)size;
    FOR_EACH(item, list) {
        double real = item->kind == EXPRESSION_REAL ? (double)item->real : 0;
        /* An integer's low bytes come first, on every machine that strata runs on. */
        bytes = mempcpy(bytes, item->kind == EXPRESSION_REAL ? (const void *)&real : &item->integer,
                        size);
    }
    serve(l, SERVICE_copy, NO_SITE,
          OPERANDS(address_of(l, place), constant, integer_operand(l, constant->integer)));
    return true;
}

static void fill_elements(lowering *l, operand *place, const expression *node) {
    int64_t count = 0;
    FOR_EACH(item, node->list) {
        count++;
    }
    if (is_counted(place->type)) {
        resize_array(l, place, integer_operand(l, count), node->where);
        place = items_place(l, place, place->type);
    }
    if (count == 0 || fill_from_bytes(l, place, node->list, count)) {
        return;
    }
    int64_t index = 0;
    FOR_EACH(item, node->list) {
        fill(l, element_place(l, place, integer_operand(l, index++)), item);
    }
}

/* A `tvarrec` may point to a copy of its value, which must last until the statement ends. */
static bool points_to_copies(const expression *value) {
    const type *of = is_array(value->type) ? value->type->element : value->type;
    return of->is_variant_record || value->kind == EXPRESSION_ADDRESS;
}

/* The place holds zeros, and is found afresh at each use. */
static void fill(lowering *l, operand *place, const expression *value) {
    const deferral *mark = l->deferred;
    if (value->kind != EXPRESSION_LIST) {
        store(l, place, lower_stored(l, value, place->type), value->where);
    } else if (place->type->kind != TYPE_RECORD) {
        fill_elements(l, place, value);
    } else {
        FOR_EACH(item, value->list) {
            fill(l, field_place(l, place, item->names_field->field), item);
        }
    }
    if (!points_to_copies(value)) {
        end_deferred(l, mark);
    }
}

static void clear(lowering *l, operand *place) {
    if (!is_simple(place->type)) {
        serve(l, SERVICE_clear, NO_SITE,
              OPERANDS(address_of(l, place), size_operand(l, place->type)));
    }
}

operand *lower_list(lowering *l, const expression *node) {
    operand *made = structured_temporary(l, node->type);
    clear(l, made);
    fill(l, made, node);
    return made;
}

void give_first_value(lowering *l, const symbol *variable) {
    operand *place = variable_place(l, variable);
    l->position = variable->first_value->where.start;
    if (slot_of(l->job, variable) != NULL && slot_of(l->job, variable)->home != HOME_STATIC) {
        clear(l, place);
    }
    fill(l, place, variable->first_value);
}

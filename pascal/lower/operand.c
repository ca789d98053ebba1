/* Builds operands, folding constants and working out ranges on the way. */
#include "pascal/lower/stored.h"

#include <string.h>

/* A deeper operand goes to a temporary, since C compilers limit the nesting of parentheses. */
enum { DEEPEST_OPERAND = 12 };

static const place_notes NO_NOTES;

static void take_in(operand *made, const operand *part) {
    if (part != NULL) {
        made->is_stable &= part->is_stable;
        made->depth = part->depth >= made->depth ? part->depth + 1 : made->depth;
    }
}

operand *new_operand(lowering *l, operand_kind kind, type *of, operand *left, operand *right) {
    operand *made = NEW(&l->job->memory, operand);
    *made = (operand){.kind = kind,
                      .type = of,
                      .left = left,
                      .right = right,
                      .range = ANY_INTEGER,
                      .notes = &NO_NOTES};
    made->is_stable = kind < OPERAND_SLOT;
    take_in(made, left);
    take_in(made, right);
    if (kind >= OPERAND_SLOT) {
        const shape *stored = shape_of(l->job, of);
        made->range = is_ordinal(of) ? stored->representable : ANY_INTEGER;
    } else if (of->kind == TYPE_BOOLEAN) {
        made->range = (range){0, 1};
    }
    return made;
}

place_notes *add_notes(lowering *l, operand *place) {
    place_notes *own = NEW(&l->job->memory, place_notes);
    *own = *place->notes;
    place->notes = own;
    return own;
}

static operand *shallow(lowering *l, operand *value) {
    return value->depth > DEEPEST_OPERAND ? stable(l, value) : value;
}

static operand *new_integer(lowering *l, int64_t value) {
    operand *made = new_operand(l, OPERAND_INTEGER, l->program->integer_type, NULL, NULL);
    made->integer = value;
    made->range = (range){value, value};
    return made;
}

operand *integer_operand(lowering *l, int64_t value) {
    if (value < 0 || value >= SMALL_INTEGERS) {
        return new_integer(l, value);
    }
    operand **known = &l->lowered->small_integers[value];
    return *known != NULL ? *known : (*known = new_integer(l, value));
}

operand *nil_operand(lowering *l) {
    return new_operand(l, OPERAND_INTEGER, l->program->nil_type, NULL, NULL);
}

operand *global_address(lowering *l, const char *name, type *of) {
    operand *made = new_operand(l, OPERAND_GLOBAL, of, NULL, NULL);
    made->text = name;
    return made;
}

operand *type_operand(lowering *l, generated wanted, type *of) {
    operand *made = new_operand(l, OPERAND_OF_TYPE, of, NULL, NULL);
    made->generated = wanted;
    shape_of(l->job, of);
    return made;
}

operand *routine_operand(lowering *l, generated wanted, const routine *described) {
    operand *made = new_operand(l, OPERAND_OF_ROUTINE, l->plan->address_type, NULL, NULL);
    made->generated = wanted;
    made->routine = described;
    return made;
}

operand *slot_operand(lowering *l, slot *stored) {
    operand *made = new_operand(l, OPERAND_SLOT, stored->type, NULL, NULL);
    made->slot = stored;
    made->left = stored->home == HOME_RECORD ? record_of(l, stored->owner) : NULL;
    made->is_stable = stored->is_constant;
    return made;
}

operand *target_place(lowering *l, type *of, operand *address, operand *base) {
    if (base != NULL && l->plan->is_collected) {
        address = helper(l, SERVICE_based, of, OPERANDS(base, address));
    }
    operand *made = new_operand(l, OPERAND_TARGET, of, address, NULL);
    if (base != NULL) {
        add_notes(l, made)->base = base;
    }
    return made;
}

operand *slot_place(lowering *l, slot *stored) {
    operand *held = slot_operand(l, stored);
    if (!stored->is_reference) {
        return held;
    }
    return target_place(l, stored->type, held,
                        stored->base != NULL ? slot_operand(l, stored->base) : NULL);
}

operand *field_place(lowering *l, operand *record, const field *member) {
    operand *made = new_operand(l, OPERAND_FIELD, member->type, record, NULL);
    made->field = member;
    return made;
}

operand *address_of(lowering *l, operand *place) {
    if (place->kind == OPERAND_TARGET) {
        return place->left;
    }
    if (!has_address(l, place)) {
        report(l->job, (span){l->position, l->position},
               "a part of a bitpacked variable has no address; copy it to a variable of its own");
    }
    operand *made = new_operand(l, OPERAND_ADDRESS, place->type, place, NULL);
    made->is_stable = place->kind == OPERAND_SLOT;
    return made;
}

operand *to_real(lowering *l, operand *value, type *real) {
    if (value->type == real) {
        return value;
    }
    if (value->kind != OPERAND_INTEGER && value->kind != OPERAND_REAL) {
        return new_operand(l, OPERAND_TO_REAL, real, value, NULL);
    }
    operand *made = new_operand(l, OPERAND_REAL, real, NULL, NULL);
    made->real = value->kind == OPERAND_REAL ? value->real : (widest_real)value->integer;
    return made;
}

operand *negation(lowering *l, operand *condition) {
    if (condition->kind == OPERAND_UNARY && condition->operation == TOKEN_NOT) {
        return condition->left;
    }
    operand *made = new_operand(l, OPERAND_UNARY, l->program->boolean_type, condition, NULL);
    made->operation = TOKEN_NOT;
    return shallow(l, made);
}

operand *compare(lowering *l, token_kind relation, operand *left, operand *right) {
    operand *made = new_operand(l, OPERAND_BINARY, l->program->boolean_type, left, right);
    made->operation = relation;
    return shallow(l, made);
}

operand *compute(lowering *l, token_kind operation, operand *left, operand *right) {
    operand *made = new_operand(l, OPERAND_BINARY, l->program->integer_type, left, right);
    made->operation = operation;
    bool is_exact = range_of_operation(operation, left->range, right->range, &made->range);
    if (is_exact && made->range.low == made->range.high) {
        return integer_operand(l, made->range.low);
    }
    bool adds_zero = (operation == TOKEN_PLUS || operation == TOKEN_MINUS) &&
                     right->kind == OPERAND_INTEGER && right->integer == 0;
    return adds_zero ? left : shallow(l, made);
}

operand *wrapping(lowering *l, token_kind operation, operand *left, operand *right) {
    range result;
    if (range_of_operation(operation, left->range, right->range, &result) || !l->checks) {
        return compute(l, operation, left, right);
    }
    ir_service name = operation == TOKEN_PLUS    ? SERVICE_wrapping_sum
                      : operation == TOKEN_MINUS ? SERVICE_wrapping_difference
                                                 : SERVICE_wrapping_product;
    return function_value(l, name, l->program->integer_type, OPERANDS(left, right));
}

operands keep_operands(lowering *l, operands list) {
    size_t bytes = (size_t)list.count * sizeof *list.items;
    operands kept = {arena_allocate(&l->job->memory, bytes), list.count};
    if (bytes > 0) {
        memcpy(kept.items, list.items, bytes);
    }
    return kept;
}

operand *helper(lowering *l, ir_service service, type *result, operands arguments) {
    operand *made = new_operand(l, OPERAND_HELPER, result, NULL, NULL);
    made->service = service;
    made->arguments = keep_operands(l, arguments);
    for (int i = 0; i < arguments.count; i++) {
        take_in(made, arguments.items[i]);
    }
    /* It may read memory through an address. */
    made->is_stable = false;
    return made;
}

operand *real_operation(lowering *l, token_kind operation, operand *left, operand *right) {
    operand_kind kind = right != NULL ? OPERAND_BINARY : OPERAND_UNARY;
    operand *made = new_operand(l, kind, left->type, left, right);
    made->operation = operation;
    return shallow(l, made);
}

operand *function_value(lowering *l, ir_service service, type *result, operands arguments) {
    return shallow(l, helper(l, service, result, arguments));
}

operand *with_range(lowering *l, const operand *value, range known) {
    operand *narrowed = NEW(&l->job->memory, operand);
    *narrowed = *value;
    known = range_common(value->range, known);
    /* An empty range belongs to code that a fault keeps from running. */
    narrowed->range = known.low <= known.high ? known : value->range;
    return narrowed;
}

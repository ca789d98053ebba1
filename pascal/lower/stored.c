/* Loads and stores of the values that are not stored as C would store them; runtime/values/stored.h
 * has the other side. */
#include "pascal/lower/stored.h"

#include "pascal/lower/turbo.h"

/* Where a part of a bitpacked variable lies. Its `count` is 0 for any other place. */
typedef struct bit_run {
    operand *first;
    int count;
} bit_run;

static int bits_of(const lowering *l, const operand *place) {
    if (place->kind == OPERAND_FIELD) {
        return field_shape_of(l->job, place->field)->bits;
    }
    return place->kind == OPERAND_ELEMENT ? known_shape(l->job, place->left->type)->element_bits
                                          : 0;
}

bool has_address(const lowering *l, const operand *place) {
    return bits_of(l, place) == 0;
}

static bit_run run_of(lowering *l, const operand *place) {
    int count = bits_of(l, place);
    if (place->kind == OPERAND_FIELD) {
        const field_shape *member = field_shape_of(l->job, place->field);
        return (bit_run){integer_operand(l, 8 * (int64_t)member->offset + member->first_bit),
                         count};
    }
    return (bit_run){wrapping(l, TOKEN_STAR, place->right, integer_operand(l, count)), count};
}

static bool is_stored_extended(const operand *place) {
    return place->kind > OPERAND_SLOT && is_extended(place->type);
}

static operand *load_bits(lowering *l, operand *place) {
    bit_run run = run_of(l, place);
    bool is_signed = place->type->low < 0 || place->type->is_c_boolean;
    int64_t most = (int64_t)(UINT64_MAX >> (64 - run.count) >> is_signed);
    operand *value =
        function_value(l, SERVICE_bits_at, l->program->integer_type,
                       OPERANDS(address_of(l, place->left), run.first,
                                integer_operand(l, run.count), integer_operand(l, is_signed)));
    return with_range(l, value, (range){is_signed ? -most - 1 : 0, most});
}

operand *decoded(lowering *l, operand *value) {
    if (is_stored_extended(value)) {
        return helper(l, SERVICE_load_extended, value->type, OPERANDS(address_of(l, value)));
    }
    return has_address(l, value) ? value : load_bits(l, value);
}

bool store_encoded(lowering *l, operand *place, operand *value) {
    if (is_stored_extended(place)) {
        serve(l, SERVICE_store_extended, NO_SITE, OPERANDS(address_of(l, place), value));
    } else if (!has_address(l, place)) {
        bit_run run = run_of(l, place);
        serve(
            l, SERVICE_store_bits, NO_SITE,
            OPERANDS(address_of(l, place->left), run.first, integer_operand(l, run.count), value));
    } else if (place->kind == OPERAND_FIELD && field_shape_of(l->job, place->field)->is_widened) {
        operand *whole = define_temporary(l, l->program->integer_type, value);
        serve(l, SERVICE_copy, NO_SITE,
              OPERANDS(address_of(l, place), address_of(l, whole), size_operand(l, whole->type)));
    } else {
        return false;
    }
    return true;
}

static operand *extended_constant(lowering *l, int64_t value) {
    return to_real(l, integer_operand(l, value), l->program->extended_type);
}

static int64_t scale_of(const type *real) {
    return real->real_format == REAL_CURRENCY ? CURRENCY_SCALE : 1;
}

operand *real_constant(lowering *l, const expression *node) {
    type *of = floating_type(l->program, node->type);
    operand *made = new_operand(l, OPERAND_REAL, of, NULL, NULL);
    made->real = is_fixed_point(node->type) ? __builtin_rintl(node->real * scale_of(node->type))
                                            : node->real;
    return made;
}

/* The number as an extended, still multiplied by the scale of its type. */
static operand *scaled_value(lowering *l, operand *value, const type *from) {
    if (value->type->real_format == REAL_SIX_BYTES) {
        value = helper(l, SERVICE_from_real48, l->program->real_type, OPERANDS(value));
    } else if (from->is_unsigned) {
        value = helper(l, SERVICE_unsigned, l->program->integer_type, OPERANDS(value));
    }
    return to_real(l, value, l->program->extended_type);
}

/* A constant is rounded to what a currency can hold, as in Free Pascal. */
static operand *rescaled(lowering *l, operand *value, const type *from, const type *to) {
    value = scaled_value(l, value, from);
    if (scale_of(from) == scale_of(to)) {
        return value;
    }
    if (value->kind == OPERAND_REAL && scale_of(to) != 1) {
        operand *made = extended_constant(l, 0);
        made->real = __builtin_rintl(value->real * CURRENCY_SCALE);
        return made;
    }
    return real_operation(l, scale_of(to) == 1 ? TOKEN_SLASH : TOKEN_STAR, value,
                          extended_constant(l, CURRENCY_SCALE));
}

operand *convert_stored_real(lowering *l, operand *value, const type *from, type *to, span where) {
    if (value->type == to && from == to) {
        return value;
    }
    value = rescaled(l, value, from, to);
    if (to->real_format == REAL_FLOATING) {
        return to_real(l, value, to);
    }
    int site = add_site(l, where, NULL);
    return is_fixed_point(to) ? ask(l, SERVICE_fixed_point, site,
                                    OPERANDS(value, integer_operand(l, scale_of(to))), to)
                              : ask(l, SERVICE_to_real48, site, OPERANDS(value), to);
}

/* With n the scale of each operand, a product has the scale n1 * n2 and a quotient n1 / n2. Only
 * the difference from the result's scale is made up, so that no digit is lost on the way. */
static operand *scaled_product(lowering *l, const expression *node, operand *left, operand *right) {
    const type *one = node->left->type;
    const type *other = node->right->type;
    operand *scale = extended_constant(l, CURRENCY_SCALE);
    left = scaled_value(l, left, one);
    right = scaled_value(l, right, other);
    if (node->operation == TOKEN_SLASH && scale_of(other) != 1) {
        left = real_operation(l, TOKEN_STAR, left, scale);
        left = scale_of(one) == 1 ? real_operation(l, TOKEN_STAR, left, scale) : left;
    }
    operand *result = lower_arithmetic(l, node, left, right);
    bool is_scaled_twice =
        node->operation == TOKEN_STAR && scale_of(one) != 1 && scale_of(other) != 1;
    return is_scaled_twice ? real_operation(l, TOKEN_SLASH, result, scale) : result;
}

static bool is_floating_variable(const operand *value, const type *of) {
    return of->kind == TYPE_REAL && !is_fixed_point(of) && value->kind != OPERAND_REAL;
}

operand *lower_fixed_point(lowering *l, const expression *node, operand *left, operand *right) {
    type *one = node->left->type;
    type *other = node->right->type;
    if (node->operation == TOKEN_STAR || node->operation == TOKEN_SLASH) {
        return scaled_product(l, node, left, right);
    }
    type *common = common_real(l->program, one, other);
    bool compares = is_relation(node->operation);
    if (compares && scale_of(common) != 1 &&
        (is_floating_variable(left, one) || is_floating_variable(right, other))) {
        common = floating_type(l->program, is_fixed_point(one) ? other : one);
        return compare(l, node->operation, convert(l, left, one, common, node->where),
                       convert(l, right, other, common, node->where));
    }
    left = rescaled(l, left, one, common);
    right = rescaled(l, right, other, common);
    return compares ? compare(l, node->operation, left, right)
                    : lower_arithmetic(l, node, left, right);
}

operand *lower_shown_real(lowering *l, const expression *node) {
    type *of = node->type;
    operand *value = lower_value(l, node);
    if (of->real_format == REAL_CURRENCY) {
        value = convert(l, value, of, of, node->where);
    }
    return convert(l, value, of, floating_type(l->program, of), node->where);
}

static bool is_lent_copy(const expression *actual) {
    return actual->kind == EXPRESSION_CAST && actual->retypes && actual->is_checked;
}

static bool is_widened(const lowering *l, const symbol *formal, const expression *actual) {
    return formal->role != ROLE_VALUE && actual->kind == EXPRESSION_FIELD &&
           field_shape_of(l->job, actual->field)->is_widened;
}

void lend_arguments(lowering *l, const expression *call) {
    const symbol *formal = call->symbol->type->parameters;
    FOR_EACH(actual, call->list) {
        if (actual->kind == EXPRESSION_FIELD) {
            shape_of(l->job, actual->left->type);
        }
        if (is_lent_copy(actual)) {
            remember_place(l, actual->left,
                           stable_place(l, lower_place(l, actual->left, ACCESS_WRITE)));
            remember_place(
                l, actual,
                text_as(l, lower_text(l, actual->left, false), actual->type, actual->where));
        } else if (is_widened(l, formal, actual)) {
            remember_place(l, actual, stable_place(l, lower_place(l, actual, ACCESS_WRITE)));
        }
        formal = formal->next;
    }
}

void take_back_arguments(lowering *l, const expression *call) {
    const symbol *formal = call->symbol->type->parameters;
    FOR_EACH(actual, call->list) {
        if (is_lent_copy(actual)) {
            operand *original = remembered_place(l, actual->left);
            recheck_place(l, original);
            store(l, original,
                  text_as(l, lower_text(l, actual, false), original->type, actual->where),
                  actual->where);
            forget_place(l, actual);
            forget_place(l, actual->left);
        } else if (is_widened(l, formal, actual)) {
            operand *place = remembered_place(l, actual);
            write_place(l, place, place);
            forget_place(l, actual);
        }
        formal = formal->next;
    }
}

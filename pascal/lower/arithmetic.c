/* Arithmetic and the required functions, with each check that the ranges leave possible. */
#include "pascal/lower/turbo.h"

static operand *checked_real(lowering *l, operand *value, span where) {
    value = repeatable(l, value);
    check(l, SERVICE_check_finite, where, NULL, OPERANDS(value));
    return value;
}

/* Testing each real result is one of the costly checks. Without --strict, an overflow is caught
 * when its result is written, rounded or truncated. */
static operand *real_arithmetic(lowering *l, token_kind operation, operand *left, operand *right,
                                span where) {
    bool is_safe = right->kind == OPERAND_REAL && right->real != 0;
    if (operation == TOKEN_SLASH && l->checks && !is_safe) {
        left = repeatable(l, left);
        right = repeatable(l, right);
        check(l, SERVICE_check_divisor, where, NULL, OPERANDS(left, right));
    }
    operand *result = real_operation(l, operation, left, right);
    return l->strict ? checked_real(l, result, where) : result;
}

static operand *integer_arithmetic(lowering *l, token_kind operation, operand *left, operand *right,
                                   span where) {
    range result;
    if (range_of_operation(operation, left->range, right->range, &result) || !checks_overflow(l)) {
        return wrapping(l, operation, left, right);
    }
    ir_service service = operation == TOKEN_PLUS    ? SERVICE_add
                         : operation == TOKEN_MINUS ? SERVICE_subtract
                                                    : SERVICE_multiply;
    step *made = serve(l, service, add_site(l, where, NULL), OPERANDS(left, right));
    return result_of(l, made, l->program->integer_type);
}

static operand *division(lowering *l, const expression *node, operand *left, operand *right) {
    bool is_mod = node->operation == TOKEN_MOD;
    if (is_mod && !has_iso_numbers(l)) {
        return signed_remainder(l, left, right, node->where);
    }
    range result;
    bool is_safe = range_of_operation(node->operation, left->range, right->range, &result);
    if (!is_safe && l->checks) {
        left = repeatable(l, left);
        right = repeatable(l, right);
        check(l, is_mod ? SERVICE_check_modulus : SERVICE_check_quotient, node->where, NULL,
              OPERANDS(left, right));
    }
    bool is_by_constant = right->kind == OPERAND_INTEGER && is_safe;
    if (is_by_constant && (!is_mod || left->range.low >= 0)) {
        return compute(l, node->operation, left, right);
    }
    ir_service name = is_by_constant ? SERVICE_mod_constant : is_mod ? SERVICE_mod : SERVICE_div;
    return with_range(l, function_value(l, name, l->program->integer_type, OPERANDS(left, right)),
                      result);
}

operand *lower_arithmetic(lowering *l, const expression *node, operand *left, operand *right) {
    if (node->type->kind == TYPE_REAL) {
        return real_arithmetic(l, node->operation, left, right, node->where);
    }
    if (node->operation == TOKEN_AND || node->operation == TOKEN_OR ||
        node->operation >= TOKEN_SHL) {
        return lower_bit_operation(l, node, left, right);
    }
    if (node->type->is_unsigned) {
        return unsigned_arithmetic(l, node->operation, left, right, node->where);
    }
    if (node->operation == TOKEN_DIV || node->operation == TOKEN_MOD) {
        return division(l, node, left, right);
    }
    return integer_arithmetic(l, node->operation, left, right, node->where);
}

operand *lower_sign(lowering *l, const expression *node) {
    operand *value = lower_value(l, node->left);
    if (is_fixed_point(node->type)) {
        value = to_real(l, value, l->program->extended_type);
    } else if (node->operation == TOKEN_PLUS || node->type->kind == TYPE_REAL) {
        value = convert(l, value, node->left->type, node->type, node->where);
    }
    if (node->operation == TOKEN_PLUS) {
        return value;
    }
    if (node->type->kind == TYPE_REAL) {
        return real_operation(l, TOKEN_MINUS, value, NULL);
    }
    return integer_arithmetic(l, TOKEN_MINUS, integer_operand(l, 0), value, node->where);
}

static operand *lower_abs(lowering *l, const expression *node, operand *value) {
    if (node->type->is_unsigned) {
        return value;
    }
    if (node->type->kind == TYPE_REAL) {
        return function_value(l, SERVICE_abs_real, node->type, OPERANDS(value));
    }
    range result = ANY_INTEGER;
    if (value->range.low > INT64_MIN) {
        result = range_hull(value->range, (range){0, -value->range.low});
    } else {
        value = repeatable(l, value);
        check(l, SERVICE_check_abs, node->where, NULL, OPERANDS(value));
    }
    if (l->checks) {
        result.low = 0;
    }
    return with_range(l, function_value(l, SERVICE_abs, node->type, OPERANDS(value)), result);
}

static operand *lower_step(lowering *l, const expression *node, operand *value, int64_t step) {
    token_kind direction = step > 0 ? TOKEN_PLUS : TOKEN_MINUS;
    if (node->type->is_unsigned) {
        return unsigned_arithmetic(l, direction, value, integer_operand(l, 1), node->where);
    }
    if (is_turbo(l->job) && !checks_ranges(l)) {
        return narrowed(l, wrapping(l, direction, value, integer_operand(l, 1)), node->type);
    }
    int64_t end = step > 0 ? node->type->high : node->type->low;
    bool is_safe = step > 0 ? value->range.high < end : value->range.low > end;
    if (l->checks && !is_safe) {
        value = repeatable(l, value);
        check(l, SERVICE_check_step, node->where, node->type,
              OPERANDS(value, integer_operand(l, step), integer_operand(l, end)));
    }
    return compute(l, direction, value, integer_operand(l, 1));
}

static operand *lower_real_function(lowering *l, const expression *node, operand *value) {
    static const ir_service functions[REQUIRED_COUNT] = {
        [REQUIRED_SIN] = SERVICE_sin,       [REQUIRED_COS] = SERVICE_cos,
        [REQUIRED_ARCTAN] = SERVICE_arctan, [REQUIRED_EXP] = SERVICE_exp,
        [REQUIRED_LN] = SERVICE_ln,         [REQUIRED_SQRT] = SERVICE_sqrt,
        [REQUIRED_TRUNC] = SERVICE_trunc,   [REQUIRED_ROUND] = SERVICE_round};
    static const ir_service checks[REQUIRED_COUNT] = {
        [REQUIRED_LN] = SERVICE_check_ln,
        [REQUIRED_SQRT] = SERVICE_check_sqrt,
        [REQUIRED_TRUNC] = SERVICE_check_whole,
        [REQUIRED_ROUND] = SERVICE_check_whole,
    };
    required function = node->symbol->required;
    if (checks[function] != NO_SERVICE) {
        value = repeatable(l, value);
        check(l, checks[function], node->where, NULL, OPERANDS(value));
    }
    bool rounds_to_even = function == REQUIRED_ROUND && !has_iso_numbers(l);
    ir_service name = rounds_to_even ? SERVICE_round_to_even : functions[function];
    operand *result = function_value(l, name, node->type, OPERANDS(value));
    return function == REQUIRED_EXP ? checked_real(l, result, node->where) : result;
}

operand *lower_required_function(lowering *l, const expression *node) {
    type *given = floating_type(l->program, node->list->type);
    operand *value = node->symbol->required == REQUIRED_ORD ? lower_bits(l, node->list)
                     : given != node->list->type            ? lower_converted(l, node->list, given)
                                                            : lower_value(l, node->list);
    switch (node->symbol->required) {
    case REQUIRED_ABS:
        return lower_abs(l, node, value);
    case REQUIRED_SQR:
        value = repeatable(l, value);
        if (node->type->is_unsigned) {
            return unsigned_arithmetic(l, TOKEN_STAR, value, value, node->where);
        }
        return node->type->kind == TYPE_REAL
                   ? real_arithmetic(l, TOKEN_STAR, value, value, node->where)
                   : integer_arithmetic(l, TOKEN_STAR, value, value, node->where);
    case REQUIRED_ORD:
        return value;
    case REQUIRED_CHR: {
        type *codes = integer_subrange(l->job, (range){0, node->type->high}, node->where);
        return is_turbo(l->job) ? narrowed(l, value, codes)
                                : convert(l, value, node->list->type, codes, node->where);
    }
    case REQUIRED_SUCC:
        return lower_step(l, node, value, 1);
    case REQUIRED_PRED:
        return lower_step(l, node, value, -1);
    case REQUIRED_ODD:
        return function_value(l, SERVICE_odd, node->type, OPERANDS(value));
    default: {
        type *real = common_real(l->program, node->type, given);
        return lower_real_function(l, node, convert(l, value, given, real, node->where));
    }
    }
}

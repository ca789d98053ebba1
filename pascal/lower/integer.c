/* Turbo Pascal's integers: bit operators, qwords, and values that wrap around. */
#include "pascal/lower/turbo.h"

static operand *integer_function(lowering *l, ir_service name, operands arguments) {
    return function_value(l, name, l->program->integer_type, arguments);
}

operand *narrowed(lowering *l, operand *value, type *to) {
    const shape *stored = shape_of(l->job, to);
    if (range_within(value->range, stored->representable)) {
        return value;
    }
    if (value->kind == OPERAND_INTEGER) {
        return integer_operand(l, wrapped_value(l->job, to, value->integer));
    }
    operand *bits = integer_operand(l, 8 * (int64_t)stored->extent.size);
    ir_service name = stored->representable.low < 0 ? SERVICE_low_signed : SERVICE_low_bits;
    return with_range(l, integer_function(l, name, OPERANDS(value, bits)), stored->representable);
}

static range range_of_bits(token_kind operation, range left, range right) {
    bool are_natural = left.low >= 0 && right.low >= 0;
    if (operation == TOKEN_AND && (left.low >= 0 || right.low >= 0)) {
        int64_t one = left.low >= 0 ? left.high : INT64_MAX;
        int64_t other = right.low >= 0 ? right.high : INT64_MAX;
        return (range){0, one < other ? one : other};
    }
    uint64_t highest = (uint64_t)(left.high | right.high | 1);
    return are_natural ? (range){0, (int64_t)(UINT64_MAX >> __builtin_clzll(highest))}
                       : ANY_INTEGER;
}

/* A shift takes its count modulo the width, as the machine does. */
static operand *lower_shift(lowering *l, const expression *node, operand *left, operand *right) {
    operand *bits = integer_operand(l, 8 * (int64_t)size_of(l->job, node->type));
    bool is_right = node->operation == TOKEN_SHR;
    operand *shifted =
        integer_function(l, is_right ? SERVICE_shr : SERVICE_shl, OPERANDS(left, right, bits));
    if (is_right && left->range.low >= 0) {
        int64_t least = right->kind == OPERAND_INTEGER ? right->integer & (bits->integer - 1) : 0;
        shifted = with_range(l, shifted, (range){0, left->range.high >> least});
    }
    return narrowed(l, shifted, node->type);
}

/* With no `right`, the operation is `not`. */
operand *lower_bit_operation(lowering *l, const expression *node, operand *left, operand *right) {
    token_kind operation = node->operation;
    if (operation == TOKEN_NOT) {
        operand *ones = integer_operand(l, -1);
        return narrowed(l, integer_function(l, SERVICE_xor, OPERANDS(left, ones)), node->type);
    }
    if (operation == TOKEN_SHL || operation == TOKEN_SHR) {
        return lower_shift(l, node, left, right);
    }
    ir_service name = operation == TOKEN_AND  ? SERVICE_and
                      : operation == TOKEN_OR ? SERVICE_or
                                              : SERVICE_xor;
    operand *result = integer_function(l, name, OPERANDS(left, right));
    return with_range(l, result, range_of_bits(operation, left->range, right->range));
}

operand *unsigned_arithmetic(lowering *l, token_kind operation, operand *left, operand *right,
                             span where) {
    static const ir_service names[TOKEN_KINDS] = {[TOKEN_PLUS] = SERVICE_add_unsigned,
                                                  [TOKEN_MINUS] = SERVICE_subtract_unsigned,
                                                  [TOKEN_STAR] = SERVICE_multiply_unsigned,
                                                  [TOKEN_DIV] = SERVICE_div_unsigned,
                                                  [TOKEN_MOD] = SERVICE_mod_unsigned};
    if (operation == TOKEN_DIV || operation == TOKEN_MOD) {
        left = repeatable(l, left);
        right = repeatable(l, right);
        check(l, SERVICE_check_not_zero, where, NULL, OPERANDS(right));
        operand *result = integer_function(l, names[operation], OPERANDS(left, right));
        bool is_bounded = operation == TOKEN_MOD && right->range.low >= 0 && right->range.high > 0;
        return is_bounded ? with_range(l, result, (range){0, right->range.high - 1}) : result;
    }
    if (!checks_overflow(l)) {
        return wrapping(l, operation, left, right);
    }
    return ask(l, names[operation], add_site(l, where, NULL), OPERANDS(left, right),
               l->program->integer_type);
}

/* Turbo Pascal's `mod` has the sign of its left operand. */
operand *signed_remainder(lowering *l, operand *left, operand *right, span where) {
    if (right->range.low <= 0) {
        left = repeatable(l, left);
        right = repeatable(l, right);
        check(l, SERVICE_check_not_zero, where, NULL, OPERANDS(right));
    }
    int64_t most =
        right->range.low >= 0 && right->range.high > 0 ? right->range.high - 1 : INT64_MAX;
    range result = {left->range.low >= 0 ? 0 : -most, most};
    ir_service name =
        right->kind == OPERAND_INTEGER ? SERVICE_remainder_by_constant : SERVICE_remainder;
    return with_range(l, integer_function(l, name, OPERANDS(left, right)),
                      range_common(result, range_hull(left->range, (range){0, 0})));
}

/* Either way round, only values with the top bit clear fit. A constant is taken as its bits. */
operand *convert_signedness(lowering *l, operand *value, const type *from, type *to, span where) {
    if (from->is_unsigned == to->is_unsigned || value->range.low >= 0 ||
        value->kind == OPERAND_INTEGER || !checks_ranges(l)) {
        return value;
    }
    value = repeatable(l, value);
    check(l, SERVICE_check_signedness, where, NULL,
          OPERANDS(value, integer_operand(l, to->is_unsigned)));
    return with_range(l, value, (range){0, INT64_MAX});
}

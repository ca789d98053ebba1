/* Range analysis, by interval arithmetic. Each operand has a range that holds all its possible
 * values, and a check that the range already passes is left out. If b is a byte, then b + 1 lies in
 * 1..256: it cannot overflow, and needs no check as an index of an array[0..999]. */
#include "pascal/lower/lowering.h"

const range ANY_INTEGER = {INT64_MIN, INT64_MAX};

range declared_range(const type *ordinal) {
    return (range){ordinal->low, ordinal->high};
}

bool range_within(range inner, range outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

range range_hull(range one, range other) {
    return (range){one.low < other.low ? one.low : other.low,
                   one.high > other.high ? one.high : other.high};
}

range range_common(range one, range other) {
    return (range){one.low > other.low ? one.low : other.low,
                   one.high < other.high ? one.high : other.high};
}

static bool apply(token_kind operation, int64_t left, int64_t right, int64_t *result) {
    switch (operation) {
    case TOKEN_PLUS:
        return !__builtin_add_overflow(left, right, result);
    case TOKEN_MINUS:
        return !__builtin_sub_overflow(left, right, result);
    case TOKEN_STAR:
        return !__builtin_mul_overflow(left, right, result);
    default:
        *result = right > 0 ? left / right : 0;
        return right > 0;
    }
}

/* Each operation is monotonic in each operand, so its extremes lie at the corners. */
static bool range_by_corners(token_kind operation, range left, range right, range *result) {
    range found = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = 0;
        if (!apply(operation, corner < 2 ? left.low : left.high,
                   corner % 2 == 0 ? right.low : right.high, &value)) {
            return false;
        }
        found = range_hull(found, (range){value, value});
    }
    *result = found;
    return true;
}

bool range_of_operation(token_kind operation, range left, range right, range *result) {
    *result = ANY_INTEGER;
    if (operation != TOKEN_MOD) {
        return range_by_corners(operation, left, right, result);
    }
    if (right.high > 0) {
        *result = (range){0, right.high - 1};
    }
    if (left.low == left.high && right.low == right.high && left.low >= 0 && right.low > 0) {
        result->low = result->high = left.low % right.low;
    }
    return right.low > 0;
}

/* Arithmetic on constants. A division by zero or an overflow makes the value unknown. */
#include "formats/fortran/unit.h"

#include <math.h>
#include <string.h>

static const fortran_value UNKNOWN = {0};

static fortran_value integer(int64_t number, bool exists) {
    return (fortran_value){.is_known = exists, .number = number};
}

static fortran_value text(int64_t length) {
    return (fortran_value){.other = FORTRAN_TEXT, .number = length};
}

/* gfortran rounds each result to its own precision. */
static fortran_value real(double number, bool is_double) {
    number = is_double ? number : (float)number;
    return isfinite(number) ? (fortran_value){.other = is_double ? FORTRAN_DOUBLE : FORTRAN_SINGLE,
                                              .real = number}
                            : UNKNOWN;
}

static bool is_number(fortran_value value) {
    return value.is_known || value.other == FORTRAN_SINGLE || value.other == FORTRAN_DOUBLE;
}

static double as_real(fortran_value value) {
    return value.is_known ? (double)value.number : value.real;
}

static fortran_value whole(double number) {
    return fabs(number) < 0x1p63 ? integer((int64_t)number, true) : UNKNOWN;
}

static fortran_value power(int64_t base, int64_t exponent) {
    if (base == 1 || base == -1) {
        return integer(exponent % 2 == 0 ? 1 : base, true);
    }
    if (base == 0 || exponent < 0) {
        return integer(0, base != 0 || exponent > 0);
    }
    fortran_value result = integer(1, true);
    for (; result.is_known && exponent > 0; exponent--) {
        result.is_known = !__builtin_mul_overflow(result.number, base, &result.number);
    }
    return result;
}

static fortran_value combine_integers(int64_t left, char operation, int64_t right) {
    int64_t result = 0;
    bool has_overflowed = false;
    if (operation == '^') {
        return power(left, right);
    }
    if (operation == '+') {
        has_overflowed = __builtin_add_overflow(left, right, &result);
    } else if (operation == '-') {
        has_overflowed = __builtin_sub_overflow(left, right, &result);
    } else if (operation == '*') {
        has_overflowed = __builtin_mul_overflow(left, right, &result);
    } else if (operation == '<' || operation == '>') {
        result = (left < right) == (operation == '<') ? left : right;
    } else if (right == 0 || left == INT64_MIN) {
        return UNKNOWN;
    } else {
        result = operation == '/' ? left / right : left % right;
    }
    return integer(result, !has_overflowed);
}

static double combine_reals(double left, char operation, double right) {
    switch (operation) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    case '^':
        return pow(left, right);
    case '%':
        return fmod(left, right);
    default:
        return (operation == '<' ? fmin : fmax)(left, right);
    }
}

fortran_value fortran_combine(fortran_value left, char operation, fortran_value right) {
    if (operation == '&') {
        fortran_value length = combine_integers(left.number, '+', right.number);
        bool are_texts = left.other == FORTRAN_TEXT && right.other == FORTRAN_TEXT;
        return are_texts && length.is_known ? text(length.number) : UNKNOWN;
    }
    if (left.is_known && right.is_known) {
        return combine_integers(left.number, operation, right.number);
    }
    if (!is_number(left) || !is_number(right)) {
        return UNKNOWN;
    }
    return real(combine_reals(as_real(left), operation, as_real(right)),
                left.other == FORTRAN_DOUBLE || right.other == FORTRAN_DOUBLE);
}

fortran_value fortran_converted(fortran_value value, fortran_type type) {
    if (type.base == FORTRAN_CHARACTER) {
        return type.length >= 0 ? text(type.length) : value.other == FORTRAN_TEXT ? value : UNKNOWN;
    }
    if (type.base == FORTRAN_INTEGER && is_number(value)) {
        return value.is_known ? value : whole(value.real);
    }
    return type.base == FORTRAN_REAL && is_number(value) ? real(as_real(value), type.length > 4)
                                                         : UNKNOWN;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names != NULL && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

#define IS_AMONG(name, ...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

fortran_value fortran_apply(const char *function, fortran_value argument) {
    double number = as_real(argument);
    if (!is_number(argument)) {
        return integer(argument.number,
                       argument.other == FORTRAN_TEXT && IS_AMONG(function, "LEN"));
    }
    if (IS_AMONG(function, "ABS", "IABS", "DABS")) {
        return fortran_combine(argument, '*', integer(number < 0 ? -1 : 1, true));
    }
    if (IS_AMONG(function, "INT", "IFIX", "IDINT")) {
        return argument.is_known ? argument : whole(number);
    }
    if (IS_AMONG(function, "NINT", "IDNINT", "CEILING", "FLOOR")) {
        return whole(*function == 'C'   ? ceil(number)
                     : *function == 'F' ? floor(number)
                                        : round(number));
    }
    if (IS_AMONG(function, "REAL", "FLOAT", "SNGL", "DBLE")) {
        return real(number, *function == 'D');
    }
    return IS_AMONG(function, "SQRT", "DSQRT")
               ? real(sqrt(number), argument.other == FORTRAN_DOUBLE)
               : UNKNOWN;
}

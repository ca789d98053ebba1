/* Integer constant expressions. Any other operand, a division by zero or an overflow makes the
 * value unknown. */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 200 };

static const fortran_value UNKNOWN = {false, 0};

static fortran_value power(int64_t base, int64_t exponent) {
    if (base == 1 || base == -1) {
        return (fortran_value){true, exponent % 2 == 0 ? 1 : base};
    }
    if (base == 0 || exponent < 0) {
        return (fortran_value){base != 0 || exponent > 0, 0};
    }
    fortran_value result = {true, 1};
    for (; result.is_known && exponent > 0; exponent--) {
        result.is_known = !__builtin_mul_overflow(result.number, base, &result.number);
    }
    return result;
}

/* `operation` is one of + - * / or ^ for a power, % for MOD, < for MIN and > for MAX. */
static fortran_value combine(fortran_value left, char operation, fortran_value right) {
    if (!left.is_known || !right.is_known) {
        return UNKNOWN;
    }
    int64_t result = 0;
    bool has_overflowed = false;
    if (operation == '^') {
        return power(left.number, right.number);
    }
    if (operation == '+') {
        has_overflowed = __builtin_add_overflow(left.number, right.number, &result);
    } else if (operation == '-') {
        has_overflowed = __builtin_sub_overflow(left.number, right.number, &result);
    } else if (operation == '*') {
        has_overflowed = __builtin_mul_overflow(left.number, right.number, &result);
    } else if (operation == '<' || operation == '>') {
        result = (left.number < right.number) == (operation == '<') ? left.number : right.number;
    } else if (right.number == 0 || left.number == INT64_MIN) {
        return UNKNOWN;
    } else {
        result = operation == '/' ? left.number / right.number : left.number % right.number;
    }
    return (fortran_value){!has_overflowed, result};
}

static fortran_value negated(fortran_value value) {
    return combine((fortran_value){true, 0}, '-', value);
}

static void skip_digits(fortran_parser *parser) {
    parser->next += strspn(parser->next, "0123456789");
}

/* number = digits ["." [digits]] [("E" | "D" | "Q") [sign] digits] . */
static fortran_value parse_number(fortran_parser *parser) {
    errno = 0;
    int64_t number = strtoll(parser->next, NULL, 10);
    bool is_integer = errno == 0;
    skip_digits(parser);
    if (fortran_take(parser, ".")) {
        is_integer = false;
        skip_digits(parser);
    }
    if (fortran_take(parser, "E") || fortran_take(parser, "D") || fortran_take(parser, "Q")) {
        is_integer = false;
        parser->next += *parser->next == '+' || *parser->next == '-';
        skip_digits(parser);
    }
    return (fortran_value){is_integer, number};
}

static char operation_named(const char *name) {
    static const struct {
        const char *name;
        char operation;
    } functions[] = {{"MIN", '<'}, {"MIN0", '<'}, {"MAX", '>'}, {"MAX0", '>'},
                     {"MOD", '%'}, {"ABS", '|'},  {"IABS", '|'}};
    for (size_t index = 0; index < sizeof functions / sizeof *functions; index++) {
        if (strcmp(name, functions[index].name) == 0) {
            return functions[index].operation;
        }
    }
    return '\0';
}

/* call = name "(" expression {"," expression} ")" . */
static bool parse_arguments(fortran_parser *parser, const char *name, fortran_value *value) {
    char operation = operation_named(name);
    if (operation == '\0') {
        *value = UNKNOWN;
        parser->next = skip_nested(parser->next, "");
        return fortran_expect(parser, ")");
    }
    if (!parse_fortran_expression(parser, value)) {
        return false;
    }
    if (operation == '|') {
        *value = combine(*value, '>', negated(*value));
        return fortran_expect(parser, ")");
    }
    do {
        fortran_value next = UNKNOWN;
        if (!fortran_expect(parser, ",") || !parse_fortran_expression(parser, &next)) {
            return false;
        }
        *value = combine(*value, operation, next);
    } while (operation != '%' && *parser->next == ',');
    return fortran_expect(parser, ")");
}

/* primary = number | name | call | "(" expression ")" | [name] character-constant . */
static bool parse_primary(fortran_parser *parser, fortran_value *value) {
    *value = UNKNOWN;
    if (isdigit((unsigned char)parser->next[*parser->next == '.'])) {
        *value = parse_number(parser);
        return true;
    }
    if (fortran_take(parser, "(")) {
        return parse_fortran_expression(parser, value) && fortran_expect(parser, ")");
    }
    const char *name = fortran_take_name(parser);
    if (fortran_take(parser, "'")) {
        fortran_take_name(parser);
        return true;
    }
    if (name == NULL) {
        return fortran_fail(parser, "a number or a name");
    }
    if (fortran_take(parser, "(")) {
        return parse_arguments(parser, name, value);
    }
    const fortran_symbol *symbol = shgetp_null(parser->unit->symbols, name);
    *value = symbol != NULL ? symbol->value : UNKNOWN;
    return true;
}

static bool parse_factor(fortran_parser *parser, fortran_value *value);

static bool parse_signed_power(fortran_parser *parser, fortran_value *value) {
    bool is_negative = fortran_take(parser, "-");
    if (!is_negative) {
        fortran_take(parser, "+");
    }
    if (!parse_primary(parser, value)) {
        return false;
    }
    if (fortran_take(parser, "**")) {
        fortran_value exponent = UNKNOWN;
        if (!parse_factor(parser, &exponent)) {
            return false;
        }
        *value = combine(*value, '^', exponent);
    }
    *value = is_negative ? negated(*value) : *value;
    return true;
}

/* factor = [sign] primary ["**" factor] . */
static bool parse_factor(fortran_parser *parser, fortran_value *value) {
    if (parser->depth == DEEPEST_EXPRESSION) {
        return fail_at(fortran_place(parser), "the expression nests more than %d deep",
                       DEEPEST_EXPRESSION);
    }
    parser->depth++;
    bool is_good = parse_signed_power(parser, value);
    parser->depth--;
    return is_good;
}

typedef bool operand_parser(fortran_parser *parser, fortran_value *value);

static bool parse_chain(fortran_parser *parser, operand_parser *parse_operand,
                        const char *operations, fortran_value *value) {
    if (!parse_operand(parser, value)) {
        return false;
    }
    while (*parser->next != '\0' && strchr(operations, *parser->next) != NULL) {
        char operation = *parser->next++;
        fortran_value right = UNKNOWN;
        if (!parse_operand(parser, &right)) {
            return false;
        }
        *value = combine(*value, operation, right);
    }
    return true;
}

/* term = factor {("*" | "/") factor} . */
static bool parse_term(fortran_parser *parser, fortran_value *value) {
    return parse_chain(parser, parse_factor, "*/", value);
}

/* expression = term {("+" | "-") term} . */
bool parse_fortran_expression(fortran_parser *parser, fortran_value *value) {
    return parse_chain(parser, parse_term, "+-", value);
}

bool parse_fortran_constant(fortran_parser *parser, int64_t *number) {
    fortran_parser start = *parser;
    fortran_value value = UNKNOWN;
    if (!parse_fortran_expression(parser, &value)) {
        return false;
    }
    *number = value.number;
    return value.is_known || fortran_fail(&start, "an integer constant");
}

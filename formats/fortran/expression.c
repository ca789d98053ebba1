/* Constant expressions of numbers and character strings. Any other operand makes the value unknown.
 */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 200 };

static const fortran_value UNKNOWN = {0};

static fortran_value negated(fortran_value value) {
    return fortran_combine((fortran_value){.is_known = true}, '-', value);
}

static void skip_digits(fortran_parser *parser) {
    parser->next += strspn(parser->next, "0123456789");
}

/* number = digits ["." [digits]] [("E" | "D" | "Q") [sign] digits] . */
static fortran_value parse_number(fortran_parser *parser) {
    const char *start = parser->next;
    errno = 0;
    int64_t number = strtoll(start, NULL, 10);
    skip_digits(parser);
    if (strspn(parser->next, ".EDQ") == 0) {
        return (fortran_value){.is_known = errno == 0, .number = number};
    }
    if (fortran_take(parser, ".")) {
        skip_digits(parser);
    }
    const char *exponent = parser->next;
    if (fortran_take(parser, "E") || fortran_take(parser, "D") || fortran_take(parser, "Q")) {
        parser->next += *parser->next == '+' || *parser->next == '-';
        skip_digits(parser);
    }
    const char *numeral =
        pool_format(parser->unit->program->pool, "%.*sE%.*s", (int)(exponent - start), start,
                    parser->next > exponent ? (int)(parser->next - exponent - 1) : 0, exponent + 1);
    fortran_value exact = {.other = FORTRAN_DOUBLE, .real = strtod(numeral, NULL)};
    return fortran_converted(
        exact, (fortran_type){FORTRAN_REAL, *exponent == 'D' || *exponent == 'Q' ? 8 : 4});
}

static char operation_named(const char *name) {
    static const struct {
        const char *name;
        char operation;
    } functions[] = {{"MIN", '<'}, {"MIN0", '<'}, {"MAX", '>'}, {"MAX0", '>'}, {"MOD", '%'}};
    for (size_t index = 0; index < sizeof functions / sizeof *functions; index++) {
        if (strcmp(name, functions[index].name) == 0) {
            return functions[index].operation;
        }
    }
    return '\0';
}

bool is_plain_expression(const char *start, const char *end) {
    for (const char *each = start; each < end; each++) {
        bool is_word =
            *each == '.' && isupper((unsigned char)each[1]) && isupper((unsigned char)each[2]);
        bool is_kind = *each == '_' && each > start && !isupper((unsigned char)each[-1]);
        bool is_pair = *each == '(' && (each == start || !isalnum((unsigned char)each[-1])) &&
                       *skip_nested(each + 1, ",") == ',';
        if (is_word || is_kind || is_pair || strchr("=:[<>", *each) != NULL) {
            return false;
        }
    }
    return start < end;
}

/* call = name "(" expression {"," expression} ")" . */
static bool parse_arguments(fortran_parser *parser, const char *name, fortran_value *value) {
    char operation = operation_named(name);
    if (operation == '\0' && !is_plain_expression(parser->next, skip_nested(parser->next, ""))) {
        *value = UNKNOWN;
        parser->next = skip_nested(parser->next, "");
        return fortran_expect(parser, ")");
    }
    if (!parse_fortran_expression(parser, value)) {
        return false;
    }
    if (operation == '\0') {
        *value = *parser->next == ')' ? fortran_apply(name, *value) : UNKNOWN;
        parser->next = skip_nested(parser->next, "");
        return fortran_expect(parser, ")");
    }
    do {
        fortran_value next = UNKNOWN;
        if (!fortran_expect(parser, ",") || !parse_fortran_expression(parser, &next)) {
            return false;
        }
        *value = fortran_combine(*value, operation, next);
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
        int64_t length = parser->statement->lengths[parser->next - parser->statement->text - 1];
        bool is_text = fortran_take_name(parser) == NULL && name == NULL; /* unlike Z'FF' */
        *value = is_text ? (fortran_value){.other = FORTRAN_TEXT, .number = length} : UNKNOWN;
        return true;
    }
    if (name == NULL) {
        return fortran_fail(parser, "a number or a name");
    }
    if (fortran_take(parser, "(")) {
        return parse_arguments(parser, name, value);
    }
    const fortran_symbol *symbol = shgetp_null(parser->unit->symbols, name);
    if (symbol != NULL) {
        *value = fortran_converted(symbol->value, fortran_type_of(parser->unit, symbol));
    }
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
        *value = fortran_combine(*value, '^', exponent);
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
        if (operation == '/' && fortran_take(parser, "/")) {
            operation = '&';
        }
        fortran_value right = UNKNOWN;
        if (!parse_operand(parser, &right)) {
            return false;
        }
        *value = fortran_combine(*value, operation, right);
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

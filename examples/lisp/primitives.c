/* The built-in procedures. Their arguments are roots, and `result` starts as UNSPECIFIED. */
#include "machine.h"

#include <string.h>

#define PRIMITIVE(name)                                                                            \
    static void name(__attribute__((unused)) const value *arguments,                               \
                     __attribute__((unused)) size_t count, __attribute__((unused)) value *result)

static int64_t integer_from(value any) {
    if (!is_integer(any)) {
        fail("expected an integer");
    }
    return to_integer(any);
}

static pair *pair_from(value any) {
    if (!has_type(any, PAIR)) {
        fail("expected a pair");
    }
    return any;
}

static string *string_from(value any) {
    if (!has_type(any, STRING)) {
        fail("expected a string");
    }
    return any;
}

/* ---- Integers ---- */

static int64_t in_range(__int128 number) {
    if (number < SMALLEST_INTEGER || number > LARGEST_INTEGER) {
        fail("integer overflow");
    }
    return (int64_t)number;
}

static int64_t divisor_from(value any) {
    if (integer_from(any) == 0) {
        fail("division by zero");
    }
    return to_integer(any);
}

PRIMITIVE(add) {
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = in_range(sum + integer_from(arguments[i]));
    }
    set_root(result, from_integer(sum));
}

PRIMITIVE(subtract) {
    int64_t difference = count == 1 ? 0 : integer_from(arguments[0]);
    for (size_t i = count == 1 ? 0 : 1; i < count; i++) {
        difference = in_range(difference - integer_from(arguments[i]));
    }
    set_root(result, from_integer(difference));
}

PRIMITIVE(multiply) {
    int64_t product = 1;
    for (size_t i = 0; i < count; i++) {
        product = in_range((__int128)product * integer_from(arguments[i]));
    }
    set_root(result, from_integer(product));
}

PRIMITIVE(quotient) {
    int64_t divisor = divisor_from(arguments[1]);
    set_root(result, from_integer(in_range(integer_from(arguments[0]) / divisor)));
}

PRIMITIVE(remainder_of) {
    int64_t divisor = divisor_from(arguments[1]);
    set_root(result, from_integer(integer_from(arguments[0]) % divisor));
}

static int64_t compare(const value *arguments) {
    return integer_from(arguments[0]) - integer_from(arguments[1]);
}

PRIMITIVE(is_equal) {
    set_root(result, from_boolean(compare(arguments) == 0));
}

PRIMITIVE(is_less) {
    set_root(result, from_boolean(compare(arguments) < 0));
}

PRIMITIVE(is_greater) {
    set_root(result, from_boolean(compare(arguments) > 0));
}

PRIMITIVE(is_at_most) {
    set_root(result, from_boolean(compare(arguments) <= 0));
}

PRIMITIVE(is_at_least) {
    set_root(result, from_boolean(compare(arguments) >= 0));
}

/* ---- Pairs and strings ---- */

PRIMITIVE(cons) {
    set_root(result, arguments[1]);
    prepend(&arguments[0], result);
}

PRIMITIVE(list) {
    set_root(result, EMPTY_LIST);
    while (count > 0) {
        prepend(&arguments[--count], result);
    }
}

PRIMITIVE(car) {
    set_root(result, pair_from(arguments[0])->car);
}

PRIMITIVE(cdr) {
    set_root(result, pair_from(arguments[0])->cdr);
}

PRIMITIVE(set_car) {
    pair *changed = pair_from(arguments[0]);
    strata_gc_store(control.mutator, changed, &changed->car, arguments[1]);
}

PRIMITIVE(set_cdr) {
    pair *changed = pair_from(arguments[0]);
    strata_gc_store(control.mutator, changed, &changed->cdr, arguments[1]);
}

PRIMITIVE(string_append) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length += string_from(arguments[i])->length;
    }
    char *end = new_string(length, result)->text;
    for (size_t i = 0; i < count; i++) {
        const string *part = arguments[i];
        memcpy(end, part->text, part->length);
        end += part->length;
    }
}

/* ---- The rest ---- */

PRIMITIVE(is_same) {
    set_root(result, from_boolean(arguments[0] == arguments[1]));
}

PRIMITIVE(is_false) {
    set_root(result, from_boolean(arguments[0] == FALSE));
}

PRIMITIVE(is_null) {
    set_root(result, from_boolean(arguments[0] == EMPTY_LIST));
}

PRIMITIVE(is_pair) {
    set_root(result, from_boolean(has_type(arguments[0], PAIR)));
}

PRIMITIVE(display) {
    print_value(arguments[0]);
}

PRIMITIVE(newline) {
    putchar('\n');
}

PRIMITIVE(raise_error) {
    const string *message = string_from(arguments[0]);
    fail("%.*s", message->length < BUFSIZ ? (int)message->length : BUFSIZ, message->text);
}

static void count_pair(void *object, size_t bytes, void *count) {
    (void)bytes;
    *(int64_t *)count += strata_gc_type_of(object) == PAIR;
}

PRIMITIVE(live_pairs) {
    int64_t pairs = 0;
    strata_gc_collect(control.mutator);
    strata_gc_walk(control.mutator, count_pair, &pairs);
    set_root(result, from_integer(pairs));
}

void define_primitives(void) {
    static const primitive primitives[] = {
        {"+", 0, SIZE_MAX, add},
        {"-", 1, SIZE_MAX, subtract},
        {"*", 0, SIZE_MAX, multiply},
        {"quotient", 2, 2, quotient},
        {"remainder", 2, 2, remainder_of},
        {"=", 2, 2, is_equal},
        {"<", 2, 2, is_less},
        {">", 2, 2, is_greater},
        {"<=", 2, 2, is_at_most},
        {">=", 2, 2, is_at_least},
        {"cons", 2, 2, cons},
        {"list", 0, SIZE_MAX, list},
        {"car", 1, 1, car},
        {"cdr", 1, 1, cdr},
        {"set-car!", 2, 2, set_car},
        {"set-cdr!", 2, 2, set_cdr},
        {"string-append", 0, SIZE_MAX, string_append},
        {"eq?", 2, 2, is_same},
        {"not", 1, 1, is_false},
        {"null?", 1, 1, is_null},
        {"pair?", 1, 1, is_pair},
        {"display", 1, 1, display},
        {"newline", 0, 0, newline},
        {"error", 1, 1, raise_error},
        {"live-pairs", 0, 0, live_pairs},
    };
    for (size_t i = 0; i < sizeof primitives / sizeof *primitives; i++) {
        set_root(&intern(primitives[i].name)->global, with_tag(&primitives[i], PRIMITIVE_TAG));
    }
}

/* Choosing among routines of one name: the one whose parameters suit the arguments best. */
#include "pascal/check/checker.h"

#include <stdlib.h>

enum { EXACT = 0, WIDENED = 1, NARROWED = 20, CONVERTED = 50, UNTYPED = 200, UNSUITED = 100000 };

static bool is_routine(const symbol *meaning) {
    return meaning != NULL && (meaning->kind == SYMBOL_ROUTINE || meaning->kind == SYMBOL_EXTERNAL);
}

symbol *next_overload(const symbol *one) {
    symbol *next = one->hidden;
    return is_routine(next) && (next->scope == one->scope || one->is_overloaded) ? next : NULL;
}

static int size_of_integer(const type *t) {
    uint64_t spread = (uint64_t)t->high - (uint64_t)t->low;
    return spread <= UINT8_MAX ? 1 : spread <= UINT16_MAX ? 2 : spread <= UINT32_MAX ? 3 : 4;
}

static int integer_cost(checker *c, const type *formal, const expression *actual) {
    const type *given = integer_type_of(c, actual);
    if (is_same_type(formal, given)) {
        return EXACT;
    }
    bool is_literal = actual->type == c->program->literal_type;
    int64_t low = is_literal ? actual->integer : given->low;
    int64_t high = is_literal ? actual->integer : given->high;
    bool fits = !given->is_unsigned && low >= (formal->is_unsigned ? 0 : formal->low) &&
                high <= formal->high;
    int distance = abs(size_of_integer(formal) - size_of_integer(given));
    return (fits ? WIDENED : NARROWED) + 2 * distance + (formal->is_unsigned || formal->low == 0);
}

static int real_cost(const type *formal, const type *given) {
    if (given->kind == TYPE_INTEGER) {
        return CONVERTED + (formal->real_bytes != sizeof(double));
    }
    int distance = (int)formal->real_bytes / 4 - (int)given->real_bytes / 4;
    return distance >= 0 ? distance : NARROWED - distance;
}

static int text_cost(const type *formal, const expression *actual) {
    const type *given = actual->type;
    if (is_any_string(formal) && is_textual(given)) {
        bool is_near =
            given->kind != TYPE_CHAR && formal->is_short_string == given->is_short_string;
        return is_near ? WIDENED : NARROWED + formal->is_short_string;
    }
    return is_textual(formal) && formal->kind != TYPE_CHAR && is_text_constant(actual) ? CONVERTED
                                                                                       : UNSUITED;
}

static int elements_cost(checker *c, const type *element, const expression *actual);

static int value_cost(checker *c, const type *formal, const expression *actual) {
    const type *given = actual->type;
    if (formal->kind == TYPE_INTEGER && given->kind == TYPE_INTEGER) {
        return integer_cost(c, formal, actual);
    }
    if (formal->kind == TYPE_REAL && is_number(given)) {
        return real_cost(formal, given);
    }
    if (formal->pointer == POINTER_ARRAY && is_constructor(actual)) {
        return WIDENED + elements_cost(c, formal->element, actual);
    }
    if (is_assignable(formal, given, false)) {
        return is_same_type(formal, given) ? EXACT : WIDENED;
    }
    return text_cost(formal, actual);
}

static int elements_cost(checker *c, const type *element, const expression *actual) {
    const type *given = actual->type;
    if (!is_constructor(actual)) {
        bool has_elements = is_array(given) || is_counted(given);
        return has_elements && is_same_type(element, given->element) ? WIDENED : UNSUITED;
    }
    int worst = WIDENED;
    FOR_EACH(item, actual->list) {
        int cost = value_cost(c, element, item);
        worst = cost > worst ? cost : worst;
    }
    return worst;
}

static int argument_cost(checker *c, const symbol *formal, const expression *actual) {
    const program *types = c->program;
    const type *wanted = formal->type;
    if (actual->type == NULL) {
        return wanted->pointer == POINTER_CLOSURE || formal->role == ROLE_ROUTINE ? EXACT
                                                                                  : UNSUITED;
    }
    if (wanted == types->untyped_type || wanted == types->any_values_type) {
        return UNTYPED;
    }
    if (wanted == types->any_text_type) {
        return is_textual(actual->type) ? NARROWED : UNSUITED;
    }
    if (wanted == types->any_file_type) {
        return actual->type->kind == TYPE_FILE ? WIDENED : UNSUITED;
    }
    if (wanted->is_open) {
        return elements_cost(c, wanted->element, actual);
    }
    if (formal->role == ROLE_VAR) {
        return is_conformable(actual->type, wanted) ? !is_same_type(actual->type, wanted)
                                                    : UNSUITED;
    }
    return value_cost(c, wanted, actual);
}

static bool takes_count(const symbol *candidate, const expression *arguments) {
    const symbol *formal = written_parameters(candidate->type);
    for (; formal != NULL && arguments != NULL; formal = formal->next) {
        arguments = arguments->next;
    }
    return arguments == NULL && (formal == NULL || formal->first_value != NULL);
}

static int call_cost(checker *c, const symbol *candidate, const expression *arguments) {
    int total = 0;
    const symbol *formal = written_parameters(candidate->type);
    FOR_EACH(actual, arguments) {
        total += total < UNSUITED ? argument_cost(c, formal, actual) : 0;
        formal = formal->next;
    }
    return total;
}

symbol *best_overload(checker *c, symbol *first, const expression *arguments) {
    symbol *best = NULL;
    int least = UNSUITED;
    for (symbol *each = first; each != NULL; each = next_overload(each)) {
        int cost = takes_count(each, arguments) ? call_cost(c, each, arguments) : UNSUITED;
        if (cost < least) {
            least = cost;
            best = each;
        }
    }
    return best;
}

/* A routine that needs arguments and has none is being passed, and waits for its parameter. */
static bool is_being_passed(checker *c, const expression *actual) {
    const symbol *meaning =
        actual->kind == EXPRESSION_NAME ? meaning_of(&actual->identifier) : NULL;
    return meaning != NULL && meaning->kind == SYMBOL_ROUTINE && !takes_count(meaning, NULL) &&
           function_named(c, actual->identifier.name) == NULL &&
           !is_opened_field(c, actual->identifier.name);
}

/* Returns whether every argument has a type. */
static bool check_each(checker *c, expression *arguments) {
    bool are_known = true;
    FOR_EACH(actual, arguments) {
        are_known &= is_being_passed(c, actual) || check_expression(c, actual)->kind != TYPE_ERROR;
    }
    return are_known;
}

static const symbol *name_parameter(const symbol *candidate) {
    FOR_EACH(formal, candidate->type->parameters) {
        if (formal->role == ROLE_NAME) {
            return formal;
        }
    }
    return NULL;
}

/* The built-in routine that a chain of overloads adds to, or null. */
static symbol *builtin_behind(symbol *each) {
    while (next_overload(each) != NULL) {
        each = next_overload(each);
    }
    bool adds =
        each->is_overloaded && each->hidden != NULL && each->hidden->kind == SYMBOL_REQUIRED;
    return adds ? each->hidden : NULL;
}

symbol *choose_overload(checker *c, expression *call, symbol *first) {
    symbol *builtin = builtin_behind(first);
    symbol *only = first;
    int count = builtin != NULL ? 2 : 0;
    for (symbol *each = first; each != NULL; each = next_overload(each)) {
        if (takes_count(each, call->list)) {
            only = each;
            count++;
        }
    }
    if (count <= 1) {
        return only;
    }
    if (!check_each(c, call->list)) {
        return NULL;
    }
    symbol *best = best_overload(c, first, call->list);
    const char *called = spelling(c->job, call->identifier.where);
    if (best == NULL && builtin == NULL) {
        report(c->job, call->where, "no routine called '%s' takes arguments of these types",
               called);
    } else if (best != NULL && name_parameter(best) != NULL) {
        report(c->job, call->where, "'%s' is overloaded, so it cannot take arguments by name",
               called);
        return NULL;
    }
    return best != NULL ? best : builtin;
}

/* How well one argument suits one parameter. The levels are Free Pascal's, so that the same
 * overload wins. */
#include "pascal/check/overload.h"
#include "pascal/check/turbo.h"
#include "pascal/check/wide.h"

static fit at_level(fit_level level) {
    return (fit){.level = level};
}

static widest_real least(const type *integer) {
    return integer->is_unsigned ? 0 : (widest_real)integer->low;
}

static widest_real greatest(const type *integer) {
    return integer->is_unsigned ? (widest_real)UINT64_MAX : (widest_real)integer->high;
}

/* The smallest predeclared type for these values, signed if that is no larger. */
static const type *storage_for(checker *c, int64_t low, int64_t high) {
    const type *plain = covering_type(c, low, high);
    const type *with_sign = covering_type(c, low < 0 ? low : -1, high);
    return with_sign->high <= plain->high ? with_sign : plain;
}

static bool have_same_storage(checker *c, const type *one, const type *other) {
    return one->is_unsigned == other->is_unsigned &&
           storage_for(c, one->low, one->high) == storage_for(c, other->low, other->high);
}

static const type *integer_type(checker *c, const expression *value) {
    bool is_literal = value->type == c->program->literal_type;
    return is_literal ? storage_for(c, value->integer, value->integer) : value->type;
}

static fit integer_fit(checker *c, const type *wanted, const expression *actual) {
    const type *given = integer_type(c, actual);
    if (given == wanted) {
        return at_level(FIT_EXACT);
    }
    if (least(given) < least(wanted) || greatest(given) > greatest(wanted)) {
        return at_level(have_same_storage(c, given, wanted) ? FIT_1 : FIT_3);
    }
    widest_real slack = (least(given) - least(wanted)) + (greatest(wanted) - greatest(given));
    return (fit){FIT_EQUAL, slack, (least(given) < 0) != (least(wanted) < 0)};
}

static int precision(const type *real) {
    return real->real_bytes <= sizeof(float) ? 1 : real->real_bytes <= sizeof(double) ? 2 : 4;
}

/* Where either is a `currency`, a `comp` or a `real48`. */
static fit_level stored_real_fit(const type *wanted, const type *given) {
    if (wanted->real_format == given->real_format) {
        return FIT_EQUAL;
    }
    if (given->real_format == REAL_CURRENCY && wanted->real_format == REAL_FLOATING) {
        return is_extended(wanted) ? FIT_1 : precision(wanted) == 1 ? FIT_3 : FIT_2;
    }
    return is_extended(given) || precision(wanted) == 1 ? FIT_2 : FIT_1;
}

static fit real_fit(const type *wanted, const type *given) {
    enum { COST_OF_LOSS = 16 };
    if (given->kind == TYPE_INTEGER) {
        return at_level(precision(wanted) == 1 ? FIT_3 : FIT_4);
    }
    if (wanted != given &&
        (wanted->real_format != REAL_FLOATING || given->real_format != REAL_FLOATING)) {
        return at_level(stored_real_fit(wanted, given));
    }
    int gain = precision(wanted) - precision(given);
    return (fit){wanted == given ? FIT_EXACT : FIT_EQUAL, gain >= 0 ? gain : -gain * COST_OF_LOSS,
                 false};
}

/* Free Pascal adds short strings and characters as a short string, even under {$H+}. */
static bool is_short_sum(const expression *node) {
    for (; node->kind == EXPRESSION_BINARY; node = node->left) {
        if (!is_short_sum(node->right)) {
            return false;
        }
    }
    return node->type->is_short_string || node->type->kind == TYPE_CHAR;
}

static fit_level string_fit(checker *c, const type *wanted, const expression *actual) {
    const type *given = actual->type;
    bool wants_short = wanted->is_short_string;
    if (actual->kind == EXPRESSION_STRING) {
        return wants_short == ((c->switches & SWITCH_LONG_STRINGS) == 0) ? FIT_EQUAL : FIT_1;
    }
    if (given->kind == TYPE_CHAR) {
        return wants_short ? FIT_1 : FIT_2;
    }
    if (given->is_short_string) {
        return wants_short ? FIT_EQUAL : FIT_3;
    }
    if (given->pointer == POINTER_STRING) {
        return wants_short ? FIT_6 : FIT_EQUAL;
    }
    if (is_array(given)) {
        bool is_short = !given->is_open &&
                        (uint64_t)given->index->high - (uint64_t)given->index->low < UINT8_MAX;
        return wants_short == is_short ? FIT_1 : FIT_2;
    }
    return wants_short ? FIT_4 : FIT_2;
}

/* For a `pchar` or an array of characters. */
static fit_level characters_fit(const type *wanted, const expression *actual) {
    const type *given = actual->type;
    bool is_character = given->kind == TYPE_CHAR;
    if (is_array(wanted)) {
        return is_character                                       ? FIT_2
               : is_text_constant(actual) || is_any_string(given) ? FIT_1
                                                                  : FIT_NONE;
    }
    if (is_text_constant(actual)) {
        return is_character ? FIT_1 : FIT_2;
    }
    return is_char_array(given) && given->index->low == 0 ? FIT_1 : FIT_NONE;
}

static fit_level to_wide_fit(const type *wanted, const expression *actual) {
    const type *given = actual->type;
    if (wanted->pointer == POINTER_STRING && is_textual(given)) {
        return given->is_short_string ? FIT_5 : given->pointer == POINTER_STRING ? FIT_4 : FIT_3;
    }
    if (is_ordinal(wanted)) {
        return given->kind == TYPE_CHAR ? FIT_1 : FIT_NONE;
    }
    return !is_text_constant(actual) ? FIT_NONE : given->kind == TYPE_CHAR ? FIT_2 : FIT_3;
}

static fit_level from_wide_fit(const type *wanted, const expression *actual) {
    bool is_string = actual->type->pointer == POINTER_STRING;
    if (points_to_object(wanted) && is_textual(wanted) && actual->kind == EXPRESSION_ORDINAL) {
        return FIT_5;
    }
    if (points_to_object(wanted) && is_wide_text(wanted) && actual->kind == EXPRESSION_ORDINAL) {
        return FIT_6;
    }
    if (is_wide_text(wanted)) {
        return wanted->pointer == POINTER_STRING || (!is_ordinal(wanted) && is_constant(actual))
                   ? FIT_1
                   : FIT_NONE;
    }
    if (is_any_string(wanted)) {
        return (is_string ? FIT_2 : FIT_3) +
               (wanted->is_short_string && (is_string || is_ordinal(actual->type)));
    }
    return wanted->kind == TYPE_CHAR && is_ordinal(actual->type) ? FIT_3 : FIT_NONE;
}

static fit_level pointer_fit(const type *wanted, const type *given) {
    if (is_nil(given)) {
        return wanted->is_untyped                  ? FIT_EXACT
               : wanted->pointer == POINTER_STRING ? FIT_OPERATOR
                                                   : FIT_1;
    }
    if (wanted->is_untyped == given->is_untyped) {
        return FIT_EQUAL;
    }
    return is_textual(given) ? FIT_2 : FIT_1;
}

static fit_level lowered(fit_level level, int steps) {
    return level >= FIT_6 ? level : level + steps > FIT_6 ? FIT_6 : level + steps;
}

/* A list in brackets has the type of its first item, or of a later integer that covers that. */
static const expression *leading_item(checker *c, const expression *list) {
    const expression *leader = list->list;
    FOR_EACH(item, list->list) {
        bool are_integers = item->type->kind == TYPE_INTEGER && leader->type->kind == TYPE_INTEGER;
        if (are_integers && integer_fit(c, integer_type(c, item), leader).level <= FIT_EQUAL) {
            leader = item;
        }
    }
    return leader;
}

/* It suits as that item does, less `steps`. */
static fit_level list_fit(checker *c, const type *element, const expression *list, int steps) {
    FOR_EACH(item, list->list) {
        if (value_fit(c, element, item).level == FIT_NONE) {
            return FIT_NONE;
        }
    }
    fit own =
        list->list != NULL ? value_fit(c, element, leading_item(c, list)) : at_level(FIT_EQUAL);
    return lowered(own.level > FIT_EQUAL ? own.level : own.distance > 0 ? FIT_1 : FIT_EQUAL, steps);
}

static fit_level other_fit(checker *c, const type *wanted, const expression *actual) {
    const type *given = actual->type;
    if (is_wide_text(wanted) != is_wide_text(given) ||
        (is_wide_text(wanted) &&
         (wanted->kind != given->kind || wanted->pointer != given->pointer))) {
        fit_level level =
            is_wide_text(given) ? from_wide_fit(wanted, actual) : to_wide_fit(wanted, actual);
        if (level != FIT_NONE) {
            return level;
        }
    }
    if (is_any_string(wanted) && is_textual(given)) {
        return string_fit(c, wanted, actual);
    }
    if (wanted->pointer == POINTER_ARRAY && is_constructor(actual)) {
        return list_fit(c, wanted->element, actual, 2);
    }
    if (wanted->pointer == POINTER_ARRAY && is_array(given)) {
        return is_same_type(wanted->element, given->element) ? FIT_2 : FIT_NONE;
    }
    if (wanted == c->program->pointer_type && given->pointer == POINTER_CLOSURE) {
        return FIT_1;
    }
    if (wanted->kind == TYPE_BOOLEAN && given->kind == TYPE_BOOLEAN &&
        (wanted->is_c_boolean != given->is_c_boolean ||
         wanted->least_bytes != given->least_bytes)) {
        return FIT_1;
    }
    if (!is_assignable(wanted, given, false)) {
        return is_textual(wanted) && wanted->kind != TYPE_CHAR ? characters_fit(wanted, actual)
                                                               : FIT_NONE;
    }
    if (wanted->kind == TYPE_POINTER) {
        return pointer_fit(wanted, given);
    }
    bool is_narrower =
        is_ordinal(wanted) && (given->low < wanted->low || given->high > wanted->high);
    return is_narrower || wanted->kind == TYPE_ENUMERATION ? FIT_1 : FIT_EQUAL;
}

fit value_fit(checker *c, const type *wanted, const expression *actual) {
    const type *given = actual->type;
    if (wanted->kind == TYPE_INTEGER && given->kind == TYPE_INTEGER) {
        return integer_fit(c, wanted, actual);
    }
    if (wanted->kind == TYPE_REAL && is_number(given)) {
        return real_fit(wanted, given);
    }
    if (given == c->program->long_string_type && is_short_sum(actual)) {
        return value_fit(
            c, wanted,
            &(expression){.kind = EXPRESSION_CALL, .type = c->program->short_string_type});
    }
    return at_level(wanted == given ? FIT_EXACT : other_fit(c, wanted, actual));
}

static fit_level open_array_fit(checker *c, const type *element, const expression *actual) {
    const type *given = actual->type;
    if (is_constructor(actual)) {
        return element->is_variant_record ? FIT_EQUAL : list_fit(c, element, actual, 1);
    }
    if ((is_array(given) || is_counted(given)) && is_same_type(element, given->element)) {
        if (is_any_string(given)) {
            return FIT_6;
        }
        return is_counted(given) ? FIT_2 : actual->kind == EXPRESSION_STRING ? FIT_1 : FIT_EQUAL;
    }
    return is_same_type(element, given) ? FIT_3 : FIT_NONE;
}

static fit_level variable_fit(checker *c, const type *wanted, const type *given) {
    if (is_same_type(given, wanted)) {
        return given == wanted ? FIT_EXACT : FIT_EQUAL;
    }
    if (lends_string(c, wanted, given)) {
        return FIT_EQUAL;
    }
    return is_conformable(given, wanted) ? FIT_1 : FIT_NONE;
}

/* `format` takes such a list directly, and any other as an `array of const`. */
static bool lists_plain_values(const expression *actual) {
    FOR_EACH(item, is_constructor(actual) ? actual->list : NULL) {
        if (!is_number(item->type) && !is_textual(item->type)) {
            return false;
        }
    }
    return is_constructor(actual);
}

/* The parameters that take more than one type, as those of the built-in units do. */
static bool find_open_fit(checker *c, const type *wanted, const expression *actual,
                          fit_level *level) {
    const program *types = c->program;
    if (wanted == types->untyped_type) {
        *level = FIT_6;
    } else if (wanted == types->any_values_type) {
        *level = lists_plain_values(actual) ? FIT_EXACT : FIT_NONE;
    } else if (wanted == types->any_text_type) {
        bool is_string = is_any_string(actual->type) || actual->kind == EXPRESSION_STRING;
        *level = is_string                    ? FIT_EQUAL
                 : is_textual(actual->type)   ? FIT_1
                 : is_wide_text(actual->type) ? FIT_3
                                              : FIT_NONE;
    } else if (wanted == types->any_file_type) {
        *level = actual->type->kind == TYPE_FILE ? FIT_1 : FIT_NONE;
    } else if (wanted->is_open) {
        *level = open_array_fit(c, wanted->element, actual);
    } else {
        return false;
    }
    return true;
}

/* A routine's bare name has no type until its parameter is known. */
static fit_level routine_fit(const symbol *formal, const expression *actual) {
    const type *wanted = formal->type;
    if (wanted->pointer != POINTER_CLOSURE && formal->role != ROLE_ROUTINE) {
        return FIT_NONE;
    }
    const type *signature = formal->role == ROLE_ROUTINE ? wanted : wanted->element;
    const expression *named = actual->kind == EXPRESSION_ADDRESS ? actual->left : actual;
    for (const symbol *each = meaning_of(&named->identifier); each != NULL;
         each = next_overload(each)) {
        if (are_congruent(signature, each->type)) {
            return FIT_EQUAL;
        }
    }
    return FIT_NONE;
}

fit argument_fit(checker *c, const symbol *formal, const expression *actual) {
    const type *wanted = formal->type;
    fit found = at_level(FIT_NONE);
    if (actual->type == NULL) {
        return at_level(routine_fit(formal, actual));
    }
    if (find_open_fit(c, wanted, actual, &found.level)) {
        return found;
    }
    if (formal->role == ROLE_VAR || wanted->kind == TYPE_CONFORMANT) {
        return at_level(variable_fit(c, wanted, actual->type));
    }
    found = value_fit(c, wanted, actual);
    if (found.level == FIT_NONE && may_imply_call(c, actual)) {
        return value_fit(
            c, wanted,
            &(expression){.kind = EXPRESSION_CALL, .type = result_type(actual->type->element)});
    }
    bool is_converted = found.level == FIT_NONE && find_conversion(c, ":=", wanted, actual) != NULL;
    return is_converted ? at_level(FIT_OPERATOR) : found;
}

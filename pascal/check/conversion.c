/* The conversions that are calls: an overloaded `:=`, and Turbo Pascal's call of a procedural
 * variable by its bare name. */
#include "pascal/check/overload.h"

static bool makes(const symbol *conversion, const type *wanted) {
    const type *made = result_type(conversion->type);
    return made != NULL &&
           (is_same_type(made, wanted) || (made->is_short_string && wanted->is_short_string));
}

symbol *find_conversion(checker *c, const char *sign, const type *wanted,
                        const expression *actual) {
    symbol *best = NULL;
    fit best_fit = {.level = FIT_NONE};
    for (symbol *each = intern(c->job, sign)->meaning; each != NULL; each = next_overload(each)) {
        const symbol *formal = written_parameters(each->type);
        if (formal == NULL || formal->next != NULL || !makes(each, wanted)) {
            continue;
        }
        fit own = value_fit(c, formal->type, actual);
        if (own.level < best_fit.level ||
            (own.level == best_fit.level && own.distance < best_fit.distance)) {
            best = each;
            best_fit = own;
        }
    }
    return best;
}

bool convert_by_operator(checker *c, const char *sign, const type *wanted, expression *value) {
    symbol *conversion = find_conversion(c, sign, wanted, value);
    if (conversion == NULL) {
        return false;
    }
    identifier id = {.name = conversion->identifier.name, .where = value->where};
    become(value, &(expression){.identifier = id, .list = detach(c, value)});
    check_call_of(c, value, conversion);
    return true;
}

bool may_imply_call(checker *c, const expression *value) {
    const type *given = value->type;
    return is_turbo(c->job) && c->job->dialect->implies_call && given->pointer == POINTER_CLOSURE &&
           value->kind != EXPRESSION_CLOSURE && !value->is_address &&
           written_parameters(given->element) == NULL && result_type(given->element) != NULL;
}

type *imply_call(checker *c, expression *value) {
    if (may_imply_call(c, value)) {
        become(value, &(expression){.kind = EXPRESSION_CALL, .left = detach(c, value)});
        check_call(c, value, true);
    }
    return value->type;
}

/* Choosing among routines of one name: the one whose parameters suit the arguments best. */
#include "pascal/check/overload.h"

/* How well all of a call's arguments suit one routine. */
typedef struct ranking {
    int count[FIT_NONE + 1]; /* of the arguments at each level */
    widest_real distance;
    int sign_changes;
    uint64_t bytes; /* of the parameters that are numbers */
} ranking;

static bool is_routine(const symbol *meaning) {
    return meaning != NULL && (meaning->kind == SYMBOL_ROUTINE || meaning->kind == SYMBOL_EXTERNAL);
}

/* Routines of other units and blocks are hidden, unless this one says `overload`. The built-in
 * units all count as one. */
symbol *next_overload(const symbol *one) {
    symbol *next = one->hidden;
    if (!is_routine(next)) {
        return NULL;
    }
    bool is_sibling =
        next->scope == one->scope && (next->module == one->module || one->module->is_library);
    return is_sibling || one->is_overloaded ? next : NULL;
}

/* `unit.name` means only the routines of that unit. */
static symbol *next_candidate(const symbol *one, bool is_qualified) {
    symbol *next = next_overload(one);
    bool is_foreign = next != NULL && next->module != one->module && !one->module->is_library;
    return is_qualified && is_foreign ? NULL : next;
}

static bool takes_count(const symbol *candidate, const expression *arguments) {
    const symbol *formal = written_parameters(candidate->type);
    for (; formal != NULL && arguments != NULL; formal = formal->next) {
        arguments = arguments->next;
    }
    return arguments == NULL && (formal == NULL || formal->first_value != NULL);
}

static ranking rank(checker *c, const symbol *candidate, const expression *arguments) {
    ranking total = {.count[FIT_NONE] = !takes_count(candidate, arguments)};
    const symbol *formal = written_parameters(candidate->type);
    for (; arguments != NULL && total.count[FIT_NONE] == 0; arguments = arguments->next) {
        fit each = argument_fit(c, formal, arguments);
        total.count[each.level]++;
        total.distance += each.distance;
        total.sign_changes += each.changes_sign;
        total.bytes += is_number(formal->type) ? type_bytes(c->job, formal->type) : 0;
        formal = formal->next;
    }
    return total;
}

/* Negative if `one` is the better: it has fewer arguments at the worst level where they differ. */
static int compare_rankings(const ranking *one, const ranking *other) {
    for (fit_level level = FIT_NONE; level > FIT_EXACT; level--) {
        if (one->count[level] != other->count[level]) {
            return one->count[level] - other->count[level];
        }
    }
    if (one->distance != other->distance) {
        return one->distance > other->distance ? 1 : -1;
    }
    return one->sign_changes - other->sign_changes;
}

/* `rival` ends as a routine declared beside the best that suits just as well, or null. Between
 * built-in routines a draw goes to the one that loses least. */
static symbol *find_best(checker *c, symbol *first, bool is_qualified, const expression *arguments,
                         symbol **rival) {
    symbol *best = *rival = NULL;
    ranking least = {0};
    for (symbol *each = first; each != NULL; each = next_candidate(each, is_qualified)) {
        ranking own = rank(c, each, arguments);
        int order = own.count[FIT_NONE] != 0 ? 1
                    : best == NULL           ? -1
                                             : compare_rankings(&own, &least);
        if (order < 0 || (order == 0 && best->module->is_library && own.bytes > least.bytes)) {
            best = each;
            least = own;
            *rival = NULL;
        } else if (order == 0 && !best->module->is_library && each->module == best->module &&
                   each->scope == best->scope) {
            *rival = each;
        }
    }
    return best;
}

symbol *best_overload(checker *c, symbol *first, const expression *arguments) {
    symbol *rival = NULL;
    return find_best(c, first, false, arguments, &rival);
}

/* A routine that needs arguments and has none is being passed, and waits for its parameter. So
 * does the address of one of several overloads. */
static bool is_being_passed(checker *c, const expression *actual) {
    const expression *named = actual->kind == EXPRESSION_ADDRESS ? actual->left : actual;
    const symbol *meaning = named->kind == EXPRESSION_NAME ? meaning_of(&named->identifier) : NULL;
    if (meaning == NULL || meaning->kind != SYMBOL_ROUTINE ||
        is_opened_field(c, named->identifier.name)) {
        return false;
    }
    if (named != actual) {
        return next_overload(meaning) != NULL;
    }
    for (const symbol *each = meaning; each != NULL; each = next_overload(each)) {
        if (takes_count(each, NULL) && result_type(each->type) != NULL) {
            return false;
        }
    }
    return function_named(c, named->identifier.name) == NULL;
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
    bool is_qualified = call->identifier.meaning != NULL;
    for (symbol *each = first; each != NULL; each = next_candidate(each, is_qualified)) {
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
    symbol *rival = NULL;
    symbol *best = find_best(c, first, is_qualified, call->list, &rival);
    const char *called = spelling(c->job, call->identifier.where);
    if (best == NULL && builtin == NULL) {
        report(c->job, call->where, "no routine called '%s' takes arguments of these types",
               called);
    } else if (rival != NULL) {
        report(c->job, call->where,
               "the routines called '%s' on lines %u and %u suit these arguments equally; cast one "
               "to choose",
               called, line_number(c->job, rival->identifier.where),
               line_number(c->job, best->identifier.where));
    } else if (best != NULL && name_parameter(best) != NULL) {
        report(c->job, call->where, "'%s' is overloaded, so it cannot take arguments by name",
               called);
        return NULL;
    }
    return best != NULL ? best : builtin;
}

/* Calls of the program's own routines, and their arguments. */
#include "pascal/check/checker.h"

bool check_argument_count(checker *c, expression *call, int wanted) {
    int given = 0;
    FOR_EACH(argument, call->list) {
        given++;
    }
    if (given != wanted) {
        report(c->job, call->where, "'%s' takes %d argument%s, but is given %d",
               spelling(c->job, call->identifier.where), wanted, wanted == 1 ? "" : "s", given);
    }
    return given == wanted;
}

static void check_routine_argument(checker *c, const symbol *formal, expression *actual) {
    if (actual->kind != EXPRESSION_NAME) {
        report(c->job, actual->where, "the parameter '%s' needs the name of %s",
               formal->identifier.name->text, describe_symbol(formal));
        return;
    }
    symbol *passed = look_up(c, &actual->identifier);
    if (passed->kind == SYMBOL_REQUIRED) {
        report(c->job, actual->where, "'%s' is built in and cannot be passed; wrap it in your own",
               spelling(c->job, actual->where));
    } else if (passed->kind == SYMBOL_TYPE || passed->type->kind != TYPE_ROUTINE) {
        report_misuse(c, &actual->identifier, passed, describe_symbol(formal));
    } else if (!are_congruent(formal->type, passed->type)) {
        report(c->job, actual->where, "the parameters or result of '%s' differ from those of '%s'",
               spelling(c->job, actual->where), formal->identifier.name->text);
    } else if (passed->kind == SYMBOL_VARIABLE) {
        become_variable(c, actual, passed);
    } else {
        actual->kind = EXPRESSION_ROUTINE;
        actual->symbol = passed;
        actual->type = passed->type;
        passed->routine->is_passed = true;
    }
}

static void refuse_type(checker *c, const symbol *formal, const expression *actual) {
    report(c->job, actual->where, "the %sparameter '%s' needs %s%s, but is given %s",
           formal->role == ROLE_VAR ? "var " : "", formal->identifier.name->text,
           formal->type->kind == TYPE_CONFORMANT ? "" : "exactly the type ",
           describe_type(c->job, formal->type), describe_type(c->job, actual->type));
}

static void check_var_argument(checker *c, const symbol *formal, expression *actual) {
    if (!require_variable(c, actual, "a var parameter")) {
        return;
    }
    note_change(c, actual);
    bool is_tag = actual->kind == EXPRESSION_FIELD && actual->field->selects != NULL;
    if (!is_conformable(actual->type, formal->type)) {
        refuse_type(c, formal, actual);
    } else if (c->strict && (is_tag || is_in_packed(actual))) {
        report(c->job, actual->where, "ISO 7185 cannot pass %s as a var parameter",
               is_tag ? "a tag field" : "part of a packed variable");
    }
}

static void check_value_argument(checker *c, const symbol *formal, expression *actual) {
    if (formal->type->kind != TYPE_CONFORMANT) {
        check_assignable(c, formal->type, actual, "pass %s where %s is needed");
    } else if (actual->type->kind == TYPE_CONFORMANT) {
        report(c->job, actual->where,
               "a conformant array cannot be passed on by value; make '%s' a var parameter",
               formal->identifier.name->text);
    } else if (!is_conformable(actual->type, formal->type)) {
        refuse_type(c, formal, actual);
    }
}

static bool share_bounds(const type *one, const type *other) {
    return one == other || (is_string(one) && are_compatible(one, other, true)) ||
           one->kind == TYPE_ERROR || other->kind == TYPE_ERROR;
}

static void check_arguments(checker *c, expression *call) {
    const symbol *formal = call->symbol->type->parameters;
    const expression *previous = NULL;
    for (expression *actual = call->list; actual != NULL; actual = actual->next) {
        if (formal->role == ROLE_ROUTINE) {
            check_routine_argument(c, formal, actual);
        } else {
            check_expression(c, actual);
            (formal->role == ROLE_VAR ? check_var_argument : check_value_argument)(c, formal,
                                                                                   actual);
        }
        if (formal->type->kind == TYPE_CONFORMANT && !formal->starts_section && previous != NULL &&
            !share_bounds(previous->type, actual->type)) {
            report(c->job, actual->where, "arrays that share one pair of bounds need one type");
        }
        previous = actual;
        formal = formal->next;
    }
}

static void check_declared_call(checker *c, expression *node) {
    symbol *called = node->symbol;
    int count = 0;
    FOR_EACH(parameter, called->type->parameters) {
        count++;
    }
    if (called->kind == SYMBOL_VARIABLE) {
        become_variable(c, node, called);
    }
    node->kind = EXPRESSION_CALL;
    node->type = called->type->element;
    node->has_call = true;
    if (check_argument_count(c, node, count)) {
        check_arguments(c, node);
    }
    call_fact fact = {.callee = called->routine};
    arrput(c->calls, fact);
}

static bool is_callable(const symbol *meaning, bool wants_result) {
    if (meaning->kind == SYMBOL_REQUIRED) {
        return wants_result == (meaning->required < REQUIRED_FIRST_PROCEDURE);
    }
    return meaning->kind != SYMBOL_TYPE && meaning->type->kind == TYPE_ROUTINE &&
           wants_result == (meaning->type->element != NULL);
}

void check_call(checker *c, expression *node, bool wants_result) {
    if (is_opened_field(c, node->identifier.name)) {
        report(c->job, node->where, "in this 'with', '%s' is a field and cannot be called",
               spelling(c->job, node->identifier.where));
        fail(c, node);
        return;
    }
    node->symbol = look_up(c, &node->identifier);
    if (!is_callable(node->symbol, wants_result)) {
        const char *wanted = node->list != NULL ? "a function" : "a value";
        report_misuse(c, &node->identifier, node->symbol, wants_result ? wanted : "a procedure");
        fail(c, node);
    } else if (node->symbol->kind == SYMBOL_REQUIRED) {
        check_required(c, node);
    } else {
        check_declared_call(c, node);
    }
}

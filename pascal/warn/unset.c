/* Warns of a variable that is used before it is set. This file says which parts of a routine use
 * and which may set its own variables; reaching.h decides the rest. Setting any part of an array or
 * a record sets it, and so does whatever may: a var parameter, or taking its address. */
#include "pascal/warn/reaching.h"
#include "pascal/warn/warn.h"

#include <stb/stb_ds.h>

typedef struct study {
    compilation *job;
    const routine *routine;
    reaching flow;
} study;

static void evaluate(study *s, const expression *node);

/* What `node` is a part of, or null if it lies behind a pointer or is whole. */
static const expression *container_of(const expression *node) {
    switch (node->kind) {
    case EXPRESSION_WITH_RECORD:
        return node->with->target;
    case EXPRESSION_INDEX:
    case EXPRESSION_SLICE:
    case EXPRESSION_FIELD:
        return node->left->type->kind != TYPE_POINTER ? node->left : NULL;
    case EXPRESSION_CAST:
        return is_variable(node) ? node->left : NULL;
    default:
        return NULL;
    }
}

/* The variable that `node` is part of, if this routine's call begins with it unset. Free Pascal's
 * global arrays and records start as zeros, and programs count on that. */
static const symbol *own_variable(const study *s, const expression *node) {
    while (container_of(node) != NULL) {
        node = container_of(node);
    }
    const symbol *variable = node->kind == EXPRESSION_VARIABLE ? node->symbol : NULL;
    if (variable == NULL || variable->owner == NULL || variable->owner->written != s->routine) {
        return NULL;
    }
    if (variable->role == ROLE_RESULT) {
        return variable->is_overlaid ? NULL : variable;
    }
    bool is_global = variable->owner->parent == NULL;
    if (is_global && is_turbo(s->job) &&
        (variable->module != s->job->main || !is_simple(variable->type))) {
        return NULL;
    }
    return variable->role == ROLE_DECLARED && variable->first_value == NULL &&
                   variable->overlays == NULL && !variable->is_overlaid &&
                   variable->file_number == 0
               ? variable
               : NULL;
}

static void need_value(study *s, const expression *node) {
    const symbol *variable = own_variable(s, node);
    if (variable != NULL) {
        bool is_shared = variable->is_changed_by_inner || s->job->language.dynamic_scope;
        pass_use(&s->flow, variable, is_shared, node->where);
    }
}

/* Evaluates what it takes to find a variable: its indices, and the pointer that it lies behind. */
static void locate(study *s, const expression *node) {
    if (node->kind == EXPRESSION_VARIABLE || node->kind == EXPRESSION_WITH_RECORD) {
        return;
    }
    if (container_of(node) != NULL) {
        locate(s, node->left);
        evaluate(s, node->right);
    } else if (is_variable(node)) {
        evaluate(s, node->left);
        evaluate(s, node->right);
        if (node->kind == EXPRESSION_TARGET) {
            need_value(s, node->left);
        }
    } else {
        evaluate(s, node);
    }
}

static void may_set(study *s, const expression *node) {
    const symbol *variable = own_variable(s, node);
    locate(s, node);
    if (variable != NULL) {
        pass_assignment(&s->flow, variable);
    }
}

/* Pointers start as nil, and strings and dynamic arrays empty. An array of characters may be passed
 * for its address alone, as a buffer. */
static void use(study *s, const expression *node) {
    const type *of = node->type;
    if (is_char_array(of)) {
        may_set(s, node);
        return;
    }
    locate(s, node);
    if (is_ordinal(of) || is_number(of) || of->kind == TYPE_SET || of->is_short_string) {
        need_value(s, node);
    }
}

static bool reads_arguments(required called) {
    switch (called) {
    case REQUIRED_WRITE:
    case REQUIRED_WRITELN:
    case REQUIRED_DISPOSE:
    case REQUIRED_STR:
        return true;
    case REQUIRED_ADDR:
        return false;
    default:
        return is_required_function(called);
    }
}

static void evaluate_required(study *s, const expression *call) {
    required called = call->symbol->required;
    if (called == REQUIRED_LOW || called == REQUIRED_HIGH || called == REQUIRED_SIZEOF) {
        return;
    }
    evaluate(s, call->left);
    FOR_EACH(argument, call->list) {
        bool is_length = called == REQUIRED_SETLENGTH && argument != call->list;
        (reads_arguments(called) || is_length ? evaluate : may_set)(s, argument);
    }
    if (called == REQUIRED_RESUME || called == REQUIRED_SUSPEND) {
        pass_call(&s->flow);
    }
}

static void evaluate_call(study *s, const expression *call) {
    const routine *callee = call->symbol->routine;
    bool runs_own_code =
        call->kind == EXPRESSION_CALL && (callee == NULL || !callee->module->is_library);
    const symbol *formal = written_parameters(call->symbol->type);
    evaluate(s, call->left);
    FOR_EACH(actual, written_arguments(call)) {
        bool is_value = formal != NULL && formal->role == ROLE_VALUE &&
                        formal->type != s->job->program->untyped_type;
        (is_value ? evaluate : may_set)(s, actual);
        runs_own_code |= actual->kind == EXPRESSION_ROUTINE ||
                         (actual->type != NULL && actual->type->pointer == POINTER_CLOSURE);
        formal = formal != NULL ? formal->next : NULL;
    }
    if (runs_own_code) {
        pass_call(&s->flow);
    }
}

static void evaluate_operands(study *s, const expression *node) {
    bool may_skip = node->kind == EXPRESSION_BINARY && node->type->kind == TYPE_BOOLEAN &&
                    (node->operation == TOKEN_AND || node->operation == TOKEN_OR);
    evaluate(s, node->left);
    if (may_skip) {
        open_branch(&s->flow);
    }
    evaluate(s, node->right);
    if (may_skip) {
        close_branch(&s->flow);
    }
    evaluate(s, node->digits);
    FOR_EACH(item, node->list) {
        evaluate(s, item);
    }
}

static void evaluate(study *s, const expression *node) {
    if (node == NULL) {
        return;
    }
    bool is_array_address = node->kind == EXPRESSION_CAST && node->type->kind == TYPE_POINTER &&
                            is_array(node->left->type) && !node->left->type->is_short_string;
    if (is_array_address || node->kind == EXPRESSION_ADDRESS) {
        may_set(s, node->left);
    } else if (is_variable(node) || node->kind == EXPRESSION_VARIABLE) {
        use(s, node);
    } else if (node->kind == EXPRESSION_REQUIRED) {
        evaluate_required(s, node);
    } else if (node->kind == EXPRESSION_CALL || node->kind == EXPRESSION_EXTERNAL) {
        evaluate_call(s, node);
    } else if (has_operands(node)) {
        evaluate_operands(s, node);
    }
}

static void run(study *s, const statement *first);

static void run_branch(study *s, const statement *body) {
    next_branch(&s->flow);
    run(s, body);
    close_branch(&s->flow);
}

static void run_choice(study *s, const statement *node) {
    evaluate(s, node->value);
    open_choice(&s->flow);
    run_branch(s, node->body);
    FOR_EACH(arm, node->arms) {
        run_branch(s, arm->body);
    }
    run_branch(s, node->otherwise);
    close_choice(&s->flow);
}

static void run_loop(study *s, const statement *node) {
    if (node->kind == STATEMENT_FOR) {
        evaluate(s, node->value);
        evaluate(s, node->limit);
        may_set(s, node->target);
    }
    open_loop(&s->flow);
    evaluate(s, node->kind == STATEMENT_WHILE ? node->value : NULL);
    open_branch(&s->flow);
    run(s, node->body);
    close_branch(&s->flow);
    if (node->kind == STATEMENT_REPEAT) {
        open_branch(&s->flow); /* a `break` skips it */
        evaluate(s, node->value);
        close_branch(&s->flow);
    }
    close_loop(&s->flow);
}

static void run(study *s, const statement *first) {
    FOR_EACH(node, first) {
        if (node->label != NULL) {
            pass_label(&s->flow);
        }
        switch (node->kind) {
        case STATEMENT_ASSIGN:
            evaluate(s, node->value);
            may_set(s, node->target);
            break;
        case STATEMENT_CALL:
            evaluate(s, node->value);
            break;
        case STATEMENT_IF:
        case STATEMENT_CASE:
            run_choice(s, node);
            break;
        case STATEMENT_WHILE:
        case STATEMENT_REPEAT:
        case STATEMENT_FOR:
            run_loop(s, node);
            break;
        case STATEMENT_WITH:
            locate(s, node->target);
            run(s, node->body);
            break;
        default:
            run(s, node->body);
        }
    }
}

static void study_routine(compilation *job, const routine *studied) {
    study s = {.job = job, .routine = studied};
    run(&s, studied->body);
    finish_reaching(&s.flow);
    for (size_t i = 0; i < arrlenu(s.flow.found); i++) {
        span where = s.flow.found[i].where;
        warn(job, where, "'%s' is used before it is set; give it a value first",
             spelling(job, where));
    }
    arrfree(s.flow.found);
    if (studied->outcome != NULL && !studied->outcome->is_changed && !studied->is_discarded &&
        !studied->outcome->is_overlaid) {
        span name = studied->symbol->identifier.where;
        warn(job, name, "the function '%s' never sets its result", spelling(job, name));
    }
}

void warn_of_unset_variables(compilation *job) {
    FOR_EACH(each, job->program->routines) {
        if (each->kind == ROUTINE_DECLARED && !each->module->is_library) {
            study_routine(job, each);
        }
    }
}

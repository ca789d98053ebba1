#include "pascal/plan/survey.h"

#include "pascal/check/walk.h"
#include "pascal/plan/planner.h"

/* An argument that is passed by reference. `from` is the variable that it is part of, or null if it
 * lies behind a pointer. With no `to`, it is only addressed. */
typedef struct passing {
    struct passing *next;
    const symbol *from, *to;
} passing;

/* Stands for each parameter of a routine that is called through a variable or a parameter. */
static const symbol unknown_formal;

typedef struct survey {
    compilation *job;
    const routine *routine;
    const expression *assigned; /* the target of the current statement */
} survey;

bool is_open_ended(const type *of) {
    for (const field *each = of->all_fields; each != NULL; each = each->next_in_record) {
        if (each->variant != NULL || is_open_ended(each->type)) {
            return true;
        }
    }
    return is_array(of) || (of->is_untyped && of->kind != TYPE_POINTER && of->kind != TYPE_FILE);
}

const expression *access_root(const expression *node) {
    for (;;) {
        bool is_part = node->kind == EXPRESSION_INDEX || node->kind == EXPRESSION_SLICE;
        if (node->kind == EXPRESSION_WITH_RECORD) {
            node = node->with->target;
        } else if (node->kind == EXPRESSION_FIELD || node->kind == EXPRESSION_PARENTHESES ||
                   (node->kind == EXPRESSION_CAST && node->retypes) ||
                   (is_part && !is_counted(node->left->type))) {
            node = node->left;
        } else {
            return node;
        }
    }
}

static const symbol *variable_of(const expression *root) {
    const symbol *variable = root->kind == EXPRESSION_VARIABLE ? root->symbol : NULL;
    while (variable != NULL && variable->overlays != NULL) {
        variable = variable->overlays;
    }
    return variable;
}

static void add_passing(compilation *job, const symbol *from, const symbol *to) {
    passing *added = NEW(&job->memory, passing);
    *added = (passing){job->plan->passings, from, to};
    job->plan->passings = added;
}

static void note_address(const survey *s, const expression *access) {
    const symbol *variable = variable_of(access_root(access));
    s->job->plan->has_extents = true;
    if (variable != NULL) {
        add_passing(s->job, variable, NULL);
    }
}

static void note_argument(const survey *s, const symbol *formal, bool is_known,
                          const expression *actual) {
    const expression *root = access_root(actual);
    const symbol *variable = variable_of(root);
    bool is_items =
        is_counted(actual->type) && formal->type != actual->type && formal->type->is_open;
    if (!is_items && (variable != NULL || root->kind == EXPRESSION_TARGET)) {
        add_passing(s->job, variable, is_known ? formal : &unknown_formal);
    }
}

static void note_bytes(const survey *s, const expression *actual) {
    s->job->plan->moves_counted |= actual->type->holds_counted;
}

static void survey_call(const survey *s, const expression *call) {
    const symbol *formal = call->symbol->type->parameters;
    for (const expression *actual = call->list; actual != NULL && formal != NULL;
         actual = actual->next, formal = formal->next) {
        if (formal->type == s->job->program->untyped_type) {
            s->job->plan->has_extents = true;
            note_bytes(s, actual);
        }
        if (is_passed_by_address(formal)) {
            note_argument(s, formal, call->symbol->routine != NULL, actual);
        }
    }
}

static bool has_constant_within(const expression *arguments, uint64_t bytes) {
    FOR_EACH(each, arguments) {
        if (each->type->kind == TYPE_INTEGER) {
            return each->kind == EXPRESSION_ORDINAL && (uint64_t)each->integer <= bytes;
        }
    }
    return true;
}

/* A simple var parameter may be the first of many elements that the caller means to be filled. */
static void note_span(const survey *s, const expression *call, const expression *actual) {
    const symbol *variable = variable_of(access_root(actual));
    if (variable != NULL && is_alias(variable) && is_simple(variable->type) &&
        !has_constant_within(actual->next, size_of(s->job, variable->type))) {
        note_address(s, actual);
    }
    if (call->symbol->service == SERVICE_move) {
        note_bytes(s, actual);
    }
}

static void survey_external(const survey *s, const expression *call) {
    ir_service service = call->symbol->service;
    plan_of(s->job, s->routine)->sets_jump |= service == SERVICE_set_jump;
    s->job->plan->has_nonlocal_goto |= service == SERVICE_long_jump;
    s->job->plan->counts_objects |= service == SERVICE_heap_used;
    const symbol *formal = call->symbol->type->parameters;
    FOR_EACH(actual, call->list) {
        if (formal->type == s->job->program->untyped_type) {
            note_span(s, call, actual);
        }
        formal = formal->next;
    }
}

static void survey_cast(const survey *s, const expression *node) {
    const type *from = node->left->type;
    if (points_to_object(node->type) && is_array(from) && !node->retypes) {
        note_address(s, node->left);
    }
    bool is_pointer = node->type->kind == TYPE_POINTER && node->type->pointer == POINTER_PLAIN;
    s->job->plan->has_extents |= is_pointer && from->element != node->type->element;
}

static void survey_expression(void *context, const expression *node) {
    const survey *s = context;
    if (node->type != NULL && node->type->kind == TYPE_POINTER) {
        s->job->plan->has_extents |= node->type->is_untyped;
    }
    if (node->kind == EXPRESSION_FIELD) {
        s->job->plan->has_extents |= is_punned(s->job, node->field) && node != s->assigned;
    } else if (node->kind == EXPRESSION_ADDRESS) {
        note_address(s, node->left);
    } else if (node->kind == EXPRESSION_CAST && node->type != NULL) {
        survey_cast(s, node);
    } else if (node->kind == EXPRESSION_CALL) {
        survey_call(s, node);
    } else if (node->kind == EXPRESSION_EXTERNAL) {
        survey_external(s, node);
    }
}

static void survey_variables(survey *s, const symbol *first) {
    FOR_EACH(each, first) {
        walk_expression(&(tree_visitor){NULL, survey_expression, s}, each->first_value);
    }
}

static void survey_statement(void *context, const statement *node, const statement *parent) {
    (void)parent;
    survey *s = context;
    s->assigned = node->target;
    survey_variables(s, node->variables);
}

void survey_program(compilation *job) {
    program *whole = job->program;
    plan *made = job->plan;
    if (!is_turbo(job) && !(made->may_pun && whole->first_pun != NULL)) {
        return;
    }
    survey s = {.job = job};
    const tree_visitor visitor = {survey_statement, survey_expression, &s};
    made->has_extents = made->makes_addresses = (whole->untyped & UNTYPED_POINTERS) != 0;
    FOR_EACH(each, whole->routines) {
        s.routine = each;
        survey_variables(&s, each->variables);
        walk_statements(&visitor, each->body, NULL);
        walk_expression(&visitor, each->expression);
    }
    s.routine = whole->routines;
    FOR_EACH(each, job->modules) {
        walk_statements(&visitor, each->initialisation, NULL);
        walk_statements(&visitor, each->finalisation, NULL);
    }
    made->untyped |= made->has_extents ? UNTYPED_POINTERS | UNTYPED_ACCESS : 0;
}

/* A parameter that is the caller's storage, and no copy of it. */
static bool is_lent(const slot *formal) {
    return formal->symbol->role >= ROLE_VALUE && formal->is_reference && formal->source == NULL;
}

static bool raise_flag(bool *flag, bool is_due) {
    bool is_new = is_due && !*flag;
    *flag |= is_due;
    return is_new;
}

/* Returns whether anything was learned. `unknown` holds the marks of unknown_formal. */
static bool follow(const compilation *job, const passing *passed, slot *unknown) {
    slot *from = passed->from == &unknown_formal ? unknown
                 : passed->from != NULL          ? slot_of(job, passed->from)
                                                 : NULL;
    if (passed->to == NULL) {
        return from != NULL && raise_flag(&from->is_addressed, true);
    }
    slot *to = passed->to == &unknown_formal ? unknown : slot_of(job, passed->to);
    if (to == NULL || (to != unknown && !is_lent(to))) {
        return false;
    }
    bool may_be_short = passed->from == NULL || (from != NULL && from->is_partial);
    bool is_meant_so = to == unknown || (is_open_ended(to->type) || to->symbol->is_const);
    bool has_learned = raise_flag(&to->is_partial, may_be_short && is_meant_so);
    return (from != NULL && raise_flag(&from->is_addressed, to->is_addressed)) || has_learned;
}

static void mark_parameters(compilation *job, const routine *owner) {
    FOR_EACH(formal, owner->symbol->type->parameters) {
        if (formal->type == job->program->untyped_type) {
            slot_of(job, formal)->is_addressed = slot_of(job, formal)->is_partial = true;
        }
        if (is_passed_by_address(formal) && (owner->is_passed || owner->has_fixed_closure)) {
            add_passing(job, &unknown_formal, formal);
        }
    }
}

/* Facts travel both ways along the calls, so the list is turned round after each sweep. */
static bool sweep(compilation *job, slot *unknown) {
    plan *made = job->plan;
    bool has_learned = false;
    passing *turned = NULL;
    for (passing *each = made->passings, *next = NULL; each != NULL; each = next) {
        has_learned |= follow(job, each, unknown);
        next = each->next;
        each->next = turned;
        turned = each;
    }
    made->passings = turned;
    return has_learned;
}

void plan_extents(compilation *job) {
    if (!job->plan->has_extents || !job->plan->has_tags) {
        return;
    }
    FOR_EACH(each, job->program->routines) {
        mark_parameters(job, each);
    }
    slot unknown = {0};
    while (sweep(job, &unknown)) {
    }
    FOR_EACH(owner, job->program->routines) {
        FOR_EACH(each, plan_of(job, owner)->slots) {
            if ((each->is_addressed || each->is_partial) && each->symbol->role < ROLE_NAME) {
                add_tag(job, each);
            }
        }
    }
}

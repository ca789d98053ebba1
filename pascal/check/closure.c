/* Closures and tasks: the routines that can outlive the call that made them. */
#include "pascal/check/checker.h"

/* Closure types with congruent signatures share one callee, which makes them compatible. */
static symbol *callee_for(checker *c, type *signature) {
    for (size_t i = 0; i < arrlenu(c->closure_callees); i++) {
        if (are_congruent(c->closure_callees[i]->type, signature)) {
            return c->closure_callees[i];
        }
    }
    symbol *callee = hidden_variable(c, "Closure", ROLE_ROUTINE, signature, signature->where);
    arrput(c->closure_callees, callee);
    return callee;
}

static type *closure_type(checker *c, type *signature, span where) {
    type *made = new_type(c->job, TYPE_POINTER, where);
    made->pointer = POINTER_CLOSURE;
    made->callee = callee_for(c, signature);
    made->element = made->callee->type;
    return made;
}

type *check_closure_type(checker *c, const type_node *node) {
    type *signature = new_type(c->job, TYPE_ROUTINE, node->where);
    check_heading(c, node->heading, signature);
    return closure_type(c, signature, node->where);
}

/* Null, after an error, unless `id` names a routine that may outlive the current one. */
static symbol *outliving_routine(checker *c, const expression *node, const identifier *id) {
    symbol *meaning = look_up(c, id);
    if (meaning->kind != SYMBOL_ROUTINE) {
        report_misuse(c, id, meaning, "a routine that the program declares");
        return NULL;
    }
    if (c->job->language.dynamic_scope) {
        report(c->job, node->where,
               "--scope=dynamic allows no closures or tasks: the names that they use would end "
               "before they run");
        return NULL;
    }
    return meaning;
}

void check_closure(checker *c, expression *node) {
    node->symbol = outliving_routine(c, node, &node->identifier);
    if (node->symbol == NULL) {
        fail(c, node);
        return;
    }
    node->type = closure_type(c, node->symbol->type, node->where);
    routine *enclosed = node->symbol->routine;
    enclosed->is_passed = true;
    if (is_turbo(c->job) && enclosed->parent->parent == NULL) {
        enclosed->has_fixed_closure = true;
    } else {
        node->has_call = c->routine->allocates = c->program->has_closures = true;
        enclosed->outlives = true;
    }
    note_passing(c, node->type->callee, node->symbol, node->where);
}

static bool can_be_spawned(checker *c, const expression *call) {
    const type *signature = call->symbol->type;
    if (result_type(signature) != NULL) {
        report_misuse(c, &call->identifier, call->symbol, "a procedure");
        return false;
    }
    FOR_EACH(formal, signature->parameters) {
        if (formal->role != ROLE_VALUE || formal->is_result ||
            formal->type->kind == TYPE_CONFORMANT) {
            report(c->job, call->where,
                   "a spawned routine takes only value parameters of a fixed size, and '%s' is not "
                   "one",
                   spelling(c->job, formal->identifier.where));
            return false;
        }
    }
    return true;
}

/* A record with a field for each parameter. A unique pointer only passes through it. */
static type *arguments_type(checker *c, const symbol *spawned) {
    type *record = new_type(c->job, TYPE_RECORD, spawned->identifier.where);
    field **link = &record->all_fields;
    FOR_EACH(formal, spawned->type->parameters) {
        *link = NEW(&c->job->memory, field);
        (*link)->number = ++c->job->field_count;
        (*link)->identifier = formal->identifier;
        (*link)->type = formal->type->holds_unique ? c->program->nil_type : formal->type;
        include_part(record, (*link)->type);
        link = &(*link)->next_in_record;
    }
    return record;
}

/* The starter stands beside the spawned routine, so the two have the same access link. */
static routine *make_starter(checker *c, expression *node) {
    routine *spawner = c->routine;
    symbol *spawned = node->left->symbol;
    c->routine = spawned->routine->parent;
    routine *starter = enter_made_routine(c, ROUTINE_STARTER, node->where);
    starter->written = spawner->written;
    starter->expression = node->left;
    starter->is_passed = starter->outlives = true;
    note_call(c, starter->symbol, c->program->task_switch, node->where);
    starter->symbol->type->parameters =
        hidden_variable(c, "Arguments", ROLE_VALUE, arguments_type(c, spawned), node->where);
    note_call(c, starter->symbol, spawned, node->where);
    c->routine = spawner;
    return starter;
}

void check_spawn(checker *c, expression *node) {
    expression *call = node->left;
    call->symbol = outliving_routine(c, node, &call->identifier);
    if (call->symbol == NULL || !can_be_spawned(c, call)) {
        fail(c, node);
        return;
    }
    check_arguments(c, call);
    node->symbol = make_starter(c, node)->symbol;
    node->type = c->program->task_type;
    node->has_call = c->routine->allocates = c->program->has_tasks = true;
    note_call(c, c->spawner, node->symbol, node->where);
}

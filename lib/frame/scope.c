/* Dynamic scope: a name means its newest live binding.
 *
 * Deep access searches the live scopes from the newest to the oldest. Shallow access keeps each
 * name's newest binding in a table; entering a scope saves the entries that it hides, and leaving
 * restores them. Changing to another scope with a table is Baker's rerooting.
 *
 * The live scopes form a tree, because deep binding goes back to an older scope and
 * enters new ones from there.
 *
 * NEWEST: a name's table entry is what a search from `control->scope` would find.
 * HIDDEN: a binding's `hidden` is what a search would find without it, so it never changes. */
#include "lib/base/assert.h"
#include "lib/frame/state.h"

static size_t depth_of(const strata_scope *scope) {
    return scope == NULL ? 0 : scope->depth;
}

static void bind(const control_state *state, const strata_scope *scope) {
    for (size_t i = 0; i < scope->count; i++) {
        strata_binding *binding = &scope->bindings[i];
        if (binding->name < state->options.shallow_names) {
            binding->hidden = state->newest[binding->name];
            state->newest[binding->name] = binding;
        }
    }
}

static void unbind(const control_state *state, const strata_scope *scope) {
    for (size_t i = scope->count; i-- > 0;) {
        const strata_binding *binding = &scope->bindings[i];
        if (binding->name < state->options.shallow_names) {
            STRATA_ASSERT(state->newest[binding->name] == binding); /* NEWEST */
            state->newest[binding->name] = binding->hidden;
        }
    }
}

void strata_scope_enter(strata_control *control, strata_scope *scope, strata_binding *bindings,
                        size_t count) {
    *scope = (strata_scope){control->scope, bindings, count, depth_of(control->scope) + 1};
    control->scope = scope;
    bind(control->state, scope);
}

void strata_scope_leave(strata_control *control) {
    STRATA_REQUIRE(control->scope != NULL);
    unbind(control->state, control->scope);
    control->scope = control->scope->control;
}

strata_binding *strata_scope_find(strata_control *control, size_t name, uint64_t *links) {
    if (name < control->state->options.shallow_names) {
        return control->state->newest[name];
    }
    for (strata_scope *scope = control->scope; scope != NULL; scope = scope->control) {
        for (size_t i = scope->count; i-- > 0;) {
            if (scope->bindings[i].name == name) {
                return &scope->bindings[i];
            }
        }
        if (links != NULL && scope->control != NULL) {
            ++*links;
        }
    }
    return NULL;
}

/* Climbs from both scopes to the one they share. The links on the way to `to` are reversed, and
 * put back on the way down, which binds the oldest first with no recursion. */
void strata_scope_rebind(const control_state *state, strata_scope *from, strata_scope *to) {
    strata_scope *reversed = NULL;
    while (from != to) {
        if (to == NULL || (from != NULL && from->depth >= to->depth)) {
            unbind(state, from);
            from = from->control;
        } else {
            strata_scope *older = to->control;
            to->control = reversed;
            reversed = to;
            to = older;
        }
    }
    while (reversed != NULL) {
        strata_scope *newer = reversed->control;
        reversed->control = to;
        to = reversed;
        bind(state, to);
        reversed = newer;
    }
}

strata_scope *strata_scope_switch(strata_control *control, strata_scope *scope) {
    strata_scope *previous = control->scope;
    if (control->state->newest != NULL) {
        strata_scope_rebind(control->state, previous, scope);
    }
    control->scope = scope;
    return previous;
}

void *strata_thunk_force(strata_control *control, const strata_thunk *thunk, void *temporary) {
    strata_scope *previous = strata_scope_switch(control, thunk->scope);
    void *address = ((strata_thunk_code *)thunk->code)(thunk->access, temporary);
    strata_scope_switch(control, previous);
    return address;
}

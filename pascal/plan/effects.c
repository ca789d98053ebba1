/* What each routine may do through all that it calls, and which routines are recursive.
 *
 * Tarjan's algorithm finds the call graph's cycles, callees first. A call through a routine
 * parameter goes to one extra node, which calls every routine that is passed anywhere. */
#include "pascal/plan/planner.h"

#include <stb/stb_ds.h>

typedef struct node {
    const routine *routine; /* null for the extra node */
    int order, lowest;      /* 0 until it is visited */
    bool is_open;
} node;

typedef struct search {
    unit *job;
    node *nodes; /* by the routine's number, the extra one last */
    node **open;
    int visited;
} search;

uint64_t disposal_bit(const type *object) {
    return (uint64_t)1 << object->number % 64;
}

routine_plan *callee_plan(unit *job, const routine *callee) {
    return callee != NULL ? callee->plan : &job->plan->any_passed;
}

static void merge(struct effects *into, struct effects from) {
    into->disposes |= from.disposes;
    into->allocates |= from.allocates;
    into->changes_outside |= from.changes_outside;
}

static node *node_of(search *walk, const routine *callee) {
    node *found = &walk->nodes[callee != NULL ? callee->number : walk->job->program->routine_count];
    found->routine = callee;
    return found;
}

static void visit(search *walk, node *caller);

static void follow(search *walk, node *caller, const routine *callee) {
    node *next = node_of(walk, callee);
    if (next->order == 0) {
        visit(walk, next);
    }
    if (next->is_open && next->lowest < caller->lowest) {
        caller->lowest = next->lowest;
    }
    merge(&callee_plan(walk->job, caller->routine)->effects,
          callee_plan(walk->job, callee)->effects);
}

static void follow_calls(search *walk, node *caller) {
    const routine *own = caller->routine;
    if (own == NULL) {
        FOR_EACH(each, walk->job->program->routines) {
            if (each->is_passed) {
                follow(walk, caller, each);
            }
        }
        return;
    }
    own->plan->effects = (struct effects){0, own->allocates, own->changes_outside};
    for (int i = own->body->first_call; i < own->body->end_call; i++) {
        call_fact call = walk->job->program->calls[i];
        if (call.disposed != NULL) {
            own->plan->effects.disposes |= disposal_bit(call.disposed);
        } else {
            follow(walk, caller, call.callee);
        }
    }
}

static void visit(search *walk, node *caller) {
    caller->order = caller->lowest = ++walk->visited;
    caller->is_open = true;
    arrput(walk->open, caller);
    follow_calls(walk, caller);
    if (caller->lowest != caller->order) {
        return;
    }
    /* The cycle's first routine has gathered the effects of all the others. */
    while (caller->is_open) {
        node *member = arrpop(walk->open);
        routine_plan *planned = callee_plan(walk->job, member->routine);
        member->is_open = false;
        planned->cycle = caller->order;
        planned->effects = callee_plan(walk->job, caller->routine)->effects;
    }
}

void plan_effects(unit *job) {
    size_t count = (size_t)job->program->routine_count + 1;
    search walk = {job, arena_allocate(&job->memory, count * sizeof(node)), NULL, 0};
    FOR_EACH(each, job->program->routines) {
        if (node_of(&walk, each)->order == 0) {
            visit(&walk, node_of(&walk, each));
        }
    }
    arrfree(walk.open);
}

bool may_dispose(unit *job, const statement *within, const type *object) {
    for (int i = within->first_call; i < within->end_call; i++) {
        call_fact call = job->program->calls[i];
        uint64_t disposes = call.disposed != NULL ? disposal_bit(call.disposed)
                                                  : callee_plan(job, call.callee)->effects.disposes;
        if ((disposes & disposal_bit(object)) != 0) {
            return true;
        }
    }
    return false;
}

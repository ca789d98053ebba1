/* Interprocedural side-effect analysis: what each routine may do, through all that it calls.
 *
 * Routines that can call each other form a strongly connected component of the call graph, and all
 * have the same effects. lib/layout numbers the components so that callees come first. One pass in
 * that order then gives each the union of its own effects and its callees'.
 *
 * The answers remove work: a routine that cannot collect needs no roots, an argument that nothing
 * changes needs no copy, and an object that nothing disposes needs no hold. */
#include "pascal/plan/planner.h"

#include <stdlib.h>

static void require_memory(bool has_enough) {
    if (!has_enough) {
        fputs("strata: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
}

strata_call_graph *make_call_graph(compilation *job) {
    const program *whole = job->program;
    strata_extent *records =
        arena_allocate(&job->memory, (size_t)whole->node_count * sizeof *records);
    FOR_EACH(each, whole->routines) {
        records[each->symbol->node - 1] = plan_of(job, each)->record;
    }
    strata_call_graph *graph = strata_call_graph_create();
    require_memory(graph != NULL);
    for (int i = 0; i < whole->node_count; i++) {
        strata_extent record = records[i].size != 0 ? records[i] : (strata_extent){0, 1};
        require_memory(strata_call_graph_add_routine(graph, record));
    }
    for (const call_fact *call = whole->calls; call < whole->calls + whole->call_count; call++) {
        require_memory(call->callee == NULL ||
                       strata_call_graph_add_call(graph, (size_t)call->caller->node - 1,
                                                  (size_t)call->callee->node - 1));
    }
    return graph;
}

/* Types 64 apart have the same bit, which can only add a needless hold. */
static uint64_t disposal_bit(const type *object) {
    return (uint64_t)1 << object->number % 64;
}

/* Where pointers are cast, what is freed may be an object of any type. */
static uint64_t disposal_bits(const compilation *job, const type *ended) {
    bool is_any =
        ended == job->program->untyped_type || (job->plan->has_extents && ended->is_disposed);
    return is_any ? UINT64_MAX : disposal_bit(ended);
}

static void merge(effects *into, effects from) {
    into->disposes |= from.disposes;
    into->collects |= from.collects;
    into->stores_pointer |= from.stores_pointer;
    into->changes_outside |= from.changes_outside;
}

/* Unique pointers are released in so many places that any routine counts as doing so. */
static effects own_effects(const compilation *job, const routine *own) {
    effects done = {.stores_pointer = own->stores_pointer || job->program->has_unique,
                    .changes_outside = own->changes_outside || job->program->has_unique};
    FOR_EACH(parameter, own->symbol->type->parameters) {
        done.changes_outside |= parameter->role == ROLE_INOUT;
        done.stores_pointer |= parameter->role == ROLE_INOUT && parameter->type->holds_pointer;
    }
    done.collects = job->plan->is_collected && (own->allocates || lies_on_heap(plan_of(job, own)) ||
                                                (done.stores_pointer && job->plan->is_counted));
    return done;
}

typedef struct callee_list {
    struct callee_list *next;
    size_t group;
} callee_list;

typedef struct group {
    effects effects;
    callee_list *callees;
} group;

static size_t group_of(const strata_call_graph *graph, const symbol *callable) {
    return strata_call_graph_group(graph, (size_t)callable->node - 1);
}

/* Gives each component its members' own effects, and its edges. A switch of tasks may do anything.
 */
static void gather(compilation *job, const strata_call_graph *graph, group *groups) {
    const program *whole = job->program;
    FOR_EACH(each, whole->routines) {
        merge(&groups[group_of(graph, each->symbol)].effects, own_effects(job, each));
    }
    if (whole->task_switch->node != 0) {
        groups[group_of(graph, whole->task_switch)].effects =
            (effects){UINT64_MAX, job->plan->is_collected, true, true, 0};
    }
    for (const call_fact *call = whole->calls; call < whole->calls + whole->call_count; call++) {
        if (call->disposed != NULL) {
            groups[group_of(graph, call->within->symbol)].effects.disposes |=
                disposal_bits(job, call->disposed);
            continue;
        }
        group *caller = &groups[group_of(graph, call->caller)];
        callee_list *added = NEW(&job->memory, callee_list);
        *added = (callee_list){caller->callees, group_of(graph, call->callee)};
        caller->callees = added;
    }
}

void plan_effects(compilation *job) {
    size_t nodes = (size_t)job->program->node_count;
    strata_call_graph *graph = make_call_graph(job);
    strata_extent area;
    require_memory(strata_call_graph_plan_layered(graph, 1, &area) == STRATA_LAYOUT_DONE);
    group *groups = arena_allocate(&job->memory, nodes * sizeof *groups);
    gather(job, graph, groups);
    /* A group calls only those before it. */
    for (size_t i = 0; i < nodes; i++) {
        groups[i].effects.cycle = i;
        FOR_EACH(callee, groups[i].callees) {
            merge(&groups[i].effects, groups[callee->group].effects);
        }
    }
    job->plan->effects = arena_allocate(&job->memory, (nodes + 1) * sizeof(effects));
    for (size_t i = 0; i < nodes; i++) {
        job->plan->effects[i + 1] = groups[strata_call_graph_group(graph, i)].effects;
    }
    FOR_EACH(each, job->program->routines) {
        plan_of(job, each)->effects = *effects_of(job, each->symbol);
    }
    strata_call_graph_destroy(graph);
}

const effects *effects_of(const compilation *job, const symbol *called) {
    return &job->plan->effects[called->node];
}

/* A null `object` may be of any type. */
bool may_dispose(const effects *done, const type *object) {
    return object == NULL || object->is_owned || (done->disposes & disposal_bit(object)) != 0;
}

bool statement_may_dispose(compilation *job, const statement *within, const type *object) {
    effects done = {0};
    for (int i = within->first_call; i < within->end_call; i++) {
        call_fact call = job->program->calls[i];
        done.disposes |= call.disposed != NULL ? disposal_bits(job, call.disposed)
                                               : effects_of(job, call.callee)->disposes;
    }
    return may_dispose(&done, object);
}

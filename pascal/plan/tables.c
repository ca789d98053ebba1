/* The plan's side tables. The tree is read-only here, so the decision for a node is found by the
 * node's number, in an stb_ds array that grows on demand. The decisions themselves lie in the arena
 * and never move. */
#include "pascal/plan/planner.h"

#include <stb/stb_ds.h>
#include <strata/gc.h>

void create_plan(compilation *job) {
    plan *made = job->plan = NEW(&job->memory, plan);
    made->memory = &job->memory;
    made->next_shape = &made->shapes;
    /* A collector must know a pointer from a number, so under one they stay apart. */
    strata_gc_collector collector = STRATA_GC_GENERATIONAL;
    const char *heap = job->options->heap;
    made->may_pun = heap == NULL || !strata_gc_collector_named(heap, &collector);
}

void release_plan(compilation *job) {
    if (job->plan != NULL) {
        struct plan_tables *tables = &job->plan->by_number;
        arrfree(tables->types);
        arrfree(tables->fields);
        arrfree(tables->variant_parts);
        arrfree(tables->symbols);
        arrfree(tables->routines);
        arrfree(tables->units);
        arrfree(job->plan->window_types);
    }
}

static void *find(void **table, int number) {
    return number < arrlen(table) ? table[number] : NULL;
}

static void *enter(void ***table, int number, void *decision) {
    while (arrlen(*table) <= number) {
        arrput(*table, NULL);
    }
    return (*table)[number] = decision;
}

static void *find_or_make(const compilation *job, void ***table, int number, size_t bytes) {
    void *known = find(*table, number);
    return known != NULL ? known : enter(table, number, arena_allocate(job->plan->memory, bytes));
}

shape *known_shape(const compilation *job, const type *of) {
    return find(job->plan->by_number.types, of->number);
}

shape *new_shape(compilation *job, const type *of) {
    return enter(&job->plan->by_number.types, of->number, NEW(&job->memory, shape));
}

slot *slot_of(const compilation *job, const symbol *variable) {
    return find(job->plan->by_number.symbols, variable->number);
}

void set_slot(compilation *job, const symbol *variable, slot *placed) {
    enter(&job->plan->by_number.symbols, variable->number, placed);
}

unit_plan *unit_plan_of(const compilation *job, const module *of) {
    return find(job->plan->by_number.units, of->number);
}

unit_plan *new_unit_plan(compilation *job, const module *of) {
    return enter(&job->plan->by_number.units, of->number, NEW(&job->memory, unit_plan));
}

routine_plan *plan_of(const compilation *job, const routine *of) {
    return find_or_make(job, &job->plan->by_number.routines, of->number, sizeof(routine_plan));
}

field_shape *field_shape_of(const compilation *job, const field *member) {
    return find_or_make(job, &job->plan->by_number.fields, member->number, sizeof(field_shape));
}

variants_shape *variants_shape_of(const compilation *job, const variant_part *part) {
    return find_or_make(job, &job->plan->by_number.variant_parts, part->number,
                        sizeof(variants_shape));
}

/* The call graph of a Pascal program. */
#include "pascal/report/reporter.h"

#include <inttypes.h>

/* A node is a routine, or stands for all that a parameter or a type of closure can hold. */
typedef struct node {
    const routine *routine;
    int *callees;
    const routine *last_caller;
} node;

typedef struct name_count {
    const char *key;
    size_t value;
} name_count;

static const char *plain_name(const pascal_study *study, const routine *named) {
    static const char *const kinds[] = {
        [ROUTINE_THUNK] = "thunk", [ROUTINE_BLOCK] = "block", [ROUTINE_STARTER] = "task"};
    if (named->kind == ROUTINE_DECLARED) {
        return written_name(study, &named->symbol->identifier);
    }
    return pool_format(study->report->pool, "%s@%" PRIu64, kinds[named->kind],
                       line_of(study, named->symbol->identifier.where));
}

static size_t count_name(name_count **counts, const char *text) {
    size_t count = shget(*counts, text) + 1;
    shput(*counts, text, count);
    return count;
}

/* The routine or unit that declares it, or null for the program. */
static const char *outer_name(const pascal_study *study, const routine *named) {
    if (named->depth > 2) {
        return plain_name(study, named->parent);
    }
    const identifier *home = &named->module->identifier;
    return named->module != study->job->main ? written_name(study, home) : NULL;
}

/* Routines of one name are told apart as OUTER.NAME, and then by a number. */
static void make_names_distinct(const pascal_study *study) {
    storage_routine *routines = study->report->routines;
    text_pool *pool = study->report->pool;
    name_count *plain = NULL;
    name_count *given = NULL;
    for (size_t index = 0; index < arrlenu(routines); index++) {
        count_name(&plain, routines[index].name);
    }
    FOR_EACH(each, study->job->program->routines) {
        const char **text = &shown_routine(study, each)->name;
        bool is_shared = shget(plain, *text) > 1 && each->kind == ROUTINE_DECLARED;
        const char *outer = is_shared ? outer_name(study, each) : NULL;
        if (outer != NULL) {
            *text = pool_format(pool, "%s.%s", outer, *text);
        }
        size_t count = count_name(&given, *text);
        *text = count > 1 ? pool_format(pool, "%s#%zu", *text, count) : *text;
    }
    shfree(plain);
    shfree(given);
}

static size_t *routines_called(const pascal_study *study, node *nodes, const routine *caller) {
    size_t *called = NULL;
    int *reached = NULL;
    arrput(reached, caller->symbol->node);
    for (size_t next = 0; next < arrlenu(reached); next++) {
        const int *callees = nodes[reached[next]].callees;
        for (size_t call = 0; call < arrlenu(callees); call++) {
            node *callee = &nodes[callees[call]];
            if (callee->last_caller != caller && callee->routine != NULL) {
                arrput(called, study->routine_places[callee->routine->number]);
            } else if (callee->last_caller != caller) {
                arrput(reached, callees[call]);
            }
            callee->last_caller = caller;
        }
    }
    arrfree(reached);
    return called;
}

static void add_calls(const pascal_study *study) {
    const program *whole = study->job->program;
    size_t count = (size_t)whole->node_count + 1;
    node *nodes = arena_allocate(&study->job->memory, count * sizeof *nodes);
    FOR_EACH(each, whole->routines) {
        nodes[each->symbol->node].routine = each;
    }
    for (const call_fact *call = whole->calls; call < whole->calls + whole->call_count; call++) {
        if (call->callee != NULL) {
            arrput(nodes[call->caller->node].callees, call->callee->node);
        }
    }
    FOR_EACH(each, whole->routines) {
        shown_routine(study, each)->callees = routines_called(study, nodes, each);
    }
    for (size_t index = 0; index < count; index++) {
        arrfree(nodes[index].callees);
    }
}

void add_pascal_routines(pascal_study *study) {
    storage_report *report = study->report;
    arrsetlen(study->routine_places, study->job->program->routine_count);
    FOR_EACH(each, study->job->program->routines) {
        strata_extent record = plan_of(study->job, each)->record;
        storage_routine shown = {.name = plain_name(study, each),
                                 .source = source_of(study, each->symbol->identifier.where),
                                 .record = record.size != 0 ? record : (strata_extent){0, 1}};
        study->routine_places[each->number] = arrlenu(report->routines);
        arrput(report->routines, shown);
    }
    make_names_distinct(study);
    add_calls(study);
}

/* Building a call graph, and reading its plan. */
#include "lib/layout/call_graph.h"

#include "lib/layout/grow.h"

strata_call_graph *strata_call_graph_create(void) {
    return calloc(1, sizeof(strata_call_graph));
}

void strata_call_graph_destroy(strata_call_graph *graph) {
    if (graph != NULL) {
        free(graph->routines);
        free(graph->calls);
        free(graph->first_call);
        free(graph->needs);
        free(graph);
    }
}

bool strata_call_graph_add_routine(strata_call_graph *graph, strata_extent record) {
    if (!strata_layout_finish(&(strata_extent){0, record.alignment})) {
        return false;
    }
    strata_routine *routines = strata_grow_array(graph->routines, graph->routine_count,
                                                 &graph->routine_capacity, sizeof *routines);
    if (routines == NULL) {
        return false;
    }
    graph->routines = routines;
    routines[graph->routine_count++] = (strata_routine){
        .record = record, .heaviest_callee = STRATA_NO_ROUTINE, .reached_from = STRATA_NO_ROUTINE};
    return true;
}

bool strata_call_graph_add_call(strata_call_graph *graph, size_t caller, size_t callee) {
    if (caller >= graph->routine_count || callee >= graph->routine_count) {
        return false;
    }
    strata_call *calls =
        strata_grow_array(graph->calls, graph->call_count, &graph->call_capacity, sizeof *calls);
    if (calls == NULL) {
        return false;
    }
    graph->calls = calls;
    calls[graph->call_count++] = (strata_call){caller, callee};
    return true;
}

uint64_t strata_call_graph_offset(const strata_call_graph *graph, size_t routine) {
    return graph->routines[routine].offset;
}

uint64_t strata_call_graph_need(const strata_call_graph *graph, size_t routine) {
    return graph->needs[routine];
}

size_t strata_call_graph_heaviest_callee(const strata_call_graph *graph, size_t routine) {
    return graph->routines[routine].heaviest_callee;
}

size_t strata_call_graph_group(const strata_call_graph *graph, size_t routine) {
    return graph->groups[routine];
}

bool strata_call_graph_is_recursive(const strata_call_graph *graph, size_t routine) {
    return graph->routines[routine].is_recursive;
}

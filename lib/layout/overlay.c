/* Static allocation of activation records.
 *
 * Sequential allocation lays all records end to end. Layered allocation overlays them: it visits
 * the call graph from the leaves up, and starts each record where the deepest of its callees'
 * chains ends, so routines that are never active together use the same addresses. Routines that
 * call each other in a cycle are placed together as one group, which groups.c finds. */
#include "lib/layout/call_graph.h"

#include <stdlib.h>

/* A run of the graph's `order`, and what its routines call. */
typedef struct group {
    const size_t *members;
    size_t count;
    size_t heaviest_callee;
    uint64_t floor; /* the need of that callee */
    bool is_recursive;
} group;

strata_layout_status strata_call_graph_plan_sequential(strata_call_graph *graph,
                                                       strata_extent *area) {
    *area = (strata_extent){0, 1};
    for (size_t index = 0; index < graph->routine_count; index++) {
        strata_routine *routine = &graph->routines[index];
        if (!strata_layout_append(area, routine->record, &routine->offset)) {
            return STRATA_LAYOUT_TOO_LARGE;
        }
    }
    return STRATA_LAYOUT_DONE;
}

static void note_calls(const strata_call_graph *graph, size_t caller, group *found) {
    for (size_t call = graph->first_call[caller]; call < graph->first_call[caller + 1]; call++) {
        size_t callee = graph->callees[call];
        if (graph->groups[callee] == graph->groups[caller]) {
            found->is_recursive = true;
        } else if (found->heaviest_callee == STRATA_NO_ROUTINE ||
                   graph->needs[callee] > found->floor) {
            found->heaviest_callee = callee;
            found->floor = graph->needs[callee];
        }
    }
}

/* By ORDERED, every callee outside the group has been placed. */
static group group_at(const strata_call_graph *graph, size_t start) {
    group found = {.members = graph->order + start, .heaviest_callee = STRATA_NO_ROUTINE};
    size_t number = graph->groups[found.members[0]];
    while (start + found.count < graph->routine_count &&
           graph->groups[found.members[found.count]] == number) {
        note_calls(graph, found.members[found.count++], &found);
    }
    return found;
}

static bool place_group(strata_call_graph *graph, const group *placed, uint64_t depth,
                        strata_extent *area) {
    strata_extent records = {0, 1};
    for (size_t index = 0; index < placed->count; index++) {
        strata_routine *member = &graph->routines[placed->members[index]];
        if (!strata_layout_append(&records, member->record, &member->offset)) {
            return false;
        }
    }
    strata_extent whole = {placed->floor, 1};
    uint64_t start = 0;
    if ((placed->is_recursive && depth > 1 && !strata_layout_repeat(&records, depth)) ||
        !strata_layout_append(&whole, records, &start)) {
        return false;
    }
    for (size_t index = 0; index < placed->count; index++) {
        strata_routine *member = &graph->routines[placed->members[index]];
        member->offset += start;
        graph->needs[placed->members[index]] = whole.size;
        member->heaviest_callee = placed->heaviest_callee;
        member->is_recursive = placed->is_recursive;
    }
    return strata_layout_overlay(area, whole);
}

strata_layout_status strata_call_graph_plan_layered(strata_call_graph *graph, uint64_t depth,
                                                    strata_extent *area) {
    *area = (strata_extent){0, 1};
    free(graph->needs);
    graph->needs = calloc(graph->routine_count + 1, sizeof *graph->needs);
    if (graph->needs == NULL || !strata_call_graph_find_groups(graph)) {
        return STRATA_LAYOUT_NO_MEMORY;
    }
    bool has_cycle = false;
    for (size_t start = 0; start < graph->routine_count;) {
        group next = group_at(graph, start);
        if (!place_group(graph, &next, depth, area)) {
            return STRATA_LAYOUT_TOO_LARGE;
        }
        has_cycle = has_cycle || next.is_recursive;
        start += next.count;
    }
    return has_cycle && depth == 0 ? STRATA_LAYOUT_CYCLE : STRATA_LAYOUT_DONE;
}

/* Strongly connected components, the groups of routines that can all reach each other, by
 * Tarjan's algorithm with a stack of its
 * own, and the cycles within them. */
#include "lib/layout/call_graph.h"

#include <stdlib.h>

#define NO_GROUP SIZE_MAX

/* A routine on the path of the search. */
typedef struct visit {
    size_t routine;
    size_t next_call;
    size_t lowest; /* the lowest rank that it is known to reach */
} visit;

/* The routines that have been seen and have no group yet are `waiting`. */
typedef struct search {
    strata_call_graph *graph;
    visit *path;
    size_t path_length;
    size_t *ranks; /* 0 if not seen; else one more than its place in `waiting` */
    size_t *waiting;
    size_t waiting_count;
    size_t ordered_count;
    size_t group_count;
} search;

/* A counting sort, which keeps each routine's calls in the order added. */
static bool index_calls(strata_call_graph *graph) {
    size_t count = graph->routine_count;
    size_t *block = calloc(3 * count + 1 + graph->call_count, sizeof *block);
    if (block == NULL) {
        return false;
    }
    free(graph->first_call);
    graph->first_call = block;
    graph->groups = graph->first_call + count + 1;
    graph->order = graph->groups + count;
    graph->callees = graph->order + count;
    for (size_t call = 0; call < graph->call_count; call++) {
        graph->first_call[graph->calls[call].caller]++;
    }
    for (size_t routine = 0; routine < count; routine++) {
        graph->first_call[routine + 1] += graph->first_call[routine];
    }
    for (size_t call = graph->call_count; call-- > 0;) {
        graph->callees[--graph->first_call[graph->calls[call].caller]] = graph->calls[call].callee;
    }
    return true;
}

static void enter(search *state, size_t routine) {
    state->waiting[state->waiting_count++] = routine;
    state->ranks[routine] = state->waiting_count;
    state->graph->groups[routine] = NO_GROUP;
    state->path[state->path_length++] =
        (visit){routine, state->graph->first_call[routine], state->waiting_count};
}

/* The routine and all that wait above it are a group. */
static void close_group(search *state, size_t routine) {
    size_t first = state->ranks[routine] - 1;
    for (size_t place = first; place < state->waiting_count; place++) {
        state->graph->groups[state->waiting[place]] = state->group_count;
        state->graph->order[state->ordered_count++] = state->waiting[place];
    }
    state->waiting_count = first;
    state->group_count++;
}

static void lower_to(visit *current, size_t rank) {
    if (rank < current->lowest) {
        current->lowest = rank;
    }
}

static void search_from(search *state, size_t root) {
    const strata_call_graph *graph = state->graph;
    enter(state, root);
    while (state->path_length > 0) {
        visit *current = &state->path[state->path_length - 1];
        if (current->next_call < graph->first_call[current->routine + 1]) {
            size_t callee = graph->callees[current->next_call++];
            if (state->ranks[callee] == 0) {
                enter(state, callee);
            } else if (graph->groups[callee] == NO_GROUP) {
                lower_to(current, state->ranks[callee]);
            }
            continue;
        }
        state->path_length--;
        if (current->lowest == state->ranks[current->routine]) {
            close_group(state, current->routine);
        } else {
            lower_to(current - 1, current->lowest);
        }
    }
}

bool strata_call_graph_find_groups(strata_call_graph *graph) {
    size_t capacity = graph->routine_count + 1;
    search state = {.graph = graph,
                    .path = calloc(capacity, sizeof(visit)),
                    .ranks = calloc(capacity, sizeof(size_t)),
                    .waiting = calloc(capacity, sizeof(size_t))};
    bool has_memory =
        state.path != NULL && state.ranks != NULL && state.waiting != NULL && index_calls(graph);
    for (size_t routine = 0; has_memory && routine < graph->routine_count; routine++) {
        if (state.ranks[routine] == 0) {
            search_from(&state, routine);
        }
    }
    free(state.path);
    free(state.ranks);
    free(state.waiting);
    return has_memory;
}

/* Marks the group's routines with their callers, breadth first, until `start` is reached again.
 * Returns how many of `queue` it used. */
static size_t search_back_to(strata_call_graph *graph, size_t start, size_t *queue) {
    strata_routine *routines = graph->routines;
    size_t count = 0;
    queue[count++] = start;
    for (size_t next = 0; routines[start].reached_from == STRATA_NO_ROUTINE; next++) {
        size_t caller = queue[next];
        for (size_t call = graph->first_call[caller]; call < graph->first_call[caller + 1];
             call++) {
            size_t callee = graph->callees[call];
            if (graph->groups[callee] == graph->groups[start] &&
                routines[callee].reached_from == STRATA_NO_ROUTINE) {
                routines[callee].reached_from = caller;
                if (callee != start) {
                    queue[count++] = callee;
                }
            }
        }
    }
    return count;
}

size_t strata_call_graph_cycle(strata_call_graph *graph, size_t routine, size_t *cycle) {
    strata_routine *routines = graph->routines;
    if (!routines[routine].is_recursive) {
        return 0;
    }
    size_t count = search_back_to(graph, routine, cycle);

    /* The cycle is a subsequence of the queue, so it is picked out in place, from the end. */
    size_t wanted = routines[routine].reached_from;
    size_t first = count;
    for (size_t place = count; place-- > 0;) {
        size_t each = cycle[place];
        if (each == wanted) {
            cycle[--first] = each;
            wanted = routines[each].reached_from;
        }
        routines[each].reached_from = STRATA_NO_ROUTINE;
    }
    for (size_t place = first; place < count; place++) {
        cycle[place - first] = cycle[place];
    }
    return count - first;
}

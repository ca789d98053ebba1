/* The inside of a call graph.
 *
 * Invariants, true after strata_call_graph_find_groups until the graph changes.
 * INDEXED: the callees of routine r are callees[first_call[r]] up to callees[first_call[r + 1]].
 * ORDERED: `order` lists the routines group by group, and each group after all that it calls. */
#ifndef LIB_LAYOUT_CALL_GRAPH_H
#define LIB_LAYOUT_CALL_GRAPH_H

#include <strata/layout.h>

typedef struct strata_routine {
    strata_extent record;
    uint64_t offset;
    size_t heaviest_callee;
    size_t reached_from; /* STRATA_NO_ROUTINE, except during the search for a cycle */
    bool is_recursive;
} strata_routine;

typedef struct strata_call {
    size_t caller;
    size_t callee;
} strata_call;

struct strata_call_graph {
    strata_routine *routines;
    size_t routine_count;
    size_t routine_capacity;
    strata_call *calls;
    size_t call_count;
    size_t call_capacity;

    /* One block, which starts at first_call. */
    size_t *first_call;
    size_t *groups;
    size_t *order;
    size_t *callees;

    uint64_t *needs; /* apart from the routines, since planning reads one for every call */
};

/* Establishes INDEXED and ORDERED. False if memory runs out. */
bool strata_call_graph_find_groups(strata_call_graph *graph);

#endif

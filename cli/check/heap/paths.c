/* Breadth-first search, from one kind of root after another. So a block that a global holds is
 * explained by that global, even while some frame happens to point nearer to it. */
#include "cli/check/heap/paths.h"

#include "cli/check/containers.h"

static void reach(heap_paths *paths, node block, uint32_t root_number, node holder) {
    if (paths->root_of[block] == 0) {
        paths->root_of[block] = root_number;
        paths->holder[block] = holder;
        paths->order[paths->reached++] = block;
    }
}

static void reach_neighbours(heap_paths *paths, const heap_graph *graph, const uint32_t *site_of,
                             node from) {
    for (size_t edge = graph->first_edge[from]; edge < graph->first_edge[from + 1]; edge++) {
        node to = graph->edges[edge];
        reach(paths, to, paths->root_of[from],
              site_of[to] == site_of[from] ? paths->holder[from] : from);
    }
}

/* The queue says which blocks come next, so what each step will need is fetched a stage early. */
PREFETCHER prefetch_queue(const heap_paths *paths, const heap_graph *graph, const uint32_t *site_of,
                          size_t scanned) {
    enum { STAGE = 8, LOOKAHEAD = 3 * STAGE };
    if (scanned + LOOKAHEAD >= paths->reached) {
        return;
    }
    const node *next = paths->order + scanned;
    __builtin_prefetch(&graph->first_edge[next[LOOKAHEAD]]);
    __builtin_prefetch(&graph->edges[graph->first_edge[next[LOOKAHEAD - STAGE]]]);
    node soon = next[STAGE];
    __builtin_prefetch(&paths->root_of[soon]);
    __builtin_prefetch(&paths->holder[soon]);
    __builtin_prefetch(&site_of[soon]);
    for (size_t edge = graph->first_edge[soon]; edge < graph->first_edge[soon + 1]; edge++) {
        __builtin_prefetch(&paths->root_of[graph->edges[edge]]);
        __builtin_prefetch(&site_of[graph->edges[edge]]);
    }
}

heap_paths find_paths(const heap_graph *graph, const site_table *sites, const root *roots) {
    heap_paths paths = {
        .order = zeroed_array(graph->node_count, sizeof(node)),
        .roots = roots,
        .root_of = zeroed_array(graph->node_count, sizeof(uint32_t)),
        .holder = zeroed_array(graph->node_count, sizeof(node)),
    };
    size_t scanned = 0;
    for (uint32_t next = 0; next < arrlenu(roots);) {
        for (root_kind kind = roots[next].kind; next < arrlenu(roots) && roots[next].kind == kind;
             next++) {
            reach(&paths, roots[next].block, next + 1, NO_NODE);
        }
        while (scanned < paths.reached) {
            prefetch_queue(&paths, graph, sites->of_node, scanned);
            reach_neighbours(&paths, graph, sites->of_node, paths.order[scanned++]);
        }
    }
    return paths;
}

root *roots_of_paths(const heap_paths *paths) {
    root *used = NULL;
    for (size_t index = 0; index < arrlenu(paths->roots); index++) {
        if (paths->root_of[paths->roots[index].block] == index + 1) {
            arrput(used, paths->roots[index]);
        }
    }
    return used;
}

void free_paths(heap_paths *paths) {
    free(paths->order);
    free(paths->root_of);
    free(paths->holder);
}

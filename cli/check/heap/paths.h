/* Which blocks can be reached, and by what shortest path. */
#ifndef CLI_CHECK_HEAP_PATHS_H
#define CLI_CHECK_HEAP_PATHS_H

#include "cli/check/heap/roots.h"

typedef struct heap_paths {
    node *order; /* the reachable blocks, nearest to a root first */
    size_t reached;
    const root *roots;
    uint32_t *root_of; /* by node: 1 plus the index of its path's root, or 0 if it is lost */
    node *holder;      /* by node: the last block on its path that is from another site */
} heap_paths;

heap_paths find_paths(const heap_graph *graph, const site_table *sites, const root *roots);
void free_paths(heap_paths *paths);

/* An stb_ds array of the roots at which a path starts. It lacks the passing and stale pointers that
 * frames have into what globals hold, which would make the retained bytes vary from run to run. */
root *roots_of_paths(const heap_paths *paths);

#endif

/* Allocation sites: the stacks of the live blocks, with those that read the same taken as one. */
#ifndef CLI_CHECK_HEAP_SITES_H
#define CLI_CHECK_HEAP_SITES_H

#include "cli/check/heap/graph.h"

typedef struct site {
    size_t key; /* the same in every report */
    json_t *stack;
    const module *caller; /* the code that called the allocator, or NULL */
} site;

typedef struct site_table {
    site *sites;       /* an stb_ds table, in the order of their finding */
    uint32_t *of_node; /* the index of each live block's site */
} site_table;

site_table find_sites(const heap_graph *graph);
void free_sites(site_table *table);

#endif

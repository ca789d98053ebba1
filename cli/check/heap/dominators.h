/* A block dominates another if every path from the roots to that one passes through it. */
#ifndef CLI_CHECK_HEAP_DOMINATORS_H
#define CLI_CHECK_HEAP_DOMINATORS_H

#include "cli/check/heap/roots.h"

/* The reachable blocks are numbered in depth-first order from 1; 0 stands for all the roots. So a
 * block's dominators have lower numbers than it has. The caller frees the arrays. */
typedef struct dominator_tree {
    uint32_t count;
    node *block;      /* by number */
    uint32_t *parent; /* by number: that of the immediate dominator */
} dominator_tree;

dominator_tree find_dominators(const heap_graph *graph, const root *roots);

/* For each site, the bytes that its blocks dominate, their own included: what would be lost without
 * them. The caller frees the array. */
uint64_t *retained_by_site(const heap_graph *graph, const site_table *sites, const root *roots);

#endif

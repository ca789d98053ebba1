/* Lengauer and Tarjan's algorithm, in its simple form with path compression:
 *
 * 1. Number the vertices depth first.
 * 2. From the highest number down, find each vertex's semidominator: the lowest vertex with a path
 *    to it whose inner vertices are all higher than it.
 * 3. The immediate dominator is the semidominator, unless a vertex between the two in the search
 *    tree has a lower one; then it is that vertex's immediate dominator.
 *
 * Nothing recurses, since a heap's lists are millions of blocks long. */
#include "cli/check/heap/dominators.h"

#include "cli/check/containers.h"

typedef uint32_t vertex; /* a depth-first number */

typedef struct {
    const heap_graph *graph;
    dominator_tree tree;
    vertex *number;   /* by node */
    vertex *ancestor; /* the parent in the search tree, until paths are compressed */
    vertex *semi;
    vertex *label; /* the vertex with the lowest semidominator on the compressed path */
    size_t *first_predecessor;
    vertex *predecessors;
    vertex *path; /* an stb_ds array, in place of recursion */
} search;

static vertex visit(search *s, node block, vertex parent, size_t *next_edge) {
    vertex added = s->tree.count++;
    s->number[block] = added;
    s->tree.block[added] = block;
    s->ancestor[added] = parent;
    s->semi[added] = s->label[added] = added;
    next_edge[added] = s->graph->first_edge[block];
    return added;
}

static void number_depth_first(search *s, const root *roots) {
    const heap_graph *graph = s->graph;
    size_t *next_edge = zeroed_array(graph->node_count, sizeof *next_edge);
    for (size_t index = 0; index < arrlenu(roots); index++) {
        node first = roots[index].block;
        vertex at = s->number[first] == 0 ? visit(s, first, 0, next_edge) : 0;
        s->semi[s->number[first]] = 0;
        while (at != 0) {
            if (next_edge[at] == graph->first_edge[s->tree.block[at] + 1]) {
                at = s->ancestor[at];
                continue;
            }
            node to = graph->edges[next_edge[at]++];
            at = s->number[to] == 0 ? visit(s, to, at, next_edge) : at;
        }
    }
    free(next_edge);
}

/* Sorts the edges by their heads, by counting: the first pass counts and the second places. */
static void reverse_edges(search *s) {
    const heap_graph *graph = s->graph;
    size_t *first = s->first_predecessor = zeroed_array(s->tree.count + 1, sizeof *first);
    s->predecessors = zeroed_array(arrlenu(graph->edges), sizeof(vertex));
    for (int pass = 0; pass < 2; pass++) {
        for (node block = 0; block < graph->node_count; block++) {
            vertex from = s->number[block];
            for (size_t edge = graph->first_edge[block];
                 from != 0 && edge < graph->first_edge[block + 1]; edge++) {
                vertex to = s->number[graph->edges[edge]];
                if (pass == 0) {
                    first[to]++;
                } else {
                    s->predecessors[--first[to]] = from;
                }
            }
        }
        for (vertex each = 1; pass == 0 && each <= s->tree.count; each++) {
            first[each] += first[each - 1];
        }
    }
}

/* EVAL, where the vertices from `linked` up have been linked to their parents. */
static vertex lowest_on_path(search *s, vertex from, vertex linked) {
    for (vertex at = from; s->ancestor[at] >= linked; at = s->ancestor[at]) {
        arrput(s->path, at);
    }
    while (arrlen(s->path) > 0) {
        vertex at = arrpop(s->path);
        vertex above = s->ancestor[at];
        if (s->semi[s->label[above]] < s->semi[s->label[at]]) {
            s->label[at] = s->label[above];
        }
        s->ancestor[at] = s->ancestor[above];
    }
    return s->label[from];
}

static void find_semidominator(search *s, vertex at) {
    for (size_t edge = s->first_predecessor[at]; edge < s->first_predecessor[at + 1]; edge++) {
        vertex from = s->predecessors[edge];
        vertex candidate = from <= at ? from : s->semi[lowest_on_path(s, from, at + 1)];
        s->semi[at] = candidate < s->semi[at] ? candidate : s->semi[at];
    }
}

/* A vertex waits in its semidominator's bucket until the vertices between them are linked. */
static void find_immediate_dominators(search *s) {
    vertex *dominator = s->tree.parent;
    vertex *bucket = zeroed_array(s->tree.count, sizeof *bucket);
    vertex *next_waiting = zeroed_array(s->tree.count, sizeof *next_waiting);
    for (vertex at = s->tree.count - 1; at > 0; at--) {
        for (vertex waiting = bucket[at]; waiting != 0; waiting = next_waiting[waiting]) {
            vertex lowest = lowest_on_path(s, waiting, at + 1);
            dominator[waiting] = s->semi[lowest] < at ? lowest : at;
        }
        find_semidominator(s, at);
        next_waiting[at] = bucket[s->semi[at]];
        bucket[s->semi[at]] = at;
    }
    for (vertex at = 1; at < s->tree.count; at++) {
        if (dominator[at] != s->semi[at]) {
            dominator[at] = dominator[dominator[at]];
        }
    }
    free(bucket);
    free(next_waiting);
}

static uint32_t *by_node(const heap_graph *graph) {
    return zeroed_array(graph->node_count, sizeof(uint32_t));
}

dominator_tree find_dominators(const heap_graph *graph, const root *roots) {
    search s = {.graph = graph,
                .tree = {1, by_node(graph), by_node(graph)},
                .number = by_node(graph),
                .ancestor = by_node(graph),
                .semi = by_node(graph),
                .label = by_node(graph)};
    number_depth_first(&s, roots);
    reverse_edges(&s);
    free(s.number);
    find_immediate_dominators(&s);
    free(s.ancestor);
    free(s.semi);
    free(s.label);
    free(s.first_predecessor);
    free(s.predecessors);
    arrfree(s.path);
    return s.tree;
}

/* A walk of the dominator tree keeps a running total of bytes. A site is credited with what the
 * total gains between entering and leaving each of its outermost blocks. */
uint64_t *retained_by_site(const heap_graph *graph, const site_table *sites, const root *roots) {
    dominator_tree tree = find_dominators(graph, roots);
    vertex *first_child = zeroed_array(tree.count, sizeof(vertex));
    vertex *next_sibling = zeroed_array(tree.count, sizeof(vertex));
    for (vertex at = tree.count - 1; at > 0; at--) {
        next_sibling[at] = first_child[tree.parent[at]];
        first_child[tree.parent[at]] = at;
    }
    uint64_t *retained = zeroed_array(hmlenu(sites->sites), sizeof *retained);
    uint32_t *entered = zeroed_array(hmlenu(sites->sites), sizeof *entered);
    uint64_t total = 0;
    for (vertex at = 0; at != 0 || first_child[0] != 0;) {
        vertex child = first_child[at];
        uint32_t own = sites->of_node[tree.block[child != 0 ? child : at]];
        if (child != 0) {
            first_child[at] = next_sibling[child];
            retained[own] -= entered[own]++ == 0 ? total : 0;
            total += size_of_block(graph, tree.block[child]);
            at = child;
        } else {
            retained[own] += --entered[own] == 0 ? total : 0;
            at = tree.parent[at];
        }
    }
    free(entered);
    free(first_child);
    free(next_sibling);
    free(tree.block);
    free(tree.parent);
    return retained;
}

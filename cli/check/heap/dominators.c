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

enum { AHEAD = 8 /* how many edges or vertices early their data is fetched */ };

typedef uint32_t vertex; /* a depth-first number */

/* An edge into a vertex from a higher one, in a list of them. */
typedef struct {
    vertex from;
    uint32_t next; /* or 0 */
} inward_edge;

/* The search cannot look ahead, and waits for each read from memory. So what it needs of a block
 * lies together, with the edges themselves if they are few. */
typedef struct {
    vertex number;
    uint32_t edge_count;
    union {
        node edges[2];
        uint32_t first_edge;
    };
} search_entry;

/* A vertex whose edges are being followed. */
typedef struct {
    const node *next, *end;
    vertex from;
} open_vertex;

typedef struct {
    const heap_graph *graph;
    dominator_tree tree;
    search_entry *entries; /* by node */
    vertex *ancestor;      /* the parent in the search tree, until paths are compressed */
    vertex *semi;
    vertex *label; /* the vertex with the lowest semidominator on the compressed path */
    uint32_t *first_inward;
    inward_edge *inward;
    uint32_t inward_count;
    open_vertex *open; /* stb_ds arrays, in place of recursion */
    vertex *path;
} search;

static bool has_edges_within(const search_entry *entry) {
    return entry->edge_count <= sizeof entry->edges / sizeof *entry->edges;
}

static search_entry *make_entries(const heap_graph *graph) {
    search_entry *entries = zeroed_array(graph->node_count, sizeof *entries);
    for (node block = 0; block < graph->node_count; block++) {
        search_entry *entry = &entries[block];
        uint32_t first = entry->first_edge = graph->first_edge[block];
        entry->edge_count = graph->first_edge[block + 1] - first;
        for (uint32_t index = 0; has_edges_within(entry) && index < entry->edge_count; index++) {
            entry->edges[index] = graph->edges[first + index];
        }
    }
    return entries;
}

static void visit(search *s, node block, vertex parent) {
    search_entry *entry = &s->entries[block];
    vertex added = s->tree.count++;
    entry->number = s->label[added] = added;
    s->tree.block[added] = block;
    s->ancestor[added] = s->semi[added] = parent;
    const node *edges =
        has_edges_within(entry) ? entry->edges : s->graph->edges + entry->first_edge;
    open_vertex opened = {edges, edges + entry->edge_count, added};
    for (const node *to = opened.next; to < opened.end && to < opened.next + AHEAD; to++) {
        __builtin_prefetch(&s->entries[*to]);
    }
    if (opened.next < opened.end) {
        arrput(s->open, opened);
    }
}

/* An edge from a lower vertex offers that vertex itself as the semidominator. One from a higher
 * vertex must wait for step 2. */
static void follow_edge(search *s, vertex from, node block) {
    vertex to = s->entries[block].number;
    if (to == 0) {
        visit(s, block, from);
    } else if (from < to) {
        s->semi[to] = from < s->semi[to] ? from : s->semi[to];
    } else if (from > to) {
        s->inward[++s->inward_count] = (inward_edge){from, s->first_inward[to]};
        s->first_inward[to] = s->inward_count;
    }
}

static void number_depth_first(search *s, const root *roots) {
    for (size_t index = 0; index < arrlenu(roots); index++) {
        follow_edge(s, 0, roots[index].block);
        while (arrlen(s->open) > 0) {
            open_vertex top = arrlast(s->open);
            if (++arrlast(s->open).next == top.end) {
                (void)arrpop(s->open);
            }
            if (top.end - top.next > AHEAD) {
                __builtin_prefetch(&s->entries[top.next[AHEAD]]);
            }
            follow_edge(s, top.from, *top.next);
        }
    }
    arrfree(s->open);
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
    if (at > 2 * AHEAD) { /* each edge leads anywhere in memory, so they are fetched early */
        vertex soon = s->inward[s->first_inward[at - AHEAD]].from;
        __builtin_prefetch(&s->inward[s->first_inward[at - 2 * AHEAD]]);
        __builtin_prefetch(&s->ancestor[soon]);
        __builtin_prefetch(&s->label[soon]);
    }
    for (uint32_t edge = s->first_inward[at]; edge != 0; edge = s->inward[edge].next) {
        vertex candidate = s->semi[lowest_on_path(s, s->inward[edge].from, at + 1)];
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
                .entries = make_entries(graph),
                .ancestor = by_node(graph),
                .semi = by_node(graph),
                .label = by_node(graph),
                .first_inward = by_node(graph),
                .inward = zeroed_array(graph->edge_count, sizeof(inward_edge))};
    number_depth_first(&s, roots);
    free(s.entries);
    find_immediate_dominators(&s);
    free(s.ancestor);
    free(s.semi);
    free(s.label);
    free(s.first_inward);
    free(s.inward);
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
    uint32_t *site_of = zeroed_array(tree.count, sizeof *site_of);
    size_t *size_of = zeroed_array(tree.count, sizeof *size_of);
    for (vertex at = 1; at < tree.count; at++) { /* here the scattered reads can overlap */
        site_of[at] = sites->of_node[tree.block[at]];
        size_of[at] = size_of_block(graph, tree.block[at]);
    }
    uint64_t total = 0;
    for (vertex at = 0; at != 0 || first_child[0] != 0;) {
        vertex child = first_child[at];
        uint32_t own = site_of[child != 0 ? child : at];
        if (child != 0) {
            first_child[at] = next_sibling[child];
            retained[own] -= entered[own]++ == 0 ? total : 0;
            total += size_of[child];
            at = child;
        } else {
            retained[own] += --entered[own] == 0 ? total : 0;
            at = tree.parent[at];
        }
    }
    free(site_of);
    free(size_of);
    free(entered);
    free(first_child);
    free(next_sibling);
    free(tree.block);
    free(tree.parent);
    return retained;
}

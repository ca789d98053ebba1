/* Short-lived binary trees beside a long-lived one. */
#include "workload.h"

enum { OLD_DEPTH = 20, MIN_DEPTH = 4, MAX_DEPTH = 16, NODES_PER_DEPTH = 1 << 24 };

typedef struct node {
    struct node *left, *right;
} node;

static strata_gc_type node_type;

static void build(strata_gc_mutator *mutator, node **result, int depth) {
    if (depth == 0) {
        checked(strata_gc_allocate(mutator, result, node_type));
        return;
    }
    node *children[2] = {NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, children, 2);
    build(mutator, &children[0], depth - 1);
    build(mutator, &children[1], depth - 1);
    node *parent = checked(strata_gc_allocate(mutator, result, node_type));
    strata_gc_store(mutator, parent, &parent->left, children[0]);
    strata_gc_store(mutator, parent, &parent->right, children[1]);
    strata_gc_pop(mutator, &frame);
}

static uint64_t count(const node *tree) {
    return tree->left != NULL ? 1 + count(tree->left) + count(tree->right) : 1;
}

int main(int argc, char **argv) {
    strata_gc *heap = open_heap(argc > 1 ? argv[1] : NULL, 0);
    strata_gc_mutator *mutator = checked(strata_gc_attach(heap));
    node_type = define_record(heap, "node", sizeof(node),
                              STRATA_GC_SLOT(node, left) | STRATA_GC_SLOT(node, right));
    struct {
        node *old, *young;
    } trees = {NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &trees, 2);

    build(mutator, &trees.old, OLD_DEPTH);
    uint64_t sum = 0;
    for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += 4) {
        for (int i = NODES_PER_DEPTH >> (depth + 1); i > 0; i--) {
            build(mutator, &trees.young, depth);
            sum += count(trees.young);
            strata_gc_set(mutator, &trees.young, NULL);
        }
    }
    print_results(mutator, sum + count(trees.old));
    strata_gc_destroy(heap);
    return 0;
}

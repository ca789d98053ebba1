/* workload: binary trees of small nodes are built, walked and freed. */
#include "bench.h"

struct node {
    struct node *left;
    struct node *right;
};

static struct node *build(int depth) {
    struct node *node = checked(malloc(sizeof *node));
    node->left = depth > 0 ? build(depth - 1) : NULL;
    node->right = depth > 0 ? build(depth - 1) : NULL;
    return node;
}

static uint64_t count(const struct node *node) {
    return node->left == NULL ? 1 : 1 + count(node->left) + count(node->right);
}

static void destroy(struct node *node) {
    if (node->left != NULL) {
        destroy(node->left);
        destroy(node->right);
    }
    free(node);
}

int main(void) {
    uint64_t sum = 0;
    for (int depth = 4; depth <= 16; depth += 4) {
        for (int left = 1 << (22 - depth); left > 0; left--) {
            struct node *tree = build(depth);
            sum += count(tree);
            destroy(tree);
        }
    }
    print_checksum(sum);
}

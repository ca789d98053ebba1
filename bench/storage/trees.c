/* trees.pas in C, on Boehm's collector. */
#include <gc.h>
#include <stdio.h>

enum { OLD_DEPTH = 19, NODES_PER_DEPTH = 8388608 };

typedef struct node {
    struct node *left, *right;
} node;

static node *build(long depth) {
    node *made = GC_MALLOC(sizeof *made);
    if (depth > 0) {
        made->left = build(depth - 1);
        made->right = build(depth - 1);
    }
    return made;
}

static long count(const node *tree) {
    return tree->left == NULL ? 1 : 1 + count(tree->left) + count(tree->right);
}

int main(void) {
    GC_INIT();
    node *old = build(OLD_DEPTH);
    long sum = 0;
    long copies = NODES_PER_DEPTH / 32;
    for (long depth = 4; depth <= 16; depth += 4) {
        for (long i = 0; i < copies; i++) {
            sum += count(build(depth));
        }
        copies /= 16;
    }
    printf("%ld\n", sum + count(old));
    return 0;
}

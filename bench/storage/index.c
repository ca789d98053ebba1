/* index.pas in C, on Boehm's collector. */
#include <gc.h>
#include <stdio.h>

enum { BUCKETS = 4096, KEYS = 262144, UPDATES = 3000000 };

typedef struct node {
    struct node *left, *right;
    long key, value;
} node;

static node *updated(const node *tree, long key, long value) {
    node *made = GC_MALLOC(sizeof *made);
    if (tree == NULL) {
        made->key = key;
        made->value = value;
        return made;
    }
    *made = *tree;
    if (key < tree->key) {
        made->left = updated(tree->left, key, value);
    } else if (key > tree->key) {
        made->right = updated(tree->right, key, value);
    } else {
        made->value = tree->value + value;
    }
    return made;
}

static long total(const node *tree) {
    return tree == NULL ? 0 : tree->value + total(tree->left) + total(tree->right);
}

int main(void) {
    GC_INIT();
    node **table = GC_MALLOC(BUCKETS * sizeof(node *));
    long seed = 1;
    for (long i = 1; i <= UPDATES; i++) {
        seed = seed * 48271 % 2147483647;
        long key = seed % KEYS;
        table[key % BUCKETS] = updated(table[key % BUCKETS], key, i % 100);
    }
    long sum = 0;
    for (long i = 0; i < BUCKETS; i++) {
        sum += total(table[i]);
    }
    printf("%ld\n", sum);
    return 0;
}

/* stale_client COLLECTOR none|dead|large|moved: a client with that fault, for memory checkers.
 * With `kept` it has none, and leaves its heap to the end of the process. */
#include <strata/gc.h>
#include <string.h>

typedef struct node {
    struct node *next;
    volatile long number;
} node;

enum { LARGE_BYTES = 100000, ROUNDS = 3, NODES = 1000 };

static strata_gc_mutator *mutator;
static node *roots[2];

static strata_gc_type define(strata_gc *heap, size_t size) {
    strata_gc_type type = {0};
    strata_gc_define(heap, &(strata_gc_description){.layout = {.size = size, .slots = 1}}, &type);
    return type;
}

static void use_correctly(strata_gc_type small, strata_gc_type large) {
    for (int i = 0; i < NODES; i++) {
        node *newest = strata_gc_allocate(mutator, &roots[1], i % 300 == 0 ? large : small);
        strata_gc_store(mutator, newest, &newest->next, i % 100 == 0 ? NULL : roots[0]);
        strata_gc_set(mutator, &roots[0], newest);
    }
    strata_gc_collect(mutator);
    for (node *each = roots[0]; each != NULL; each = each->next) {
        each->number++;
    }
}

static void use_stale(strata_gc_type type, bool is_kept) {
    node *stale = strata_gc_allocate(mutator, &roots[1], type);
    strata_gc_set(mutator, &roots[0], NULL);
    strata_gc_set(mutator, &roots[1], is_kept ? stale : NULL);
    strata_gc_collect(mutator);
    stale->number = 1;
}

int main(int argc, char **argv) {
    strata_gc_options options = {0};
    if (argc != 3 || !strata_gc_collector_named(argv[1], &options.collector)) {
        return 2;
    }
    for (int round = 0; round < ROUNDS; round++) {
        strata_gc *heap = strata_gc_create(&options);
        strata_gc_frame frame;
        mutator = strata_gc_attach(heap);
        memset(roots, 0, sizeof roots);
        strata_gc_push(mutator, &frame, roots, 2);
        strata_gc_type small = define(heap, sizeof(node));
        strata_gc_type large = define(heap, LARGE_BYTES);
        use_correctly(small, large);
        use_correctly(small, large);
        if (strcmp(argv[2], "kept") == 0) {
            return 0;
        }
        if (strcmp(argv[2], "none") != 0) {
            use_stale(strcmp(argv[2], "large") == 0 ? large : small, strcmp(argv[2], "moved") == 0);
        }
        strata_gc_destroy(heap);
    }
    return 0;
}

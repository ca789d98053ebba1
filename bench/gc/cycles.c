/* A large live ring that keeps changing, and drops small cycles: the hard case for counting, since
 * every candidate reaches the whole ring. The second argument scales the ring and the work alike.
 */
#include "workload.h"

enum { NODES = 250000, CHANGES_PER_NODE = 8 };

typedef struct node {
    struct node *next, *previous;
    uint64_t number;
} node;

static strata_gc_mutator *mutator;
static strata_gc_type node_type;

static struct { node *place, *newest; } held;

static void join(node *first, node *second) {
    strata_gc_store(mutator, first, &first->next, second);
    strata_gc_store(mutator, second, &second->previous, first);
}

static void insert(uint64_t number) {
    node *made = checked(strata_gc_allocate(mutator, &held.newest, node_type));
    made->number = number;
    join(made, held.place->next);
    join(held.place, made);
    strata_gc_set(mutator, &held.place, made);
}

/* Leaves the next node as a cycle of its own. */
static uint64_t drop_next(void) {
    node *dropped = held.place->next;
    strata_gc_set(mutator, &held.newest, dropped);
    join(held.place, dropped->next);
    join(dropped, dropped);
    return dropped->number;
}

int main(int argc, char **argv) {
    strata_gc *heap = open_heap(argc > 1 ? argv[1] : NULL, 0);
    uint64_t length = NODES * (argc > 2 ? strtoull(argv[2], NULL, 10) : 1);
    mutator = checked(strata_gc_attach(heap));
    node_type = define_record(heap, "node", sizeof(node),
                              STRATA_GC_SLOT(node, next) | STRATA_GC_SLOT(node, previous));
    strata_gc_root root;
    strata_gc_add_root(mutator, &root, &held, NULL, 2);
    checked(strata_gc_allocate(mutator, &held.place, node_type));
    join(held.place, held.place);
    for (uint64_t i = 1; i < length; i++) {
        insert(i);
    }
    uint64_t sum = 0;
    for (uint64_t i = 0; i < CHANGES_PER_NODE * length; i++) {
        sum += drop_next();
        insert(i);
    }
    print_results(mutator, sum);
    strata_gc_destroy(heap);
    return 0;
}

/* The parallel marker, with as many threads as GC_MARKERS says. The client has just one thread, so
 * no signal is sent, and ThreadSanitizer can follow all that the markers do. */
#include "tests/unit.h"

#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

enum { NODES = 1 << 16, PROBE_EVERY = 64, ROUNDS = 3, MOST_ROUNDS = 1000, STRAYS = 100 };

typedef struct node {
    struct node *left;
    struct node *right;
    char *inner; /* into another node */
} node;

static node **nodes; /* from malloc, where the collector does not look */
static pthread_t client;
static int probe_kind;
static atomic_bool has_been_helped;
static atomic_bool has_scanned_unmarked;

/* The mark procedure of a few nodes, which shows what thread scans them. The client's thread gives
 * way, so that a helper gets its turn even on one processor. */
static struct GC_ms_entry *scan_probe(GC_word *object, struct GC_ms_entry *top,
                                      struct GC_ms_entry *limit, GC_word environment) {
    (void)environment;
    if (!pthread_equal(pthread_self(), client)) {
        has_been_helped = true;
    } else if (!has_been_helped) {
        usleep(20);
    }
    if (!GC_is_marked(object)) {
        has_scanned_unmarked = true;
    }
    for (size_t i = 0; i < sizeof(node) / sizeof *object; i++) {
        top = GC_mark_and_push((void *)object[i], top, limit, NULL);
    }
    return top;
}

static node *new_node(size_t number) {
    nodes[number] = number % PROBE_EVERY == 0 ? GC_generic_malloc(sizeof(node), probe_kind)
                                              : GC_malloc(sizeof(node));
    return nodes[number];
}

static size_t count_marked(void) {
    size_t count = 0;
    for (size_t i = 0; i < NODES; i++) {
        count += GC_is_marked(nodes[i]) != 0;
    }
    return count;
}

static void assert_all_are_marked_with_help(void *root) {
    has_been_helped = false;
    for (size_t round = 0; round < ROUNDS || !has_been_helped; round++) {
        assert_true(round < MOST_ROUNDS);
        GC_gcollect();
        assert_int_equal(count_marked(), NODES);
    }
    assert_false(has_scanned_unmarked);
    GC_reachable_here(root);
}

static node *build_tree(size_t first, size_t count) {
    if (count == 0) {
        return NULL;
    }
    node *left = build_tree(first + 1, count / 2);
    node *right = build_tree(first + 1 + count / 2, count - 1 - count / 2);
    node *root = new_node(first);
    *root = (node){left, right, NULL};
    return root;
}

static void a_tree_is_marked_whole(void **state) {
    (void)state;
    assert_all_are_marked_with_help(build_tree(0, NODES));
}

/* Markers race for the same nodes and the same words of marks. */
static void a_random_graph_is_marked_whole(void **state) {
    (void)state;
    node *root = build_tree(0, NODES);
    uint64_t seed = 1;
    for (size_t i = 0; i < NODES; i++) {
        nodes[i]->inner = (char *)nodes[random_below(&seed, NODES)] + i % sizeof(node);
    }
    assert_all_are_marked_with_help(root);
}

static void a_large_array_keeps_just_what_it_holds(void **state) {
    (void)state;
    node **array = GC_malloc(NODES * sizeof(node *));
    for (size_t i = 0; i < NODES; i++) {
        array[i] = new_node(i);
    }
    assert_all_are_marked_with_help(array);
    for (size_t i = 1; i < NODES; i += 2) {
        array[i] = NULL;
    }
    GC_gcollect();
    assert_in_range(count_marked(), NODES / 2, NODES / 2 + STRAYS);
    GC_reachable_here(array);
}

int main(void) {
    GC_set_no_dls(1); /* A sanitizer's own data is large. */
    GC_INIT();
    GC_start_mark_threads();
    client = pthread_self();
    probe_kind =
        (int)GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(scan_probe), 0), 0, 1);
    nodes = calloc(NODES, sizeof(node *));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_marked_whole),
        cmocka_unit_test(a_random_graph_is_marked_whole),
        cmocka_unit_test(a_large_array_keeps_just_what_it_holds),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(nodes);
    return failures;
}

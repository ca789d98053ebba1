/* The generational collector while most objects survive, so that they are born old. */
#include "ballast.h"
#include "lib/gc/heap.h"
#include "model.h"

static bool is_born_young(void) {
    return heap_may_move(heap, new_pair(&roots[7], 0));
}

static void grow_until_bypassed(void) {
    for (size_t i = 0; i < 1000 && is_born_young(); i++) {
        for (size_t j = 0; j < 1000; j++) {
            prepend(&roots[0], 1);
        }
    }
    assert_false(is_born_young());
}

static int open_generational_heap(void **state) {
    (void)state;
    options = (strata_gc_options){.collector = STRATA_GC_GENERATIONAL, .pause_microseconds = 1};
    reopen_heap();
    return 0;
}

static void the_nursery_is_left_and_taken_up_again(void **state) {
    (void)state;
    assert_true(is_born_young());
    grow_until_bypassed();
    make_garbage(24 * MIB);
    assert_true(is_born_young());
}

static void a_fresh_object_needs_no_barrier_for_a_pinned_young_one(void **state) {
    (void)state;
    pair *young = new_pair(&roots[1], 42);
    strata_gc_pin(mutator, young);
    grow_until_bypassed();
    pair *fresh = new_pair(&roots[2], 0);
    SET(fresh->left, young);
    SET(roots[1], NULL);
    assert_null(strata_gc_verify(mutator));
    strata_gc_collect(mutator);
    assert_null(strata_gc_verify(mutator));
    strata_gc_unpin(mutator, young);
    count_survivors();
    assert_ptr_equal(roots[2], fresh);
    assert_ptr_not_equal(fresh->left, young);
    assert_int_equal(fresh->left->number, 42);
}

static void the_heap_agrees_with_the_model_in_and_out_of_the_nursery(void **state) {
    (void)state;
    static model graph;
    ballast load;
    model_define_types();
    ballast_start(&load, mutator, 1, 10000);
    model_start(&graph, mutator, 1, true);
    for (size_t step = 0; step < (SANITIZED ? 2000 : 6000); step++) {
        model_step(&graph);
        ballast_churn(&load, 40);
        if (step % 500 == 0) {
            assert_null(strata_gc_verify(mutator));
        }
    }
    strata_gc_statistics figures = statistics();
    assert_in_range(figures.minor_collections, 3, figures.allocated_bytes / MIB);
    model_finish(&graph);
    ballast_finish(&load);
    assert_int_equal(count_survivors(), 0);
}

/* Every block is in use, so there is no room for a nursery. */
static void at_the_limit_scattered_free_cells_are_used(void **state) {
    (void)state;
    options.limit = 2 * MIB;
    reopen_heap();
    for (pair *newest = NULL; (newest = strata_gc_allocate(mutator, &roots[1], pair_type));) {
        STORE(newest, right, roots[0]);
        SET(roots[0], newest);
    }
    size_t dropped = 0;
    for (pair *each = roots[0]; each != NULL && each->right != NULL; each = each->right) {
        STORE(each, right, each->right->right);
        dropped++;
    }
    assert_true(dropped > options.limit / 80);
    for (size_t i = 0; i < dropped / 10 * 9; i++) {
        prepend(&roots[2], 1);
    }
}

#define BYPASS_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, open_generational_heap, close_test_heap)

int main(void) {
    const struct CMUnitTest tests[] = {
        BYPASS_TEST(the_nursery_is_left_and_taken_up_again),
        BYPASS_TEST(a_fresh_object_needs_no_barrier_for_a_pinned_young_one),
        BYPASS_TEST(the_heap_agrees_with_the_model_in_and_out_of_the_nursery),
        BYPASS_TEST(at_the_limit_scattered_free_cells_are_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

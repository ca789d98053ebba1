/* The generational collector with objects that are born old: when most survive, or they are large.
 */
#include "ballast.h"
#include "lib/gc/collectors/generational/generational.h"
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

/* Every block is in use, so there is no space for a nursery. */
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

static void a_long_copy_remembers_a_young_value_wherever_it_lands(void **state) {
    (void)state;
    enum { LENGTH = 2000, MOVES = 200 };
    vector *old = strata_gc_allocate_array(mutator, &roots[0], vector_type, LENGTH);
    assert_false(heap_may_move(heap, old));
    assert_true(heap_may_move(heap, new_pair(&roots[1], 42)));
    STORE(old, items[0], roots[1]);
    SET(roots[1], NULL);
    for (size_t i = 0; i < MOVES; i++) {
        strata_gc_copy(mutator, old, &old->items[1], &old->items[0], NULL, MOVES);
        STORE(old, items[0], NULL);
        assert_null(strata_gc_verify(mutator));
    }
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(old->items[MOVES]->number, 42);
}

static void a_full_remembered_set_is_emptied_by_the_next_allocation(void **state) {
    (void)state;
    enum { LENGTH = 100000 };
    vector *old = strata_gc_allocate_array(mutator, &roots[0], vector_type, LENGTH);
    strata_gc_collect(mutator);
    pair *young = new_pair(&roots[1], 42);
    for (size_t i = 0; i < LENGTH; i++) {
        STORE(old, items[i], young);
    }
    assert_true(heap_may_move(heap, roots[1]));
    new_pair(&roots[2], 0);
    assert_false(heap_may_move(heap, roots[1]));
    assert_ptr_equal(old->items[LENGTH - 1], roots[1]);
}

static void a_slot_is_remembered_once_between_pauses(void **state) {
    (void)state;
    vector *old = strata_gc_allocate_array(mutator, &roots[1], vector_type, LARGEST_CELL);
    for (long round = 0; round < 2; round++) {
        pair *young = new_pair(&roots[2], round);
        for (size_t i = 0; i < 100; i++) {
            STORE(old, items[0], NULL);
            STORE(old, items[0], young);
        }
        assert_int_equal(logs_of(mutator_from(mutator))->remembered.count, 1);
        strata_gc_collect(mutator);
        assert_ptr_equal(old->items[0], roots[2]);
    }
}

static void a_marking_ends_under_a_program_that_only_shifts_an_array(void **state) {
    (void)state;
    enum { LENGTH = 20000, MOST_SHIFTS = 2000 };
    options.pause_microseconds = 1000;
    reopen_heap();
    vector *old = strata_gc_allocate_array(mutator, &roots[1], vector_type, LENGTH);
    for (long i = 0; i < LENGTH; i++) {
        STORE(old, items[i], new_pair(&roots[2], i));
    }
    while (!is_marking(heap)) {
        prepend(&roots[0], 1);
    }
    long shifts = 0;
    for (; is_marking(heap); shifts++) {
        assert_in_range(shifts, 0, MOST_SHIFTS);
        strata_gc_copy(mutator, old, &old->items[1], &old->items[0], NULL, LENGTH - 1);
        STORE(old, items[0], new_pair(&roots[2], -1));
    }
    assert_int_equal(old->items[LENGTH - 1]->number, LENGTH - 1 - shifts);
    assert_null(strata_gc_verify(mutator));
}

static void a_nursery_that_most_survive_stays_smaller_than_the_live_data(void **state) {
    (void)state;
    enum { LENGTH = 5 * MIB / 32 };
    options.pause_microseconds = 1000000; /* so that no clock has a say */
    reopen_heap();
    vector *old = strata_gc_allocate_array(mutator, &roots[1], vector_type, LENGTH);
    uint64_t seed = 1;
    for (size_t i = 0; i < 10 * (size_t)LENGTH; i++) {
        size_t index = i < LENGTH ? i : random_below(&seed, LENGTH);
        STORE(old, items[index], new_pair(&roots[2], 0));
        assert_in_range(((generational_heap *)heap)->plan.bytes, 0, 5 * MIB);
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
        BYPASS_TEST(a_long_copy_remembers_a_young_value_wherever_it_lands),
        BYPASS_TEST(a_full_remembered_set_is_emptied_by_the_next_allocation),
        BYPASS_TEST(a_slot_is_remembered_once_between_pauses),
        BYPASS_TEST(a_marking_ends_under_a_program_that_only_shifts_an_array),
        BYPASS_TEST(a_nursery_that_most_survive_stays_smaller_than_the_live_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Allocation, what keeps an object alive, and what stays true of it when it moves. */
#include "support.h"

#include <string.h>

static void objects_are_zeroed_even_in_used_memory(void **state) {
    (void)state;
    static const size_t lengths[] = {0, 1, 7, 8, 9, 113, 1000, 8175, 8177, 20000, 70000, 300000};
    for (size_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            text *made = strata_gc_allocate_array(mutator, &roots[0], text_type, lengths[i]);
            assert_ptr_equal(made, roots[0]);
            assert_int_equal((uintptr_t)made % 8, 0);
            assert_int_equal(made->length, lengths[i]);
            for (size_t j = 0; j < lengths[i]; j++) {
                REQUIRE(made->bytes[j] == 0);
            }
            memset(made->bytes, 0xff, lengths[i]);
            pair *small = strata_gc_allocate(mutator, &roots[1], pair_type);
            assert_true(small->left == NULL && small->right == NULL && small->number == 0);
            small->number = -1;
        }
        assert_int_equal(count_survivors(), 2);
    }
}

static void every_size_of_record_keeps_its_bytes(void **state) {
    (void)state;
    enum { KINDS = 70 };
    strata_gc_allocate_array(mutator, &roots[0], vector_type, KINDS);
    for (size_t i = 0; i < KINDS; i++) {
        size_t size = i < 40 ? i : i * i * (i - 39) / 2;
        strata_gc_type type = define((strata_gc_description){.layout.size = size});
        memset(strata_gc_allocate(mutator, &roots[1], type), (int)i + 1, size);
        STORE((vector *)roots[0], items[i], roots[1]);
        strata_gc_allocate(mutator, &roots[1], type);
    }
    SET(roots[1], NULL);
    assert_int_equal(count_survivors(), KINDS + 1);
    for (size_t i = 0; i < KINDS; i++) {
        const char *bytes = (const char *)((vector *)roots[0])->items[i];
        size_t size = strata_gc_describe(heap, strata_gc_type_of(bytes))->layout.size;
        for (size_t j = 0; j < size; j++) {
            REQUIRE(bytes[j] == (char)(i + 1));
        }
    }
}

static void what_is_reachable_survives_and_nothing_else(void **state) {
    (void)state;
    for (long i = 1; i <= 50; i++) {
        prepend(&roots[0], i);
        prepend(&roots[1], -i);
    }
    SET(roots[1], NULL);
    make_garbage(10 * MIB);
    assert_int_equal(count_survivors(), 50);
    long expected = 50;
    for (const pair *each = roots[0]; each != NULL; each = each->right) {
        assert_int_equal(each->number, expected--);
    }
    assert_int_equal(expected, 0);
}

static void make_dead_cycle(void) {
    new_hooked(&roots[0], 1);
    new_hooked(&roots[1], 10);
    STORE(roots[0], left, roots[1]);
    STORE(roots[1], left, roots[0]);
    STORE(roots[1], right, roots[1]);
    SET(roots[0], NULL);
    SET(roots[1], NULL);
}

static void cycles_are_collected(void **state) {
    (void)state;
    make_dead_cycle();
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(reclaimed, 11);
}

static void only_counting_can_be_told_to_keep_cycles(void **state) {
    (void)state;
    options.keep_cycles = true;
    reopen_heap();
    make_dead_cycle();
    assert_int_equal(count_survivors(), is_counted() ? 2 : 0);
}

static void a_count_of_zero_ends_an_object_at_once(void **state) {
    (void)state;
    new_hooked(&roots[0], 1);
    new_hooked(&roots[1], 10);
    STORE(roots[0], left, roots[1]);
    SET(roots[1], NULL);
    SET(roots[0], roots[0]);
    assert_int_equal(reclaimed, 0);
    SET(roots[0], roots[0]->left);
    assert_int_equal(reclaimed, is_counted() ? 1 : 0);
    new_pair(&roots[0], 0);
    assert_true(!is_counted() || reclaimed == 11);
    assert_int_equal(count_survivors(), 1);
    assert_int_equal(reclaimed, 11);
}

static void destroying_a_heap_reclaims_the_rest_once(void **state) {
    (void)state;
    new_hooked(&roots[0], 1);
    new_hooked(&roots[0], 10);
    strata_gc_collect(mutator);
    new_hooked(&roots[1], 100);
    new_hooked(&roots[1], 1000);
    close_test_heap(state);
    assert_int_equal(reclaimed, 1111);
}

static void words_that_point_elsewhere_are_left_alone(void **state) {
    (void)state;
    static pair outside;
    new_pair(&roots[0], 1);
    STORE(roots[0], left, &outside);
    STORE(roots[0], right, (void *)42);
    SET(roots[1], &state);
    assert_int_equal(count_survivors(), 1);
    assert_ptr_equal(roots[0]->left, &outside);
    assert_ptr_equal(roots[0]->right, 42);
    assert_ptr_equal(roots[1], &state);
}

static void hashes_and_flags_follow_an_object(void **state) {
    (void)state;
    new_pair(&roots[2], 0);
    assert_int_equal(strata_gc_flags(new_pair(&roots[0], 1)), 0);
    new_pair(&roots[1], 2);
    strata_gc_set_flags(roots[0], 3);
    uint32_t hashes[] = {strata_gc_hash(mutator, roots[0]), strata_gc_hash(mutator, roots[1])};
    strata_gc_set_flags(roots[0], 2);
    SET(roots[2], NULL);
    assert_int_equal(count_survivors(), 2);
    assert_int_not_equal(hashes[0], hashes[1]);
    assert_int_equal(strata_gc_hash(mutator, roots[0]), hashes[0]);
    assert_int_equal(strata_gc_hash(mutator, roots[1]), hashes[1]);
    assert_int_equal(strata_gc_flags(roots[0]), 2);
    assert_int_equal(strata_gc_flags(roots[1]), 0);
    assert_int_equal(strata_gc_type_of(roots[0]), strata_gc_type_number(pair_type));
}

static void a_pinned_object_stays_alive_and_in_place(void **state) {
    (void)state;
    make_garbage(10000);
    pair *pinned = new_hooked(&roots[0], 1);
    strata_gc_pin(mutator, pinned);
    strata_gc_pin(mutator, pinned);
    SET(roots[0], NULL);
    for (long round = 0; round < 4; round++) {
        new_pair(&roots[1], round);
        STORE(pinned, left, roots[1]);
        SET(roots[1], NULL);
        make_garbage(3 * MIB);
        assert_int_equal(count_survivors(), 2);
        assert_int_equal(pinned->left->number, round);
    }
    strata_gc_unpin(mutator, pinned);
    assert_int_equal(count_survivors(), 2);
    strata_gc_unpin(mutator, pinned);
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(reclaimed, 1);
}

static void an_old_object_follows_one_that_is_unpinned_later(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    strata_gc_collect(mutator);
    pair *pinned = new_pair(&roots[1], 2);
    strata_gc_pin(mutator, pinned);
    STORE(roots[0], left, pinned);
    SET(roots[1], NULL);
    make_garbage(6 * MIB);
    assert_ptr_equal(roots[0]->left, pinned);
    strata_gc_unpin(mutator, pinned);
    make_garbage(6 * MIB);
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(roots[0]->left->number, 2);
}

static void objects_of_a_fixed_type_never_move(void **state) {
    (void)state;
    strata_gc_type fixed_type = define((strata_gc_description){
        .layout = {.size = sizeof(pair), .slots = PAIR_SLOTS}, .flags = STRATA_GC_FIXED});
    make_garbage(1000);
    pair *fixed = strata_gc_allocate(mutator, &roots[0], fixed_type);
    new_pair(&roots[1], 7);
    STORE(fixed, left, roots[1]);
    SET(roots[1], NULL);
    make_garbage(6 * MIB);
    assert_int_equal(count_survivors(), 2);
    assert_ptr_equal(roots[0], fixed);
    assert_int_equal(fixed->left->number, 7);
}

static void heaps_are_independent(void **state) {
    (void)state;
    strata_gc *other = strata_gc_create(&(strata_gc_options){.collector = STRATA_GC_COPYING});
    strata_gc_mutator *visitor = strata_gc_attach(other);
    strata_gc_type type;
    assert_true(strata_gc_define(other, &(strata_gc_description){.layout.size = 8}, &type));
    void **handle = strata_gc_new_handle(visitor, NULL);
    long *foreign = strata_gc_allocate(visitor, handle, type);
    *foreign = 5;
    new_pair(&roots[0], 1);
    STORE(roots[0], left, foreign);
    assert_int_equal(count_survivors(), 1);
    assert_ptr_equal(roots[0]->left, foreign);
    strata_gc_collect(visitor);
    assert_int_equal(*(long *)*handle, 5);
    strata_gc_destroy(other);
    assert_int_equal(count_survivors(), 1);
}

static void statistics_add_up(void **state) {
    (void)state;
    if (has_neighbours) {
        skip(); /* they add to the same figures */
    }
    for (long i = 0; i < 100; i++) {
        prepend(&roots[i % 2], i);
    }
    SET(roots[1], NULL);
    strata_gc_statistics before = statistics();
    strata_gc_collect(mutator);
    strata_gc_statistics after = statistics();
    assert_int_equal(after.allocated_bytes, 100 * 32);
    assert_int_equal(after.live_bytes, 50 * 32);
    assert_int_equal(after.collections, before.collections + 1);
    assert_int_equal(after.pauses, options.stress ? 101 : 1);
    assert_in_range(after.footprint, after.live_bytes, after.peak_footprint);
    assert_in_range(after.longest_pause_nanoseconds, 1, after.total_pause_nanoseconds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(objects_are_zeroed_even_in_used_memory),
        HEAP_TEST(every_size_of_record_keeps_its_bytes),
        HEAP_TEST(what_is_reachable_survives_and_nothing_else),
        HEAP_TEST(cycles_are_collected),
        HEAP_TEST(only_counting_can_be_told_to_keep_cycles),
        HEAP_TEST(a_count_of_zero_ends_an_object_at_once),
        HEAP_TEST(destroying_a_heap_reclaims_the_rest_once),
        HEAP_TEST(words_that_point_elsewhere_are_left_alone),
        HEAP_TEST(hashes_and_flags_follow_an_object),
        HEAP_TEST(a_pinned_object_stays_alive_and_in_place),
        HEAP_TEST(an_old_object_follows_one_that_is_unpinned_later),
        HEAP_TEST(objects_of_a_fixed_type_never_move),
        HEAP_TEST(heaps_are_independent),
        HEAP_TEST(statistics_add_up),
    };
    return run_in_every_way(tests, COUNT_OF(tests)) != 0;
}

/* Weak references, ephemerons and finalizers. */
#include "support.h"

static pair *key_of(const void *weak) {
    return strata_gc_weak_key(mutator, weak);
}

static pair *value_of(const void *weak) {
    return strata_gc_weak_value(mutator, weak);
}

static void a_weak_reference_follows_its_object_until_it_dies(void **state) {
    (void)state;
    make_garbage(1000);
    new_pair(&roots[0], 1);
    for (size_t i = 1; i <= 4; i++) {
        void *weak = strata_gc_allocate_weak(mutator, &roots[i], roots[0], NULL);
        assert_int_equal(strata_gc_type_of(weak), STRATA_GC_WEAK_TYPE);
    }
    SET(roots[2], NULL);
    SET(roots[4], NULL);
    make_garbage(6 * MIB);
    assert_ptr_equal(key_of(roots[1]), roots[0]);
    assert_int_equal(count_survivors(), 3);
    assert_ptr_equal(key_of(roots[3]), roots[0]);
    SET(roots[0], NULL);
    assert_true(!is_counted() || key_of(roots[1]) == NULL);
    assert_int_equal(count_survivors(), 2);
    assert_null(key_of(roots[1]));
    assert_null(key_of(roots[3]));
}

static void a_weak_reference_may_replace_the_last_strong_one(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    strata_gc_allocate_weak(mutator, &roots[0], roots[0], NULL);
    assert_int_equal(count_survivors(), 1);
    assert_null(key_of(roots[0]));
}

static void a_key_that_is_no_object_never_dies(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    strata_gc_allocate_weak(mutator, &roots[0], (void *)42, roots[0]);
    assert_int_equal(count_survivors(), 2);
    assert_ptr_equal(key_of(roots[0]), 42);
    assert_int_equal(value_of(roots[0])->number, 1);
}

static void an_ephemerons_value_does_not_keep_its_key(void **state) {
    (void)state;
    strata_gc_allocate_array(mutator, &roots[0], text_type, 3);
    new_pair(&roots[1], 2);
    STORE(roots[1], left, roots[0]);
    strata_gc_allocate_weak(mutator, &roots[1], roots[0], roots[1]);
    assert_int_equal(count_survivors(), 3);
    assert_ptr_equal(value_of(roots[1])->left, roots[0]);
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 1);
    assert_null(key_of(roots[1]));
    assert_null(value_of(roots[1]));
}

static void a_dead_ephemeron_does_not_keep_its_value(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    new_pair(&roots[1], 2);
    strata_gc_allocate_weak(mutator, &roots[2], roots[0], roots[1]);
    STORE(roots[1], left, roots[2]);
    SET(roots[1], NULL);
    assert_int_equal(count_survivors(), 3);
    SET(roots[2], NULL);
    assert_int_equal(count_survivors(), 1);
}

/* They are made last link first, so a collector that went round the list until nothing changed
 * would need as many rounds as there are links, and the test would not end. */
static void a_chain_of_ephemerons_hangs_on_its_first_key(void **state) {
    (void)state;
    size_t length = options.stress ? 30 : SANITIZED ? 20000 : 200000;
    strata_gc_allocate_array(mutator, &roots[0], vector_type, length);
    new_pair(&roots[1], 0);
    for (size_t i = 0; i < length; i++) {
        SET(roots[2], roots[1]);
        strata_gc_allocate_array(mutator, &roots[1], text_type, 1);
        strata_gc_allocate_weak(mutator, &roots[2], roots[1], roots[2]);
        STORE((vector *)roots[0], items[i], roots[2]);
    }
    strata_gc_collect(mutator);
    assert_int_equal(count_objects(), 2 + 2 * length);
    SET(roots[1], NULL);
    strata_gc_collect(mutator);
    assert_int_equal(count_objects(), 1 + length);
}

/* Under stress the object is old and unmarked, while a marking is under way, when it is read. */
static void what_is_read_weakly_may_be_kept(void **state) {
    (void)state;
    for (long i = 0; i < 30; i++) {
        prepend(&roots[3], i);
    }
    for (long round = 0; round < 40; round++) {
        new_pair(&roots[0], round);
        strata_gc_allocate_weak(mutator, &roots[1], roots[0], NULL);
        SET(roots[0], NULL);
        for (long wait = 0; wait < round; wait++) {
            new_pair(&roots[2], 0);
        }
        SET(roots[0], key_of(roots[1]));
        make_garbage(1000);
        assert_ptr_equal(key_of(roots[1]), roots[0]);
        assert_true(roots[0] == NULL || roots[0]->number == round);
    }
}

static void a_dead_object_is_queued_once_with_all_it_reaches(void **state) {
    (void)state;
    new_hooked(&roots[0], 1);
    new_hooked(&roots[1], 10);
    STORE(roots[0], left, roots[1]);
    strata_gc_want_finalizer(mutator, roots[0]);
    strata_gc_want_finalizer(mutator, roots[0]);
    strata_gc_allocate_weak(mutator, &roots[1], roots[0], NULL);
    assert_int_equal(count_survivors(), 3);
    assert_null(strata_gc_next_to_finalize(mutator, &roots[2]));

    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 3);
    assert_int_equal(count_survivors(), 3);
    assert_null(key_of(roots[1]));
    pair *dead = strata_gc_next_to_finalize(mutator, &roots[2]);
    assert_ptr_equal(dead, roots[2]);
    assert_int_equal(dead->number + dead->left->number, 11);
    assert_int_equal(count_survivors(), 3);
    assert_int_equal(reclaimed, 0);

    SET(roots[2], NULL);
    assert_int_equal(count_survivors(), 1);
    assert_null(strata_gc_next_to_finalize(mutator, &roots[2]));
    assert_int_equal(reclaimed, 11);
}

static void every_member_of_a_dead_cycle_is_finalized(void **state) {
    (void)state;
    for (long i = 1; i <= 10; i++) {
        prepend(&roots[0], i);
        strata_gc_want_finalizer(mutator, roots[0]);
        if (i == 1) {
            SET(roots[1], roots[0]);
        }
    }
    STORE(roots[1], right, roots[0]);
    strata_gc_clear(mutator, NULL, roots, NULL, 2);
    assert_int_equal(count_survivors(), 10);
    long sum = 0;
    while (strata_gc_next_to_finalize(mutator, &roots[0]) != NULL) {
        make_garbage(1000);
        sum += roots[0]->right->number;
    }
    assert_int_equal(sum, 55);
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 0);
}

static void a_finalized_object_may_ask_again(void **state) {
    (void)state;
    new_pair(&roots[0], 7);
    for (int round = 0; round < 3; round++) {
        strata_gc_want_finalizer(mutator, roots[0]);
        SET(roots[0], NULL);
        assert_int_equal(count_survivors(), 1);
        assert_int_equal(((pair *)strata_gc_next_to_finalize(mutator, &roots[0]))->number, 7);
    }
}

static void a_finalizer_finds_its_ephemerons_whole(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    new_pair(&roots[1], 2);
    strata_gc_allocate_weak(mutator, &roots[1], roots[0], roots[1]);
    new_pair(&roots[2], 3);
    STORE(roots[2], left, roots[1]);
    strata_gc_want_finalizer(mutator, roots[2]);
    strata_gc_clear(mutator, NULL, &roots[1], NULL, 2);
    assert_int_equal(count_survivors(), 4);
    const pair *dead = strata_gc_next_to_finalize(mutator, &roots[2]);
    assert_ptr_equal(key_of(dead->left), roots[0]);
    assert_int_equal(value_of(dead->left)->number, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_weak_reference_follows_its_object_until_it_dies),
        HEAP_TEST(a_weak_reference_may_replace_the_last_strong_one),
        HEAP_TEST(a_key_that_is_no_object_never_dies),
        HEAP_TEST(an_ephemerons_value_does_not_keep_its_key),
        HEAP_TEST(a_dead_ephemeron_does_not_keep_its_value),
        HEAP_TEST(a_chain_of_ephemerons_hangs_on_its_first_key),
        HEAP_TEST(what_is_read_weakly_may_be_kept),
        HEAP_TEST(a_dead_object_is_queued_once_with_all_it_reaches),
        HEAP_TEST(every_member_of_a_dead_cycle_is_finalized),
        HEAP_TEST(a_finalized_object_may_ask_again),
        HEAP_TEST(a_finalizer_finds_its_ephemerons_whole),
    };
    return run_in_every_way(tests, COUNT_OF(tests)) != 0;
}

/* Long structures, growing and shrinking, and the limit. */
#include "support.h"

enum { LONG_LIST = SANITIZED ? 500000 : 10000000 };

typedef struct link {
    struct link *next;
} link;

/* Leaves the first link in roots[0], and the last in roots[1]. */
static void make_long_list(void) {
    strata_gc_type type =
        define((strata_gc_description){.layout = {.size = sizeof(link), .slots = 1}});
    SET(roots[0], strata_gc_allocate(mutator, &roots[1], type));
    for (size_t i = 1; i < LONG_LIST; i++) {
        link *newest = strata_gc_allocate(mutator, &roots[2], type);
        STORE((link *)roots[1], next, newest);
        SET(roots[1], newest);
    }
    SET(roots[2], NULL);
}

static void drop_long_list(void) {
    strata_gc_collect(mutator);
    assert_int_equal(statistics().live_bytes, 16 * (size_t)LONG_LIST);
    size_t resident = resident_bytes();
    strata_gc_clear(mutator, NULL, roots, NULL, 2);
    assert_int_equal(count_survivors(), 0);
    assert_in_range(statistics().footprint, 0, 9 * MIB);
    assert_true(SANITIZED || resident_bytes() < resident - 140 * MIB);
}

static void a_long_list_is_collected(void **state) {
    (void)state;
    make_long_list();
    drop_long_list();
}

static void a_long_cycle_is_collected(void **state) {
    (void)state;
    make_long_list();
    STORE((link *)roots[1], next, roots[0]);
    drop_long_list();
}

static void garbage_cycles_do_not_grow_the_heap(void **state) {
    (void)state;
    for (size_t i = 0; i < (SANITIZED ? 32 : 128) * MIB / 32; i++) {
        pair *cycle = new_pair(&roots[0], 0);
        STORE(cycle, left, cycle);
    }
    assert_in_range(statistics().peak_footprint, 1, 9 * MIB);
}

static void large_garbage_does_not_grow_the_heap(void **state) {
    (void)state;
    for (size_t i = 0; i < 300; i++) {
        assert_non_null(
            strata_gc_allocate_array(mutator, &roots[i % 2], text_type, 9000 + 1999 * i));
    }
    assert_in_range(statistics().peak_footprint, 1, 16 * MIB);
}

/* Cycles that outlive a nursery, so that every collector has work to do. */
static void keep_replacing(size_t bytes) {
    enum { KEPT = 1000, LENGTH = 500 };
    strata_gc_allocate_array(mutator, &roots[0], vector_type, KEPT);
    for (size_t i = 0; i < bytes / 8 / LENGTH; i++) {
        vector *newest = strata_gc_allocate_array(mutator, &roots[1], vector_type, LENGTH);
        STORE(newest, items[0], newest);
        STORE((vector *)roots[0], items[i % KEPT], newest);
    }
}

static void a_heap_shrinks_without_being_asked(void **state) {
    (void)state;
    enum { PIECES = SANITIZED ? 12000 : 30000 };
    strata_gc_allocate_array(mutator, &roots[0], vector_type, PIECES);
    for (size_t i = 0; i < PIECES; i++) {
        strata_gc_allocate_array(mutator, &roots[1], text_type, 4000);
        STORE((vector *)roots[0], items[i], roots[1]);
    }
    assert_true(statistics().footprint > (size_t)PIECES * 4000);
    keep_replacing((size_t)PIECES * 4000 * 2);
    assert_in_range(statistics().footprint, 1, 40 * MIB);
}

static void old_garbage_is_found_though_nothing_more_survives(void **state) {
    (void)state;
    new_hooked(&roots[0], 1);
    STORE(roots[0], left, roots[0]);
    strata_gc_collect(mutator);
    SET(roots[0], NULL);
    for (size_t i = 0; i < 400000 && reclaimed == 0; i++) {
        vector *cycle = strata_gc_allocate_array(mutator, &roots[1], vector_type, 1000);
        STORE(cycle, items[0], cycle);
    }
    assert_int_equal(reclaimed, 1);
}

static size_t fill_heap(size_t bytes) {
    size_t count = 0;
    for (;; count++) {
        pair *before = roots[1];
        vector *newest = strata_gc_allocate_array(mutator, &roots[1], vector_type, bytes / 8 - 2);
        if (newest == NULL) {
            assert_true(count > 0 || roots[1] == before);
            assert_ptr_equal(roots[1], roots[0]);
            return count;
        }
        STORE(newest, items[0], roots[0]);
        SET(roots[0], newest);
    }
}

static void at_the_limit_allocation_fails_and_the_heap_goes_on(void **state) {
    (void)state;
    static const size_t sizes[] = {32, MIB / 8, 512, 4096, 64};
    options.limit = 4 * MIB;
    reopen_heap();
    size_t usable = options.limit / (options.collector == STRATA_GC_COPYING ? 2 : 1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t count = fill_heap(sizes[i]);
        assert_in_range(count * sizes[i], usable / 10 * 9, options.limit);
        assert_int_equal(count_survivors(), count);
        strata_gc_clear(mutator, NULL, roots, NULL, 2);
    }
    make_garbage(20 * MIB);
    assert_in_range(statistics().peak_footprint, 1, options.limit + MIB / 8);
}

static void an_impossible_size_is_refused_at_once(void **state) {
    (void)state;
    new_pair(&roots[0], 1);
    assert_null(strata_gc_allocate_array(mutator, &roots[0], vector_type, SIZE_MAX));
    assert_null(strata_gc_allocate_array(mutator, &roots[0], vector_type, SIZE_MAX / 8));
    assert_null(strata_gc_allocate_array(mutator, &roots[0], text_type, SIZE_MAX - 16));
    assert_null(strata_gc_allocate_array(mutator, &roots[0], text_type, (size_t)1 << 50));
    assert_int_equal(roots[0]->number, 1);
    assert_int_equal(statistics().pauses, 0);
}

static void outside_memory_brings_collections_on(void **state) {
    (void)state;
    for (int i = 0; i < 1000; i++) {
        pair *cycle = new_hooked(&roots[0], 1);
        STORE(cycle, left, cycle);
        strata_gc_count_outside(mutator, MIB);
    }
    assert_in_range(reclaimed, 980, 999);
}

static void more_room_means_fewer_collections(void **state) {
    (void)state;
    uint64_t collections[2];
    for (size_t i = 0; i < 2; i++) {
        options.room_percent = i == 0 ? 100 : 500;
        reopen_heap();
        keep_replacing(100 * MIB);
        collections[i] = statistics().collections;
    }
    assert_in_range(collections[1], 1, collections[0] / 2);
}

/* Every store lowers a count in one large live cycle, which a search would cover wholly. */
static void a_changing_graph_is_traced_in_linear_time(void **state) {
    (void)state;
    enum { NODES = 100000 };
    strata_gc_allocate_array(mutator, &roots[0], vector_type, NODES);
    uint64_t seed = 1;
    for (size_t i = 0; i < 10 * (size_t)NODES; i++) {
        pair *newest = new_pair(&roots[1], 0);
        vector *nodes = (vector *)roots[0];
        pair **place = &nodes->items[random_below(&seed, NODES)];
        if (*place != NULL) {
            STORE(*place, left, *place);
        }
        STORE(newest, left, nodes);
        STORE(newest, right, newest);
        strata_gc_store(mutator, nodes, place, newest);
    }
    assert_in_range(statistics().collections, 1, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_long_list_is_collected),
        HEAP_TEST(a_long_cycle_is_collected),
        HEAP_TEST(garbage_cycles_do_not_grow_the_heap),
        HEAP_TEST(large_garbage_does_not_grow_the_heap),
        HEAP_TEST(a_heap_shrinks_without_being_asked),
        HEAP_TEST(old_garbage_is_found_though_nothing_more_survives),
        HEAP_TEST(at_the_limit_allocation_fails_and_the_heap_goes_on),
        HEAP_TEST(an_impossible_size_is_refused_at_once),
        HEAP_TEST(outside_memory_brings_collections_on),
        HEAP_TEST(more_room_means_fewer_collections),
        HEAP_TEST(a_changing_graph_is_traced_in_linear_time),
    };
    return run_on_every_collector(tests, COUNT_OF(tests)) != 0;
}

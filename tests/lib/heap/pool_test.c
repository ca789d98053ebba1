#include "tests/lib/heap/fixture.h"

static void blocks_lie_end_to_end_and_the_newest_released_goes_first(void **state) {
    strata_pool *pool = strata_pool_create(20, memory, 1000, NULL);
    unsigned char *first = strata_pool_allocate(pool);
    unsigned char *last = first;
    (void)state;
    for (unsigned char *next = NULL; (next = strata_pool_allocate(pool)) != NULL; last = next) {
        assert_ptr_equal(next, last + 24);
    }
    assert_true(last + 24 <= memory + 1000 && last + 48 > memory + 1000);
    strata_pool_release(pool, first);
    strata_pool_release(pool, last);
    assert_ptr_equal(strata_pool_allocate(pool), last);
    assert_ptr_equal(strata_pool_allocate(pool), first);
    assert_null(strata_pool_allocate(pool));
}

static void a_growing_pool_keeps_its_blocks_apart(void **state) {
    surroundings world = {.gap = 12};
    strata_heap_hooks hooks = {grow_hook, lock_hook, unlock_hook, NULL, &world};
    strata_pool *pool = strata_pool_create(sizeof(size_t), NULL, 0, &hooks);
    size_t *blocks[100] = {0};
    uint64_t seed = 1;
    (void)state;
    for (int step = 0; step < 2000; step++) {
        size_t index = (size_t)random_below(&seed, 100);
        if (blocks[index] == NULL) {
            blocks[index] = strata_pool_allocate(pool);
            *blocks[index] = index;
        } else {
            assert_int_equal(*blocks[index], index);
            strata_pool_release(pool, blocks[index]);
            blocks[index] = NULL;
        }
    }
    assert_int_equal(world.locks, 2000);
}

static void misuse_is_reported_and_data_is_not_mistaken_for_it(void **state) {
    surroundings world = {0};
    strata_heap_hooks hooks = {NULL, lock_hook, unlock_hook, misuse_hook, &world};
    strata_pool *pool = strata_pool_create(32, memory, 1000, &hooks);
    unsigned char *block = strata_pool_allocate(pool);
    unsigned char when_free[32];
    (void)state;
    strata_pool_release(pool, block + 8);
    expect_misuse(&world, STRATA_HEAP_WILD_RELEASE, block + 8);
    strata_pool_release(pool, block + 32);
    expect_misuse(&world, STRATA_HEAP_WILD_RELEASE, block + 32);
    strata_pool_release(pool, block);
    strata_pool_release(pool, block);
    expect_misuse(&world, STRATA_HEAP_DOUBLE_RELEASE, block);

    memcpy(when_free, block, sizeof when_free);
    assert_ptr_equal(strata_pool_allocate(pool), block);
    memcpy(block, when_free, sizeof when_free);
    strata_pool_release(pool, block);
    assert_int_equal(world.misuses, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_lie_end_to_end_and_the_newest_released_goes_first),
        cmocka_unit_test(a_growing_pool_keeps_its_blocks_apart),
        cmocka_unit_test(misuse_is_reported_and_data_is_not_mistaken_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

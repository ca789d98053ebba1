#include "tests/lib/heap/fixture.h"

static void releasing_to_a_mark_reuses_the_memory_above_it(void **state) {
    strata_stack *stack = strata_stack_create(memory, 1000, NULL);
    unsigned char *kept = strata_stack_allocate(stack, 13, 1);
    void *mark = strata_stack_mark(stack);
    (void)state;
    assert_ptr_equal(strata_stack_allocate(stack, 100, 8), kept + 16);
    assert_int_equal((uintptr_t)strata_stack_allocate(stack, 1, 256) % 256, 0);
    assert_null(strata_stack_allocate(stack, 1000, 8));
    assert_null(strata_stack_allocate(stack, SIZE_MAX, 8));
    assert_null(strata_stack_allocate(stack, 1, 3));
    strata_stack_release(stack, mark);
    assert_ptr_equal(strata_stack_allocate(stack, 1, 8), kept + 16);
}

static void a_stack_grows_and_keeps_its_regions_for_the_next_time(void **state) {
    surroundings world = {.gap = 40};
    strata_heap_hooks hooks = {grow_hook, lock_hook, unlock_hook, NULL, &world};
    strata_stack *stack = strata_stack_create(NULL, 0, &hooks);
    void *mark = strata_stack_mark(stack);
    unsigned char *blocks[20];
    (void)state;
    for (size_t index = 0; index < 20; index++) {
        blocks[index] = strata_stack_allocate(stack, 500, 16);
        assert_true(index == 0 || blocks[index] >= blocks[index - 1] + 500);
        memset(blocks[index], 0xFF, 500);
    }
    strata_stack_release(stack, mark);
    for (size_t index = 0; index < 20; index++) {
        assert_ptr_equal(strata_stack_allocate(stack, 500, 16), blocks[index]);
    }
    assert_int_equal(world.locks, 42);
}

static void a_stale_or_foreign_mark_is_reported(void **state) {
    surroundings world = {0};
    strata_heap_hooks hooks = {NULL, lock_hook, unlock_hook, misuse_hook, &world};
    strata_stack *stack = strata_stack_create(memory, 1000, &hooks);
    void *outer = strata_stack_mark(stack);
    strata_stack_allocate(stack, 10, 8);
    void *inner = strata_stack_mark(stack);
    (void)state;
    strata_stack_release(stack, outer);
    strata_stack_release(stack, inner);
    expect_misuse(&world, STRATA_HEAP_DOUBLE_RELEASE, inner);
    strata_stack_release(stack, &world);
    expect_misuse(&world, STRATA_HEAP_WILD_RELEASE, &world);
    assert_ptr_equal(strata_stack_mark(stack), outer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(releasing_to_a_mark_reuses_the_memory_above_it),
        cmocka_unit_test(a_stack_grows_and_keeps_its_regions_for_the_next_time),
        cmocka_unit_test(a_stale_or_foreign_mark_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The part of cmocka that the library's tests use, for targets that it is not installed for. */
#ifndef TESTS_FIRMWARE_STAND_INS_CMOCKA_H
#define TESTS_FIRMWARE_STAND_INS_CMOCKA_H

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    int (*setup_func)(void **state);
    int (*teardown_func)(void **state);
    void *initial_state;
};

__attribute__((weak)) jmp_buf cmocka_skipping;

static inline void cmocka_require(int holds, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: the assertion fails\n", file, line);
        exit(1);
    }
}

static inline int cmocka_is_within(uint64_t value, uint64_t low, uint64_t high) {
    return low <= value && value <= high;
}

static inline void cmocka_run_test(const struct CMUnitTest *test) {
    static void *state;
    state = test->initial_state;
    cmocka_require(test->setup_func == NULL || test->setup_func(&state) == 0, test->name, 0);
    if (setjmp(cmocka_skipping) == 0) {
        test->test_func(&state);
    }
    cmocka_require(test->teardown_func == NULL || test->teardown_func(&state) == 0, test->name, 0);
}

static inline int cmocka_run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t index = 0; index < count; index++) {
        cmocka_run_test(&tests[index]);
    }
    return 0;
}

#define cmocka_unit_test_setup_teardown(function, setup, teardown)                                 \
    { #function, function, setup, teardown, NULL }
#define cmocka_unit_test(function) cmocka_unit_test_setup_teardown(function, NULL, NULL)
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define _cmocka_run_group_tests(name, tests, count, setup, teardown) cmocka_run_tests(tests, count)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    cmocka_run_tests(tests, sizeof(tests) / sizeof *(tests))

#define print_message printf
#define skip() longjmp(cmocka_skipping, 1)
#define fail() assert_true(0)
#define fail_msg(...) (printf(__VA_ARGS__), fail())

#define assert_true(condition) cmocka_require(!!(condition), __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(left, right) assert_true((uint64_t)(left) == (uint64_t)(right))
#define assert_ptr_equal(left, right) assert_true((const void *)(left) == (const void *)(right))
#define assert_int_not_equal(left, right) assert_true((uint64_t)(left) != (uint64_t)(right))
#define assert_ptr_not_equal(left, right) assert_true((const void *)(left) != (const void *)(right))
#define assert_in_range(value, low, high)                                                          \
    assert_true(cmocka_is_within((uint64_t)(value), (uint64_t)(low), (uint64_t)(high)))
#define assert_string_equal(left, right) assert_true(strcmp(left, right) == 0)
#define assert_memory_equal(left, right, size) assert_true(memcmp(left, right, size) == 0)

#endif

/* The part of cmocka that the heaps' tests use, for targets that it is not installed for. */
#ifndef TESTS_FIRMWARE_STAND_INS_CMOCKA_H
#define TESTS_FIRMWARE_STAND_INS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>

struct CMUnitTest {
    void (*run)(void **state);
};

static inline void require(int holds, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: the assertion fails\n", file, line);
        exit(1);
    }
}

static inline int run_tests(const struct CMUnitTest *tests, size_t count) {
    for (size_t index = 0; index < count; index++) {
        tests[index].run(NULL);
    }
    return 0;
}

#define cmocka_unit_test(function)                                                                 \
    { function }
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_tests(tests, sizeof(tests) / sizeof *(tests))

#define assert_true(condition) require(!!(condition), __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(left, right) assert_true((uint64_t)(left) == (uint64_t)(right))
#define assert_ptr_equal(left, right) assert_true((const void *)(left) == (const void *)(right))

#endif

#include "lib/os/memory.h"
#include "tests/unit.h"

#include <errno.h>

static void mappings_are_aligned_and_zeroed(void **state) {
    (void)state;
    size_t size = 3 * strata_os_page_size();
    for (size_t alignment = 1; alignment <= 64 << 20; alignment *= 2) {
        char *start = strata_os_map(size, alignment);
        assert_non_null(start);
        assert_int_equal((uintptr_t)start % alignment, 0);
        assert_int_equal(start[0] + start[size - 1], 0);
        assert_true(strata_os_unmap(start, size));
    }
}

static void discarding_zeroes_just_its_range(void **state) {
    (void)state;
    size_t page = strata_os_page_size();
    char *start = strata_os_map(2 * page, 0);
    start[0] = start[page] = 7;
    assert_true(strata_os_discard(start, page));
    assert_int_equal(start[0], 0);
    assert_int_equal(start[page], 7);
    assert_true(strata_os_unmap(start, 2 * page));
}

static void remapping_keeps_the_contents(void **state) {
    (void)state;
    size_t page = strata_os_page_size();
    char *start = strata_os_map(page, 0);
    start[5] = 7;
    start = strata_os_remap(start, page, 1000 * page);
    assert_non_null(start);
    assert_int_equal(start[5], 7);
    assert_int_equal(start[1000 * page - 1], 0);
    assert_true(strata_os_unmap(start, 1000 * page));
}

static void failures_leave_errno_alone(void **state) {
    (void)state;
    errno = EDOM;
    assert_null(strata_os_map(SIZE_MAX / 2, 0));
    assert_null(strata_os_map(SIZE_MAX - 4095, (size_t)1 << 30));
    assert_false(strata_os_discard((void *)1, 1));
    assert_int_equal(errno, EDOM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mappings_are_aligned_and_zeroed),
        cmocka_unit_test(discarding_zeroes_just_its_range),
        cmocka_unit_test(remapping_keeps_the_contents),
        cmocka_unit_test(failures_leave_errno_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

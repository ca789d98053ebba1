#include "tests/unit.h"

#include <strata/layout.h>

static const strata_extent CHAR = {1, 1};
static const strata_extent LONG = {4, 4};

static uint64_t size_of_four(strata_extent a, strata_extent b, strata_extent c, strata_extent d) {
    const strata_extent fields[] = {a, b, c, d};
    strata_extent record = {0, 1};
    uint64_t offset = 0;
    for (size_t i = 0; i < 4; i++) {
        assert_true(strata_layout_append(&record, fields[i], &offset));
    }
    assert_true(strata_layout_finish(&record));
    return record.size;
}

static void field_order_and_alignment_decide_the_size(void **state) {
    (void)state;
    const strata_extent aligned_double = {8, 8};
    const strata_extent loose_double = {8, 4};
    assert_int_equal(size_of_four(CHAR, LONG, CHAR, aligned_double), 24);
    assert_int_equal(size_of_four(CHAR, CHAR, LONG, aligned_double), 16);
    assert_int_equal(size_of_four(CHAR, LONG, CHAR, loose_double), 20);
    assert_int_equal(size_of_four(CHAR, CHAR, LONG, loose_double), 16);
}

static void variants_share_space_and_arrays_repeat_it(void **state) {
    (void)state;
    strata_extent area = {0, 1};
    assert_true(strata_layout_overlay(&area, (strata_extent){5, 1}));
    assert_true(strata_layout_overlay(&area, LONG));
    assert_true(strata_layout_repeat(&area, 3));
    assert_int_equal(area.size, 24);
    assert_int_equal(area.alignment, 4);
}

static void impossible_requests_change_nothing(void **state) {
    (void)state;
    strata_extent record = {UINT64_MAX - 2, 4};
    uint64_t offset = 7;
    assert_false(strata_layout_append(&record, LONG, &offset));
    assert_false(strata_layout_append(&record, (strata_extent){3, 1}, &offset));
    assert_false(strata_layout_append(&record, (strata_extent){0, 3}, &offset));
    assert_false(strata_layout_overlay(&record, (strata_extent){1, 0}));
    assert_false(strata_layout_finish(&record));
    assert_int_equal(record.size, UINT64_MAX - 2);
    assert_int_equal(offset, 7);

    strata_extent element = LONG;
    assert_false(strata_layout_repeat(&element, UINT64_MAX / 2));
    assert_int_equal(element.size, 4);
}

static void random_fields_are_aligned_apart_and_tight(void **state) {
    (void)state;
    uint64_t seed = 1;
    strata_extent record = {0, 1};
    for (int i = 0; i < 10000; i++) {
        strata_extent field = {random_below(&seed, 40), (uint64_t)1 << random_below(&seed, 5)};
        uint64_t end = record.size;
        uint64_t offset = 0;
        assert_true(strata_layout_append(&record, field, &offset));
        assert_int_equal(offset % field.alignment, 0);
        assert_in_range(offset, end, end + field.alignment - 1);
        assert_int_equal(record.size, offset + field.size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(field_order_and_alignment_decide_the_size),
        cmocka_unit_test(variants_share_space_and_arrays_repeat_it),
        cmocka_unit_test(impossible_requests_change_nothing),
        cmocka_unit_test(random_fields_are_aligned_apart_and_tight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

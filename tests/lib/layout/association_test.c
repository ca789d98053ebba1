#include "tests/unit.h"

#include <strata/layout.h>

enum { COUNT = 30 };

typedef struct model {
    int64_t starts[COUNT];
    size_t sets[COUNT];
} model;

static void check(const strata_association *association, const model *truth) {
    for (size_t variable = 0; variable < COUNT; variable++) {
        int64_t lowest = truth->starts[variable];
        for (size_t other = 0; other < COUNT; other++) {
            bool is_tied = truth->sets[other] == truth->sets[variable];
            assert_int_equal(is_tied, strata_association_set(association, other) ==
                                          strata_association_set(association, variable));
            lowest = is_tied && truth->starts[other] < lowest ? truth->starts[other] : lowest;
        }
        assert_int_equal(strata_association_offset(association, variable),
                         truth->starts[variable] - lowest);
    }
}

static void random_ties_recover_a_hidden_layout(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 50; round++) {
        model truth;
        for (size_t variable = 0; variable < COUNT; variable++) {
            truth.starts[variable] = (int64_t)random_below(&seed, 1000);
            truth.sets[variable] = variable;
        }
        strata_association *association = strata_association_create(COUNT);
        for (int tie = 0; tie < 40; tie++) {
            size_t first = random_below(&seed, COUNT);
            size_t second = random_below(&seed, COUNT);
            int64_t distance = truth.starts[second] - truth.starts[first];
            assert_int_equal(strata_association_tie(association, first, second, distance),
                             STRATA_LAYOUT_DONE);
            assert_int_equal(strata_association_tie(association, second, first, 1 - distance),
                             STRATA_LAYOUT_CONTRADICTION);
            size_t merged = truth.sets[second];
            for (size_t each = 0; each < COUNT; each++) {
                truth.sets[each] =
                    truth.sets[each] == merged ? truth.sets[first] : truth.sets[each];
            }
            check(association, &truth);
        }
        strata_association_destroy(association);
    }
}

static void starts_too_far_apart_are_refused(void **state) {
    (void)state;
    assert_null(strata_association_create(SIZE_MAX));
    strata_association *association = strata_association_create(3);
    assert_int_equal(strata_association_tie(association, 0, 1, INT64_MIN), STRATA_LAYOUT_TOO_LARGE);
    assert_int_equal(strata_association_tie(association, 0, 1, INT64_MAX), STRATA_LAYOUT_DONE);
    assert_int_equal(strata_association_tie(association, 1, 2, 1), STRATA_LAYOUT_TOO_LARGE);
    assert_int_equal(strata_association_tie(association, 0, 2, -1), STRATA_LAYOUT_TOO_LARGE);
    assert_int_equal(strata_association_set(association, 2), 2);
    assert_int_equal(strata_association_offset(association, 1), INT64_MAX);
    strata_association_destroy(association);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_ties_recover_a_hidden_layout),
        cmocka_unit_test(starts_too_far_apart_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

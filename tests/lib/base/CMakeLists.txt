strata_unit_test(base_assert assert_test.c)

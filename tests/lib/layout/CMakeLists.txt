strata_unit_test(layout_record record_test.c)

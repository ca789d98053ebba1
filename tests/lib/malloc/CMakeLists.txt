strata_unit_test(malloc_pages pages_test.c)

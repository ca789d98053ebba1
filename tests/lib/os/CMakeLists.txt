strata_unit_test(os_memory memory_test.c)

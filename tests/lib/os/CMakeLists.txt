strata_unit_test(os_memory memory_test.c)
strata_unit_test(os_capacity capacity_test.c)

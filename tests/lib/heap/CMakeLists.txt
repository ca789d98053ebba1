# These tests look inside released blocks and at exact sizes; tests/lib/checkers has the rest.
foreach(name IN ITEMS model placement interface stack pool)
  strata_unit_test(heap_${name} ${name}_test.c)
  set_tests_properties(heap_${name} PROPERTIES ENVIRONMENT STRATA_CHECKERS=0)
endforeach()
strata_guide_test(heap_guide heaps.md)

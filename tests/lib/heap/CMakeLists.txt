foreach(name IN ITEMS model placement interface stack pool)
  strata_unit_test(heap_${name} ${name}_test.c)
endforeach()

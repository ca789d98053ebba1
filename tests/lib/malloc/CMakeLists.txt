if(STRATA_SANITIZE)
  add_compile_definitions(SANITIZED=1)
else()
  add_compile_definitions(SANITIZED=0)
endif()

add_custom_target(malloc_tests)
# These tests look inside released blocks and at exact sizes; tests/lib/checkers has the rest.
foreach(topic footprint interface lifetime misuse observer pages stress system units)
  strata_unit_test(malloc_${topic} ${topic}_test.c)
  set_tests_properties(malloc_${topic} PROPERTIES ENVIRONMENT STRATA_CHECKERS=0)
  add_dependencies(malloc_tests malloc_${topic})
endforeach()

foreach(call page_size map remap unmap discard)
  target_link_options(malloc_system PRIVATE LINKER:--wrap=strata_os_${call})
endforeach()

# A sanitizer brings its own malloc, which cannot share a process with another.
if(NOT STRATA_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  add_subdirectory(preload)
endif()

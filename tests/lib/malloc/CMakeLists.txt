if(STRATA_SANITIZE)
  add_compile_definitions(SANITIZED=1)
else()
  add_compile_definitions(SANITIZED=0)
endif()

add_custom_target(malloc_tests)
# These tests look inside released blocks and at exact sizes; tests/lib/checkers has the rest.
set(topics footprint interface lifetime misuse observer pages stress system thinning units)
# The memory of a sanitizer or an emulator would hide all that these two measure.
if(NOT STRATA_SANITIZE AND NOT EMULATED)
  list(APPEND topics density mixes)
endif()
foreach(topic ${topics})
  strata_unit_test(malloc_${topic} ${topic}_test.c)
  set_tests_properties(malloc_${topic} PROPERTIES ENVIRONMENT STRATA_CHECKERS=0)
  add_dependencies(malloc_tests malloc_${topic})
endforeach()

foreach(call page_size map remap unmap discard)
  target_link_options(malloc_system PRIVATE LINKER:--wrap=strata_os_${call})
endforeach()

if(NOT STRATA_SANITIZE)
  add_executable(malloc_static_program static_program.c)
  target_link_libraries(malloc_static_program PRIVATE strata_malloc_static -static)
  add_test(NAME malloc_static_program COMMAND malloc_static_program)
endif()

# A sanitizer brings its own malloc, which cannot share a process with another.
if(NOT STRATA_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  add_subdirectory(preload)
endif()

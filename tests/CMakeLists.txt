find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# strata_unit_test(NAME SOURCE...): a cmocka program linked with the static library.
function(strata_unit_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE strata_static ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(cli/traces)
add_subdirectory(firmware)
add_subdirectory(lib/heap)
add_subdirectory(lib/layout)
add_subdirectory(lib/malloc)
add_subdirectory(lib/os)

# strata_script_test(NAME SCRIPT ARGUMENT...): a Python test that drives the built command.
function(strata_script_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "STRATA=$<TARGET_FILE:strata>;STRATA_VERIFY=1")
  if(STRATA_SANITIZE) # which makes each program several times slower to compile
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT STRATA_BRIEF=1 STRATEGIES=1
      LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
  endif()
endfunction()

foreach(folder language storage faults strict errors turbo turbo_errors)
  strata_script_test(pascal_${folder} run_examples.py ${folder})
endforeach()
strata_script_test(pascal_examples run_examples.py ../../examples/pascal)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "^test_(.*)\\.py$" "pascal_\\1" name ${script})
  strata_script_test(${name} ${script})
endforeach()

# The check for a dangling pointer reads the disposed block, which a memory checker would report first.
set_property(TEST pascal_faults pascal_turbo_errors pascal_examples APPEND PROPERTY ENVIRONMENT STRATA_CHECKERS=0)

strata_unit_test(pascal_verifier verifier_test.c)
target_link_libraries(pascal_verifier PRIVATE strata_compiler)

strata_unit_test(pascal_numbers numbers_test.c)
target_link_libraries(pascal_numbers PRIVATE strata_pascal)

# These two only have to compile.
add_library(services_explicit OBJECT services_test.c)
add_library(services_collected OBJECT services_test.c)
target_compile_definitions(services_collected PRIVATE WITHOUT_EXPLICIT_HEAP)
foreach(heap explicit collected)
  target_link_libraries(services_${heap} PRIVATE strata_pascal)
  target_compile_options(services_${heap} PRIVATE -Werror)
endforeach()

enable_language(CXX)

# The subjects are built as users' programs are: optimised, with no frame pointers or sanitizers.
function(check_subject name source)
  if(source STREQUAL plugin.c)
    add_library(check_${name} MODULE subjects/${source})
  else()
    add_executable(check_${name} subjects/${source})
  endif()
  set_target_properties(check_${name} PROPERTIES
    CXX_STANDARD 17 PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(check_${name} PRIVATE -fno-sanitize=all -O2 -g2 -fno-builtin ${ARGN})
  target_link_options(check_${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(check_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

check_subject(misuse misuse.c)
check_subject(memory memory.c)
check_subject(memory_unoptimised memory.c -O0)
check_subject(processes processes.c)
check_subject(static misuse.c)
target_link_options(check_static PRIVATE -static)
check_subject(own_malloc own_malloc.c)
check_subject(first_plugin plugin.c)
check_subject(second_plugin plugin.c -O0)
check_subject(operators operators.cpp)
check_subject(replaced_operators operators.cpp -DREPLACES_NEW)

foreach(name IN ITEMS misuse memory processes command traces)
  add_test(NAME check_${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(check_${name} PROPERTIES ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
endforeach()

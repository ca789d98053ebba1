if(STRATA_SANITIZE)
  add_compile_definitions(SANITIZED=1)
else()
  add_compile_definitions(SANITIZED=0)
endif()

# These are compiled against libgc's own headers, as its clients are.
function(boehm_program name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE GC_THREADS)
  target_link_libraries(${name} PRIVATE strata_boehm ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

add_custom_target(boehm_tests)
foreach(topic allocation finalization heap kinds roots surroundings threads)
  boehm_program(boehm_${topic} ${topic}_test.c support.c)
  add_dependencies(boehm_tests boehm_${topic})
  add_test(NAME boehm_${topic} COMMAND boehm_${topic})
  # The collector finds variables on the stack, and not where the sanitizer may move them.
  set_tests_properties(boehm_${topic} PROPERTIES
    TIMEOUT 300 ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=0)
endforeach()

# One helper has marks of its own, and several have theirs in common.
boehm_program(boehm_markers markers_test.c)
add_dependencies(boehm_tests boehm_markers)
foreach(count 2 4)
  add_test(NAME boehm_markers_${count} COMMAND boehm_markers)
  set_tests_properties(boehm_markers_${count} PROPERTIES TIMEOUT 300
    ENVIRONMENT "GC_MARKERS=${count};ASAN_OPTIONS=detect_stack_use_after_return=0")
endforeach()

add_library(boehm_plugin MODULE plugin.c)
set_target_properties(boehm_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(boehm_roots PRIVATE PLUGIN="$<TARGET_FILE:boehm_plugin>")
add_dependencies(boehm_roots boehm_plugin)

boehm_program(boehm_scenarios scenarios.c support.c)
add_dependencies(boehm_tests boehm_scenarios)
add_test(NAME boehm_process
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/process_test.py $<TARGET_FILE:boehm_scenarios>)
add_test(NAME boehm_interface
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/interface_test.py
          $<TARGET_FILE:strata_boehm> ${CMAKE_C_COMPILER})

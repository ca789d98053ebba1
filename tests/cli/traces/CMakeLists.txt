# The recorder's subjects must make the very calls that they spell, to the C library's malloc.
foreach(subject IN ITEMS trace_subject trace_subject_static)
  add_executable(${subject} subject.c)
  target_compile_options(${subject} PRIVATE -fno-builtin -fno-sanitize=all)
  target_link_options(${subject} PRIVATE -fno-sanitize=all)
  target_link_libraries(${subject} PRIVATE Threads::Threads)
endforeach()
target_link_options(trace_subject_static PRIVATE -static)

add_executable(trace_client client.c)
target_link_libraries(trace_client PRIVATE strata_static)

# A malloc that refuses a request is an answer to replay, so AddressSanitizer's must not abort.
set(environment
  BUILD=${PROJECT_BINARY_DIR} SANITIZE=${STRATA_SANITIZE} ASAN_OPTIONS=allocator_may_return_null=1)
foreach(name IN ITEMS formats record replay)
  add_test(NAME traces_${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(traces_${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

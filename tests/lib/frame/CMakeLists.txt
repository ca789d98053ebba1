foreach(topic heap_record links record scope task task_memory unwind)
  strata_unit_test(frame_${topic} ${topic}_test.c)
endforeach()

# The program in the guide prints what its comment says.
set(guide ${PROJECT_SOURCE_DIR}/docs/frames.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REGEX MATCH "```c\n([^`]*prints: ([^*]*) \\*/[^`]*)```" found "${text}")
set(program "${CMAKE_MATCH_1}")
string(REGEX REPLACE "[()]" "." printed "${CMAKE_MATCH_2}")
file(CONFIGURE OUTPUT guide.c CONTENT "@program@" @ONLY)
strata_unit_test(frame_guide ${CMAKE_CURRENT_BINARY_DIR}/guide.c)
set_tests_properties(frame_guide PROPERTIES PASS_REGULAR_EXPRESSION "^${printed}\n$")

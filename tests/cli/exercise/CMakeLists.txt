# A memory checker pads the blocks whose addresses these tests count, so it is not told of them.
foreach(name IN ITEMS answers reading model examples locality page)
  add_test(NAME exercise_${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(exercise_${name} PROPERTIES
                       ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR};SANITIZE=${STRATA_SANITIZE};STRATA_CHECKERS=0")
endforeach()

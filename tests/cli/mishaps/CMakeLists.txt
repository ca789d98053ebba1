add_test(NAME mishaps
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mishaps_test.py $<TARGET_FILE:strata>)

add_test(NAME outputs
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/outputs_test.py $<TARGET_FILE:strata>)

if(NOT STRATA_SANITIZE) # which needs more address space than the test allows
  add_test(NAME limits
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.py $<TARGET_FILE:strata>)
endif()

add_test(NAME mishaps
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mishaps_test.py $<TARGET_FILE:strata>)

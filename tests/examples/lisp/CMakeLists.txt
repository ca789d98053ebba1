if(NOT TARGET lisp)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/lisp example)
endif()
add_test(NAME lisp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/lisp_test.py $<TARGET_FILE:lisp>)

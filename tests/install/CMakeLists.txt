# A sanitized library cannot be linked by an ordinary client.
if(STRATA_INSTALL AND NOT STRATA_SANITIZE)
  add_test(NAME install
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py ${PROJECT_BINARY_DIR})
endif()

# One client twice: with AddressSanitizer, whatever the library is built with, and plain for Valgrind.
if(STRATA_SANITIZE MATCHES thread OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(sanitized_client client.c)
target_compile_options(sanitized_client PRIVATE -fsanitize=address)
target_link_options(sanitized_client PRIVATE -fsanitize=address)
target_link_libraries(sanitized_client PRIVATE strata_static)
set(clients $<TARGET_FILE:sanitized_client>)

if(NOT STRATA_SANITIZE)
  add_executable(plain_client client.c)
  target_compile_options(plain_client PRIVATE -O0 -gdwarf-4)
  target_link_libraries(plain_client PRIVATE strata_static)
  list(APPEND clients $<TARGET_FILE:plain_client>)
endif()

add_test(NAME checkers
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/checkers_test.py ${clients})

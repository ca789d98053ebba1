# The same tests through the C library's names, in programs linked with libstrata-malloc.so.
foreach(topic interface lifetime misuse)
  add_executable(malloc_preload_${topic} ../${topic}_test.c)
  target_compile_definitions(malloc_preload_${topic} PRIVATE C_NAMES)
  target_compile_options(malloc_preload_${topic} PRIVATE -fno-builtin)
  target_link_libraries(malloc_preload_${topic} PRIVATE
    strata_malloc ${CMOCKA_LIBRARY} Threads::Threads)
  add_test(NAME malloc_preload_${topic} COMMAND malloc_preload_${topic})
endforeach()

if(STRATA_HAS_UNWINDER)
  foreach(name profiled static_profiled)
    add_executable(${name} profiled.c)
    target_compile_options(${name} PRIVATE -O1 -fomit-frame-pointer -fno-builtin)
  endforeach()
  target_link_libraries(profiled PRIVATE strata_malloc Threads::Threads -no-pie)
  target_link_libraries(static_profiled PRIVATE strata_malloc_static -static)
  add_test(NAME malloc_preload_profile COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/profile_test.py $<TARGET_FILE:profiled> $<TARGET_FILE:static_profiled>)
  # Every rule of the interface holds for a sampled block too.
  add_test(NAME malloc_preload_sampled COMMAND malloc_preload_interface)
  set_tests_properties(malloc_preload_sampled PROPERTIES ENVIRONMENT
    "STRATA_MALLOC_PROFILE=${CMAKE_CURRENT_BINARY_DIR}/sampled;STRATA_MALLOC_PROFILE_PERIOD=1")
endif()

add_compile_options(-O0 $<$<COMPILE_LANGUAGE:CXX>:-fsized-deallocation>)
add_executable(operators operators.cpp)
add_executable(replaced_operators operators.cpp)
add_library(plug_in MODULE operators.cpp)
target_compile_definitions(replaced_operators PRIVATE REPLACED)
set_target_properties(operators replaced_operators plug_in PROPERTIES
  CXX_STANDARD 17
  CXX_EXTENSIONS OFF
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME malloc_preload_programs
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py ${PROJECT_BINARY_DIR})

add_library(static_plug_in MODULE operators.cpp)
target_link_options(static_plug_in PRIVATE -static-libstdc++)
add_executable(static_operators operators.cpp)
target_link_libraries(static_operators PRIVATE strata_malloc_static -static)
add_executable(own_allocator own_allocator.c own_allocator_client.cpp)
target_compile_options(own_allocator PRIVATE -fno-builtin)
set_target_properties(static_plug_in static_operators own_allocator PROPERTIES
  CXX_STANDARD 17
  CXX_EXTENSIONS OFF
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(deep_plug_in MODULE deep_plug_in.c)
add_executable(deep_host deep_host.c)
target_link_libraries(deep_host PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(deep_plug_in deep_host PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR})

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
include_directories(${CMOCKA_HEADERS}) # set by the toolchain files in ports/
add_compile_definitions(EMULATED=$<BOOL:${EMULATED}>)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

if(EMULATED)
  add_library(small_address_space OBJECT ports/small_address_space.c)
  link_libraries(small_address_space)
  add_link_options(LINKER:--wrap=strata_os_address_limit)
endif()

# strata_unit_test(NAME SOURCE...): a cmocka program linked with the static library.
function(strata_unit_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE strata_static ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# strata_guide_test(NAME PAGE): the C program in a page of the manual prints what its comment says.
function(strata_guide_test name page)
  set(guide ${PROJECT_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
  file(READ ${guide} text)
  string(REGEX MATCH "```c\n([^`]*prints: ([^*]*) \\*/[^`]*)```" found "${text}")
  set(program "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "[()]" "." printed "${CMAKE_MATCH_2}")
  file(CONFIGURE OUTPUT guide.c CONTENT "@program@" @ONLY)
  strata_unit_test(${name} ${CMAKE_CURRENT_BINARY_DIR}/guide.c)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${printed}\n$")
endfunction()

# Each part's tests are in a folder of their own, one or two levels down.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
if(NOT STRATA_COMMAND)
  list(FILTER parts INCLUDE REGEX "/tests/lib/[^/]+/CMakeLists.txt$")
endif()
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

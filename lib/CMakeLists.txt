# Each part adds its files to strata_objects, from which both forms of the library are made.
add_library(strata_objects OBJECT)
target_compile_options(strata_objects PRIVATE -ffunction-sections -fdata-sections)

# An allocator keeps its lists in the bytes that it forbids its clients; see os/checker.h.
function(strata_touches_forbidden_bytes)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY strata_objects APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=address)
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_library(strata_static STATIC $<TARGET_OBJECTS:strata_objects>)
add_library(strata_shared SHARED $<TARGET_OBJECTS:strata_objects>)
set_target_properties(strata_static strata_shared PROPERTIES OUTPUT_NAME strata)
target_link_libraries(strata_static PUBLIC Threads::Threads)
target_link_libraries(strata_shared PRIVATE Threads::Threads)
# Threads run the allocator's code as they end, so it is never unloaded.
target_link_options(strata_shared PRIVATE LINKER:-z,nodelete)

# Clients name these strata::strata, strata::static, strata::malloc and strata::malloc_static.
function(strata_publish target name)
  add_library(strata::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()
strata_publish(strata_shared strata)
strata_publish(strata_static static)
strata_publish(strata_malloc malloc)
strata_publish(strata_malloc_static malloc_static)

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libstrata.map)
set_target_properties(strata_shared strata_malloc PROPERTIES
  SOVERSION 1 LINK_DEPENDS ${version_script})
set_property(TARGET strata_shared strata_malloc APPEND PROPERTY
  LINK_OPTIONS LINKER:--version-script=${version_script})

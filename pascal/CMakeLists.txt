# What every compiled program links. It reaches the library through include/strata alone.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c)
add_library(strata_pascal STATIC ${runtime_sources} $<TARGET_OBJECTS:strata_model>)
set_target_properties(strata_pascal PROPERTIES OUTPUT_NAME strata-pascal)
# Two fields that are stored as one vector are slow to load again. No shared library has this code.
set_target_properties(strata_pascal PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(strata_pascal PRIVATE -ffunction-sections -fdata-sections -fno-tree-slp-vectorize -fPIE)
target_link_libraries(strata_pascal PUBLIC strata_static m)

# The compiler borrows the run time's source excerpts and set operations.
file(GLOB compiler_sources CONFIGURE_DEPENDS
  *.c base/*.c syntax/*.c check/*.c warn/*.c plan/*.c lower/*.c lower/export/*.c ir/*.c emit/*.c
  report/*.c upgrade/*.c)
add_library(strata_compiler STATIC ${compiler_sources})
# To every other pass the tree is const: see base/nodes.h.
file(GLOB tree_builders CONFIGURE_DEPENDS syntax/*.c check/*.c)
set_source_files_properties(${tree_builders} PROPERTIES COMPILE_DEFINITIONS PASCAL_BUILDS_TREE)
file(GLOB_RECURSE library_units CONFIGURE_DEPENDS library/*.pas)
set(library_files "")
foreach(path ${library_units})
  string(REGEX REPLACE "^.*/library/(.*)\\.pas$" "\\1" name ${path})
  string(MAKE_C_IDENTIFIER library_${name} symbol)
  string(APPEND library_files "LIBRARY_FILE(${symbol}, \"${name}\")\n")
endforeach()
file(CONFIGURE OUTPUT library_files.h CONTENT "${library_files}")
target_include_directories(strata_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(base/library.c PROPERTIES OBJECT_DEPENDS "${library_units}"
  COMPILE_DEFINITIONS PASCAL_LIBRARY_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/library")
target_link_libraries(strata_compiler PUBLIC strata_pascal strata_support)

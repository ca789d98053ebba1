find_package(ZLIB REQUIRED)

add_library(strata_formats STATIC
  device_reader.c heap_calls.c heap_log.c input.c mtrace_reader.c rep_reader.c trace_capture.c
  trace_reader.c traced_child.c words.c)
target_link_libraries(strata_formats PUBLIC ZLIB::ZLIB strata_support)

# What `strata layout` reads (call graphs, firmware and FORTRAN), and .heap exercises.
find_library(ELF_LIBRARY elf REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

add_library(strata_program_formats STATIC
  plain_form.c text_file.c text_pool.c
  calls/annotations.c calls/calls_reader.c calls/ci_reader.c calls/name_index.c calls/routines.c
  calls/source_names.c
  exercise/declarations.c exercise/reader.c exercise/steps.c exercise/words.c
  fortran/agreement.c fortran/declarations.c fortran/expression.c fortran/padding.c
  fortran/parser.c fortran/placement.c fortran/reader.c fortran/statements.c fortran/storage.c
  fortran/types.c fortran/value.c)
target_link_libraries(strata_program_formats
  PUBLIC strata_formats strata_static
  PRIVATE ${DW_LIBRARY} ${ELF_LIBRARY} ${IBERTY_LIBRARY} ${XXHASH_LIBRARY} m)
include(firmware/sources.cmake)

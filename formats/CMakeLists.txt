# The readers of outside files: a folder for each family of formats.
find_library(ELF_LIBRARY elf REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS *.c)
add_library(strata_formats STATIC ${format_sources})
target_link_libraries(strata_formats
  PUBLIC strata_support strata_static
  PRIVATE ${DW_LIBRARY} ${ELF_LIBRARY} ${IBERTY_LIBRARY} ${XXHASH_LIBRARY} m)

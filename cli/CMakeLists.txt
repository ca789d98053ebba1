include(embed.cmake)
find_library(JANSSON_LIBRARY jansson REQUIRED)

# Each subcommand is a folder. Its C files are found here; its sources.cmake, if it has one, adds
# the files that it embeds and the libraries that only it needs.
file(GLOB command_sources CONFIGURE_DEPENDS *.c */*.c)
add_executable(strata ${command_sources})
set_target_properties(strata PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(strata PRIVATE STRATA_VERSION="${PROJECT_VERSION}")
target_link_libraries(strata PRIVATE
  strata_compiler strata_formats strata_support strata_static ${JANSSON_LIBRARY})

file(GLOB subcommands CONFIGURE_DEPENDS */sources.cmake)
foreach(subcommand ${subcommands})
  include(${subcommand})
endforeach()

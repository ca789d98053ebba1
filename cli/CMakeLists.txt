include(embed.cmake)

add_executable(strata main.c command.c)
set_target_properties(strata PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(strata PRIVATE STRATA_VERSION="${PROJECT_VERSION}")
target_link_libraries(strata PRIVATE strata_static)

include(pascal.cmake)
include(traces.cmake)
include(layout.cmake)
include(exercise.cmake)
include(view.cmake)

# The subcommands that write and read traces.

# The recorder enters programs that were built without sanitizers, and defines malloc.
add_library(strata_recorder MODULE
  record_preload.c ../lib/trace/writer.c ../lib/trace/ring_sink.c ../lib/os/nap.c
  ../lib/os/shared_file.c)
target_compile_options(strata_recorder PRIVATE -fno-sanitize=all -fno-builtin -fno-plt)
target_link_options(strata_recorder PRIVATE -fno-sanitize=all -s)
target_link_libraries(strata_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(strata_recorder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
strata_embed(strata recorder_files recorder ${CMAKE_CURRENT_BINARY_DIR}/libstrata_recorder.so)
add_dependencies(strata strata_recorder)

# --abi=arm32 runs a second copy of the heaps, with 32-bit words and its public names changed.
set(heap_header ${PROJECT_SOURCE_DIR}/include/strata/heap.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${heap_header})
file(READ ${heap_header} heap_interface)
string(REGEX MATCHALL "strata_[a-z_]+\\(" renamed "${heap_interface}")
list(TRANSFORM renamed REPLACE "(.+)\\(" "\\1=arm32_\\1")
set_source_files_properties(${PROJECT_BINARY_DIR}/strata_heap.c PROPERTIES GENERATED ON)
add_library(strata_arm32_model STATIC ${PROJECT_BINARY_DIR}/strata_heap.c replay/region_allocator.c)
target_compile_definitions(strata_arm32_model PRIVATE
  ${renamed} region_allocator=arm32_allocator STRATA_HEAP_MODEL_BASE=arm32_base
  STRATA_INTERNAL=static)
add_dependencies(strata_arm32_model strata_heap_joined)

find_library(JANSSON_LIBRARY jansson REQUIRED)
target_sources(strata PRIVATE
  record.c untraced.c replay.c replay/dead_pages.c replay/fit.c replay/isolate.c replay/options.c
  replay/pages_allocator.c replay/pass.c replay/progress.c replay/region_allocator.c
  replay/report.c replay/report_json.c replay/report_text.c replay/space.c replay/spool.c
  replay/system_allocator.c replay/timing.c)
target_link_libraries(strata PRIVATE strata_arm32_model strata_formats ${JANSSON_LIBRARY})

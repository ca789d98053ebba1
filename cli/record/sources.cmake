# The recorder enters programs that were built without sanitizers, and defines malloc.
add_library(strata_recorder MODULE
  record/preload.c ../lib/trace/writer.c ../lib/trace/ring_sink.c ../lib/os/shared_file.c)
target_compile_options(strata_recorder PRIVATE -fno-sanitize=all -fno-builtin -fno-plt)
target_link_options(strata_recorder PRIVATE -fno-sanitize=all -s)
target_link_libraries(strata_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(strata_recorder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
strata_embed(strata recorder_files recorder ${CMAKE_CURRENT_BINARY_DIR}/libstrata_recorder.so)
add_dependencies(strata strata_recorder)

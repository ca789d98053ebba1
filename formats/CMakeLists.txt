find_package(ZLIB REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_library(strata_formats STATIC
  device_reader.c heap_calls.c heap_log.c input.c mtrace_reader.c rep_reader.c trace_capture.c
  trace_reader.c traced_child.c words.c)
target_link_libraries(strata_formats PUBLIC ZLIB::ZLIB PRIVATE ${STB_LIBRARY})

find_package(ZLIB REQUIRED)

add_library(strata_formats STATIC trace_capture.c traced_child.c)
target_link_libraries(strata_formats PRIVATE ZLIB::ZLIB)

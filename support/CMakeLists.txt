# What every part of the command shares: input text, output files, child processes and columns.
find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS *.c)
add_library(strata_support STATIC ${support_sources})
target_link_libraries(strata_support PUBLIC ${STB_LIBRARY} ZLIB::ZLIB)

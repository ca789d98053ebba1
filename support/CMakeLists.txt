# What every part of the command shares: text, output files and child processes.
find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS *.c)
add_library(strata_support STATIC ${support_sources})
target_link_libraries(strata_support PUBLIC ${STB_LIBRARY})

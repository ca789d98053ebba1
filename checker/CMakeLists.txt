# What `strata check` loads into a program. The command carries it inside itself.
# It enters programs that were built without sanitizers, and defines malloc.
file(GLOB checker_sources CONFIGURE_DEPENDS *.c */*.c)
add_library(strata_checker MODULE ${checker_sources}
  ../lib/malloc/preload/deep_binding.c ../lib/os/cfi.c ../lib/os/memory.c ../lib/os/process.c
  ../lib/os/symbols.c)
# Optimised in every kind of build: dlopen needs its tail call, and the program its speed.
target_compile_options(strata_checker PRIVATE -O2 -fno-sanitize=all -fno-plt -fexceptions
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
target_link_options(strata_checker PRIVATE -fno-sanitize=all -static-libgcc LINKER:-z,now)
target_link_libraries(strata_checker PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(strata_checker PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

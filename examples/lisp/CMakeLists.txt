add_executable(lisp evaluate.c machine.c main.c primitives.c print.c read.c resolve.c)
target_link_libraries(lisp PRIVATE strata_static)
set_target_properties(lisp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

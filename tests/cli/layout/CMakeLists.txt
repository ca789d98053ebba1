foreach(name IN ITEMS calls ci fortran output pascal)
  add_test(NAME layout_${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(layout_${name} PROPERTIES ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
endforeach()

# The tests compile these themselves. The target is never built: it tells clang-tidy how to read them.
add_library(layout_lint OBJECT EXCLUDE_FROM_ALL firmware/hook.c firmware/program.c painted.c)
add_library(layout_board_lint OBJECT EXCLUDE_FROM_ALL random/board.c)
target_compile_options(layout_board_lint PRIVATE --target=thumbv7m-none-eabi -ffreestanding)
file(GLOB firmware_cases CONFIGURE_DEPENDS firmware/cases/*.c)
add_library(layout_cases_lint OBJECT EXCLUDE_FROM_ALL ${firmware_cases})
target_compile_options(layout_cases_lint PRIVATE
  --target=thumbv8m.main-none-eabi -mcmse -ffreestanding -w -DSECOND_WORDS=100 "-DUSE_UNIT=\"nop\"")

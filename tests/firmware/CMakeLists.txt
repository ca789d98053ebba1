# `make test-firmware` compiles these files with other compilers. The two targets are never built:
# they tell clang-tidy how to read them.
set(examples ${PROJECT_SOURCE_DIR}/examples/firmware)

add_library(firmware_lint OBJECT EXCLUDE_FROM_ALL
  freertos_test.c run_calls.c ${examples}/freertos_heap.c)
target_include_directories(firmware_lint PRIVATE stand_ins ${PROJECT_BINARY_DIR})

add_library(newlib_lint OBJECT EXCLUDE_FROM_ALL newlib_program.c ${examples}/newlib_malloc.c)
target_include_directories(newlib_lint PRIVATE ${PROJECT_BINARY_DIR})
target_compile_options(newlib_lint PRIVATE
  --target=thumbv7m-none-eabi -isystem /usr/include/newlib -DHEAP_LOG)

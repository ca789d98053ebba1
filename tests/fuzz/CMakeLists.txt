# With STRATA_FUZZ the command itself becomes the fuzzer. Otherwise the driver is only compiled.
if(STRATA_FUZZ)
  target_sources(strata PRIVATE driver.c firmware.c)
  target_compile_definitions(strata PRIVATE main=strata_main)
  target_link_options(strata PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_driver OBJECT driver.c firmware.c)
endif()

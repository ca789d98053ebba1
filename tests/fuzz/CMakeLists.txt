# With STRATA_FUZZ the command itself becomes the fuzzer. Otherwise a second link of the command's
# objects runs the saved inputs.
if(STRATA_FUZZ)
  target_sources(strata PRIVATE driver.c firmware.c)
  target_compile_definitions(strata PRIVATE main=strata_main)
  target_link_options(strata PRIVATE -fsanitize=fuzzer)
else()
  add_executable(fuzz_replay replay.c driver.c firmware.c $<TARGET_OBJECTS:strata>)
  add_dependencies(fuzz_replay strata)
  target_link_libraries(fuzz_replay PRIVATE $<TARGET_PROPERTY:strata,LINK_LIBRARIES>)
  target_link_options(fuzz_replay PRIVATE LINKER:--wrap=main)
  add_test(NAME fuzz_saved_inputs
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/replay_test.py $<TARGET_FILE:fuzz_replay>)
endif()

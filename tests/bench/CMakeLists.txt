add_test(NAME bench_harness COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py)
set_tests_properties(bench_harness PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench)

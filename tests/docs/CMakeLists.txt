if(NOT STRATA_SANITIZE) # other tests run the same commands under the sanitizers
  foreach(topic links transcripts)
    add_test(NAME docs_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${topic}_test.py)
  endforeach()
  set_tests_properties(docs_transcripts PROPERTIES ENVIRONMENT STRATA=$<TARGET_FILE:strata>)
endif()

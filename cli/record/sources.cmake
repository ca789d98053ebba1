strata_embed(strata recorder_files recorder ${PROJECT_BINARY_DIR}/checker/libstrata_recorder.so)
add_dependencies(strata strata_recorder)

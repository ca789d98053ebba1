target_sources(strata_objects PRIVATE memory.c process.c shared_file.c thread.c)

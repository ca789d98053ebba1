target_sources(strata_objects PRIVATE memory.c process.c thread.c)

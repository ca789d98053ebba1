target_sources(strata_objects PRIVATE
  checker.c machine_stack.c memory.c process.c reserve.c shared_file.c thread.c)

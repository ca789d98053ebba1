target_sources(strata_objects PRIVATE record.c)

target_sources(strata_objects PRIVATE assert.c)

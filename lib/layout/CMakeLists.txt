target_sources(strata_objects PRIVATE call_graph.c groups.c overlay.c record.c)

target_sources(strata_objects PRIVATE association.c call_graph.c groups.c overlay.c record.c)

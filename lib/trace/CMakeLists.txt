target_sources(strata_objects PRIVATE trace.c writer.c file_sink.c ring_sink.c)

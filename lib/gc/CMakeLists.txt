file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(strata_objects PRIVATE ${sources})

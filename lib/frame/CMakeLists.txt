target_sources(strata_objects PRIVATE
  context.c control.c dope.c heap_record.c record.c sanitizer.c scope.c stack_pool.c task.c
  unwind.c)

# A switch of tasks does not switch shadow stacks, so its object must not claim to support them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set_source_files_properties(context.c TARGET_DIRECTORY strata_objects
    PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()

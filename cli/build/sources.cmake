# The subcommands that compile Pascal. The command carries what a compiled program is built with.
find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

set(runtime_files
  libstrata-pascal.a ${PROJECT_BINARY_DIR}/libstrata-pascal.a
  libstrata.a ${PROJECT_BINARY_DIR}/libstrata.a
  libjansson.a ${JANSSON_ARCHIVE})
foreach(name api frame gc gc_events gc_inline pages pages_inline)
  list(APPEND runtime_files strata/${name}.h ${PROJECT_SOURCE_DIR}/include/strata/${name}.h)
endforeach()
file(GLOB_RECURSE runtime_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/pascal/runtime/*.h ${PROJECT_SOURCE_DIR}/model/schema.*)
foreach(name ${runtime_headers})
  list(APPEND runtime_files ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
strata_embed(strata runtime_files ${runtime_files})

set(program_flags "")
if(STRATA_SANITIZE)
  # The tests build hundreds of programs. -Og and gold each halve their part of that time.
  set(program_flags "-Og -fuse-ld=gold -fsanitize=${STRATA_SANITIZE} -fno-sanitize-recover=all")
  # Pascal programs find a field's offset as its address in a record at nil.
  string(APPEND program_flags " -fno-sanitize=null")
endif()

target_compile_definitions(strata PRIVATE STRATA_PROGRAM_FLAGS="${program_flags}")
target_link_libraries(strata PRIVATE ${XXHASH_LIBRARY})

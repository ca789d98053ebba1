# The styles and modules of every page. Each is named by its path from the root.
file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ../viewer/*.css ../viewer/main.js ../viewer/*/*.css ../viewer/*/*.js)
set(named_files "")
foreach(name ${page_files})
  list(APPEND named_files ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
strata_embed(strata viewer_files ${named_files})

target_link_libraries(strata PRIVATE strata_schema resolv)

# strata view. Each module of the page is imported by its path from the root.
strata_embed(strata view_styles
  theme.css ${PROJECT_SOURCE_DIR}/viewer/theme.css view.css ${PROJECT_SOURCE_DIR}/viewer/view.css)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ../viewer/main.js ../viewer/run/*.js ../viewer/words/*.js ../viewer/page/*.js
  ../viewer/panels/*.js)
set(named_modules "")
foreach(module ${modules})
  list(APPEND named_modules ${module} ${PROJECT_SOURCE_DIR}/${module})
endforeach()
strata_embed(strata view_modules ${named_modules})

target_link_libraries(strata PRIVATE resolv)

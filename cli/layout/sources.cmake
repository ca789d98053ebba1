# strata layout.
strata_embed(strata layout_styles
  theme.css ${PROJECT_SOURCE_DIR}/viewer/theme.css layout.css ${PROJECT_SOURCE_DIR}/viewer/layout.css)

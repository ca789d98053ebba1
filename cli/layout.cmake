# strata layout.
strata_embed(strata layout_styles
  theme.css ${PROJECT_SOURCE_DIR}/viewer/theme.css layout.css ${PROJECT_SOURCE_DIR}/viewer/layout.css)

target_sources(strata PRIVATE
  layout.c layout/buffer.c
  layout/call_graph.c layout/dot.c layout/fortran.c layout/json.c layout/markup.c
  layout/options.c layout/output.c layout/overlay.c layout/page.c layout/page_areas.c
  layout/page_overlay.c layout/pascal.c layout/pascal_padding.c layout/pascal_routines.c
  layout/pascal_types.c layout/pascal_units.c layout/pascal_variables.c layout/pascal_words.c
  layout/phrases.c layout/report.c layout/summary.c layout/table.c
  layout/text.c
  layout/entries.c layout/firmware_calls.c layout/firmware_entries.c layout/stack_phrases.c
  layout/verdict.c layout/weights.c)
target_link_libraries(strata PRIVATE strata_compiler strata_program_formats ${JANSSON_LIBRARY})

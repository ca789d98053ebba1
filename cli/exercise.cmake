# .heap exercises, for strata replay and strata view.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
strata_embed(strata exercise_styles
  theme.css ${viewer}/theme.css exercise.css ${viewer}/exercise/exercise.css)

set(modules "")
foreach(name words elements map graph main)
  list(APPEND modules viewer/exercise/${name}.js ${viewer}/exercise/${name}.js)
endforeach()
strata_embed(strata exercise_modules ${modules})

target_sources(strata PRIVATE
  exercise.c exercise/collecting.c exercise/json.c exercise/narration.c exercise/page.c
  exercise/placing.c exercise/run.c exercise/sentences.c exercise/text.c)

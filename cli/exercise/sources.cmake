# .heap exercises, for strata replay and strata view.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
strata_embed(strata exercise_styles
  theme.css ${viewer}/theme.css exercise.css ${viewer}/exercise/exercise.css)

set(modules "")
foreach(name words elements map graph main)
  list(APPEND modules viewer/exercise/${name}.js ${viewer}/exercise/${name}.js)
endforeach()
strata_embed(strata exercise_modules ${modules})

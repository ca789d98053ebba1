# strata layout.

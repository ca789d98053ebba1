strata_unit_test(failing_calls failure_test.c failing_calls.c)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS failing_calls.c)
file(STRINGS failing_calls.c wrapped REGEX "^FAILING")
list(TRANSFORM wrapped REPLACE "^FAILING\\(([a-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(failing_calls PRIVATE ${wrapped})

/* STRATA_TRACE is meant for the program that the command runs. The command is linked with the
 * library too, so it hides the variable while the library's constructor looks for it. */
#include <stdlib.h>

static const char *trace_path;

__attribute__((constructor(101))) static void hide_trace_path(void) {
    trace_path = getenv("STRATA_TRACE");
    unsetenv("STRATA_TRACE");
}

__attribute__((constructor(103))) static void restore_trace_path(void) {
    if (trace_path != NULL) {
        setenv("STRATA_TRACE", trace_path, 1);
    }
}

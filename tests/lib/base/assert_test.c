/* The grades of assertion, in a build that has the middle one and not the highest. */
#undef STRATA_STRESS
#undef STRATA_ASSERTIONS
#define STRATA_ASSERTIONS 1
#include "lib/base/assert.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static int evaluations;

static int counted(int value) {
    evaluations++;
    return value;
}

static void only_the_grades_that_are_on_are_evaluated(void **state) {
    (void)state;
    STRATA_REQUIRE(counted(1));
    STRATA_ASSERT(counted(1));
    STRATA_AUDIT(counted(1));
    assert_int_equal(evaluations, 2);
}

static void a_failure_names_its_place_and_aborts(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        STRATA_ASSERT(counted(2) == 3);
        _exit(0);
    }
    close(ends[1]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char message[1024] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    assert_non_null(strstr(message, "assert_test.c:"));
    assert_non_null(strstr(message, ": assertion failed: counted(2) == 3\n"));
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_grades_that_are_on_are_evaluated),
        cmocka_unit_test(a_failure_names_its_place_and_aborts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the allocator's tests share. */
#ifndef TESTS_LIB_MALLOC_SUPPORT_H
#define TESTS_LIB_MALLOC_SUPPORT_H

#include "lib/malloc/units.h"
#include "tests/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strata/malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Some tests are built twice: for strata's names, and for the C library's in libstrata-malloc. */
#ifdef C_NAMES
#include <malloc.h>
void free_sized(void *block, size_t size);
#define CALL(name) name
#else
#define CALL(name) strata_##name
#endif

/* An assertion for threads and children, where cmocka's cannot be used. */
#define REQUIRE(condition) require((condition), #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        _exit(1);
    }
}

static inline strata_malloc_statistics statistics(void) {
    strata_malloc_statistics now;
    strata_malloc_get_statistics(&now, sizeof now);
    return now;
}

static inline pthread_t start_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

static inline void in_thread(void *(*run)(void *), void *argument) {
    pthread_join(start_thread(run, argument), NULL);
}

/* Field 0 of /proc/self/statm is the address space, and field 1 what is resident. */
static inline size_t process_bytes(int field) {
    char text[128];
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file != NULL && fgets(text, sizeof text, file) != NULL);
    fclose(file);
    char *rest = text;
    size_t pages = 0;
    for (int i = 0; i <= field; i++) {
        pages = strtoul(rest, &rest, 10);
    }
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

typedef struct {
    int status; /* as from waitpid */
    char errors[512];
} outcome;

/* Runs a function in a child process, which is killed if it hangs. */
static inline outcome in_child(void (*run)(void)) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        dup2(ends[1], STDERR_FILENO);
        alarm(60);
        run();
        _exit(0);
    }
    close(ends[1]);
    outcome result = {0};
    REQUIRE(read(ends[0], result.errors, sizeof result.errors - 1) >= 0);
    REQUIRE(waitpid(child, &result.status, 0) == child);
    close(ends[0]);
    return result;
}

static inline void expect_clean_child(void (*run)(void)) {
    outcome result = in_child(run);
    if (result.errors[0] != 0) {
        fail_msg("%s", result.errors);
    }
    assert_int_equal(result.status, 0);
}

static inline void run_child_test(void **state) {
    expect_clean_child((void (*)(void)) * state);
}

/* A test that runs in a child, and so starts from the heap as main found it. */
#define CHILD_TEST(run)                                                                            \
    { .name = #run, .test_func = run_child_test, .initial_state = (void *)(run) }

#endif

/* Keeps the checker in a program that is started with an environment of its own, as by `env -i`.
 * These calls may follow vfork, so they use only the stack. */
#include "checker/client.h"
#include "checker/preload/next.h"

#include <spawn.h>
#include <stdarg.h>
#include <strata/api.h>
#include <string.h>
#include <unistd.h>

DECLARE_NEXT(execve)
DECLARE_NEXT(execvpe)
DECLARE_NEXT(posix_spawn)
DECLARE_NEXT(posix_spawnp)

#define PRELOAD "LD_PRELOAD="

enum { ADDED_ENTRIES = 3, LONGEST_PRELOAD = 4096 };

static char settings_entry[256], library[64];

__attribute__((constructor)) static void remember_entries(void) {
    read_settings();
    format_checker_settings(settings_entry, sizeof settings_entry, checker.settings);
    format_checker_path(library, sizeof library, checker.settings);
}

static size_t count_entries(char *const *list) {
    size_t count = 0;
    while (list != NULL && list[count] != NULL) {
        count++;
    }
    return count;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Returns `given` if it has settings and a checker, and otherwise fills and returns `copy`. A
 * checker that cannot be opened any more is taken out, since the loader would complain of it. */
static char *const *with_checker(char *const *given, char **copy, char preload[LONGEST_PRELOAD]) {
    const char *others = "";
    bool has_settings = false;
    size_t count = 0;
    for (char *const *entry = given; entry != NULL && *entry != NULL; entry++) {
        has_settings |= starts_with(*entry, CHECKER_VARIABLE "=");
        if (starts_with(*entry, PRELOAD)) {
            others = *entry + strlen(PRELOAD);
        } else {
            copy[count++] = *entry;
        }
    }
    bool is_there = access(library, R_OK) == 0;
    if ((is_there && has_settings && starts_with(others, "/proc/")) ||
        sizeof PRELOAD + sizeof library + strlen(others) >= LONGEST_PRELOAD) {
        return given;
    }
    if (starts_with(others, library)) {
        others += strcspn(others, ": ");
        others += *others != '\0';
    }
    char *end = stpcpy(stpcpy(preload, PRELOAD), is_there ? library : "");
    stpcpy(stpcpy(end, is_there && *others != '\0' ? ":" : ""), others);
    copy[count++] = preload;
    copy[count++] = has_settings ? NULL : settings_entry;
    copy[count] = NULL;
    return copy;
}

static int execute(__typeof__(execve) *next, const char *path, char *const *arguments,
                   char *const *environment) {
    char *copy[count_entries(environment) + ADDED_ENTRIES];
    char preload[LONGEST_PRELOAD];
    return next(path, arguments, with_checker(environment, copy, preload));
}

/* For the calls that take their arguments one by one, and then perhaps an environment. */
static int execute_list(__typeof__(execve) *next, const char *path, const char *first, va_list rest,
                        bool has_environment) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *each = first; each != NULL; each = va_arg(counted, const char *)) {
        count++;
    }
    va_end(counted);
    char *arguments[count];
    arguments[0] = (char *)first;
    for (size_t index = 1; index < count; index++) {
        arguments[index] = va_arg(rest, char *);
    }
    return execute(next, path, arguments, has_environment ? va_arg(rest, char **) : environ);
}

STRATA_API int execve(const char *path, char *const argv[], char *const envp[]) {
    return execute(next_execve(), path, argv, envp);
}

STRATA_API int execvpe(const char *file, char *const argv[], char *const envp[]) {
    return execute(next_execvpe(), file, argv, envp);
}

STRATA_API int execv(const char *path, char *const argv[]) {
    return execute(next_execve(), path, argv, environ);
}

STRATA_API int execvp(const char *file, char *const argv[]) {
    return execute(next_execvpe(), file, argv, environ);
}

#define DEFINE_LIST_FORM(name, next, has_environment)                                              \
    STRATA_API int name(const char *path, const char *arg, ...) {                                  \
        va_list rest;                                                                              \
        va_start(rest, arg);                                                                       \
        int result = execute_list(next(), path, arg, rest, has_environment);                       \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

DEFINE_LIST_FORM(execl, next_execve, false)
DEFINE_LIST_FORM(execle, next_execve, true)
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
DEFINE_LIST_FORM(execlp, next_execvpe, false)

#define DEFINE_SPAWN(name)                                                                         \
    STRATA_API int name(pid_t *pid, const char *path,                                              \
                        const posix_spawn_file_actions_t *file_actions,                            \
                        const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {  \
        char *copy[count_entries(envp) + ADDED_ENTRIES];                                           \
        char preload[LONGEST_PRELOAD];                                                             \
        return next_##name()(pid, path, file_actions, attrp, argv,                                 \
                             with_checker(envp, copy, preload));                                   \
    }

DEFINE_SPAWN(posix_spawn)
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
DEFINE_SPAWN(posix_spawnp)

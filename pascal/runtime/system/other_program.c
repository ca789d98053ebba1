/* Running another program, and the environment that it gets. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/folder.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a shell reports a program that a signal ended. */
enum { SIGNALLED = 128 };

/* The list of the words, each of which a null ends. The caller frees it. */
static char **list_words(pas_at at, pas_text words) {
    char **arguments = calloc((size_t)words.length + 1, sizeof *arguments);
    if (arguments == NULL) {
        pas_fault(at, "out of memory for a program's arguments");
    }
    size_t count = 0;
    for (const char *word = words.at; word < words.at + words.length; word += strlen(word) + 1) {
        arguments[count++] = (char *)word;
    }
    return arguments;
}

int64_t pas_become_program(pas_at at, pas_text words) {
    char **arguments = list_words(at, words);
    pas_flush_files();
    int64_t failure = pas_noting_error(execvp(arguments[0], arguments + 1));
    free(arguments);
    return failure;
}

int64_t pas_run_program(pas_at at, pas_text words) {
    char **arguments = list_words(at, words);
    /* What this program has written comes before what the other writes, and may be its input. */
    pas_flush_files();
    pid_t child = 0;
    int failure = posix_spawn(&child, words.at, NULL, NULL, arguments, environ);
    free(arguments);
    errno = failure;
    int status = 0;
    if (failure != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        return pas_noting_error(-1);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

int64_t pas_getprocessid(pas_at at) {
    (void)at;
    return getpid();
}

pas_text pas_environment_entry(pas_at at, int64_t number) {
    (void)at;
    for (char **entry = environ; *entry != NULL; entry++) {
        if (entry - environ + 1 == number) {
            return pas_text_at(*entry, (int64_t)strlen(*entry));
        }
    }
    return pas_text_at("", 0);
}

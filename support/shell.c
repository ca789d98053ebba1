/* The tool runs in a process group of its own, so that one signal reaches every process of it: gcc
 * does not pass a signal on to cc1. */
#include "support/shell.h"

#include "support/child.h"

#include <fcntl.h>
#include <sched.h>
#include <stb/stb_ds.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 1000 };

/* The trap stops the group if this process is killed outright, which only the shell is told. */
#define SCRIPT "trap 'trap - TERM; kill 0' TERM; %s \"$@\" & wait $!"

/* Those that the caller ignores or blocks stay so. */
static sigset_t interrupts(const sigset_t *before) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
            !sigismember(before, numbers[i])) {
            sigaddset(&set, numbers[i]);
        }
    }
    return set;
}

void defer_interrupts(sigset_t *before) {
    sigprocmask(SIG_BLOCK, NULL, before);
    sigset_t deferred = interrupts(before);
    sigaddset(&deferred, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deferred, NULL);
}

static _Noreturn void become_shell(const shell_command *command, const sigset_t *before) {
    char *script = NULL;
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    signal(SIGTTOU, SIG_IGN); /* the terminal takes this group for a background job */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, before, NULL);
    if (asprintf(&script, SCRIPT, command->tool) >= 0 &&
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
        setenv("TMPDIR", command->scratch, 1) == 0 &&
        (command->folder == NULL || chdir(command->folder) == 0)) {
        char **words = NULL;
        char *const opening[] = {"sh", "-c", script, "sh"};
        for (size_t i = 0; i < sizeof opening / sizeof *opening; i++) {
            arrput(words, opening[i]);
        }
        for (char *const *each = command->arguments; *each != NULL; each++) {
            arrput(words, *each);
        }
        arrput(words, NULL);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execv("/bin/sh", words);
    }
    _exit(SHELL_CANNOT_RUN);
}

/* Returns once none of the group is left to write files. */
static void stop_group(pid_t group) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that its orphans can be waited for */
    kill(-group, SIGTERM);
    for (int waited = 0; waitpid(-group, NULL, WNOHANG) >= 0; waited++) {
        if (waited == PATIENCE_MILLISECONDS) {
            kill(-group, SIGKILL);
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

static int count_processors(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* Each of these two keeps `*running`, an stb_ds array, and returns 0 if all is well. */
static int start_shell(pid_t **running, const shell_command *command, const sigset_t *before) {
    pid_t shell = fork();
    if (shell == 0) {
        become_shell(command, before);
    } else if (shell < 0) {
        return SHELL_CANNOT_RUN;
    }
    setpgid(shell, shell);
    arrput(*running, shell);
    return 0;
}

static int await_any_shell(pid_t **running, const sigset_t *before) {
    sigset_t awaited = interrupts(before);
    sigaddset(&awaited, SIGCHLD);
    for (;;) {
        for (size_t i = 0; i < arrlenu(*running); i++) {
            int status = 0;
            if (waitpid((*running)[i], &status, WNOHANG) != 0) {
                arrdelswap(*running, i);
                return child_exit_code(status);
            }
        }
        int number = sigwaitinfo(&awaited, NULL);
        if (number > 0 && number != SIGCHLD) {
            raise(number); /* it stays pending */
            return SHELL_INTERRUPTED;
        }
    }
}

int run_all_in_shell(const shell_command *commands, int count, const sigset_t *before) {
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* if it is ignored, the status is lost */
    int at_once = count_processors();
    pid_t *running = NULL;
    int status = 0;
    for (int started = 0; status == 0 && (started < count || arrlen(running) > 0);) {
        status = started < count && arrlen(running) < at_once
                     ? start_shell(&running, &commands[started++], before)
                     : await_any_shell(&running, before);
    }
    for (size_t i = 0; i < arrlenu(running); i++) {
        stop_group(running[i]);
    }
    arrfree(running);
    signal(SIGCHLD, on_child);
    return status;
}

int run_in_shell(const shell_command *command, const sigset_t *before) {
    return run_all_in_shell(command, 1, before);
}

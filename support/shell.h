/* Runs a tool as make does: through the shell, so that its name may carry quoted arguments. */
#ifndef SUPPORT_SHELL_H
#define SUPPORT_SHELL_H

#include <signal.h>

enum {
    SHELL_CANNOT_RUN = 126,
    SHELL_NOT_FOUND = 127,
    SHELL_SIGNALLED = 128,
    SHELL_INTERRUPTED = -1
};

typedef struct shell_command {
    const char *tool;       /* read by the shell */
    char *const *arguments; /* passed as they are; ended by a null */
    const char *folder;     /* where it runs; null for here */
    const char *scratch;    /* its TMPDIR */
} shell_command;

/* Blocks the signals that would stop this process, and stores the mask to restore once it has
 * cleaned up. A signal that came meanwhile then takes effect. */
void defer_interrupts(sigset_t *before);

/* Call it with the interrupts deferred. The tool has no input, and its output goes to standard
 * error. Returns the shell's exit status, or SHELL_INTERRUPTED once an interrupt has stopped the
 * tool and all that it started. */
int run_in_shell(const shell_command *command, const sigset_t *before);

/* The same for several, with as many running at once as there are processors. The first that fails
 * stops the rest, and gives the status. */
int run_all_in_shell(const shell_command *commands, int count, const sigset_t *before);

#endif

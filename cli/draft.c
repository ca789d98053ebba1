#include "cli/draft.h"

#include <signal.h>
#include <unistd.h>

static const int stopping_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
static const char *volatile draft;

static void abandon_draft(int number) {
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the caller ignores stays ignored. */
static void replace_handlers(sighandler_t before, sighandler_t after) {
    for (size_t index = 0; index < sizeof stopping_signals / sizeof *stopping_signals; index++) {
        struct sigaction action;
        if (sigaction(stopping_signals[index], NULL, &action) == 0 && action.sa_handler == before) {
            signal(stopping_signals[index], after);
        }
    }
}

void guard_draft(const char *path) {
    draft = path;
    replace_handlers(SIG_DFL, abandon_draft);
}

void unguard_draft(void) {
    replace_handlers(abandon_draft, SIG_DFL);
}

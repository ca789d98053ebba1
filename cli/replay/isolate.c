#include "cli/replay/isolate.h"

#include "cli/command.h"
#include "cli/replay/progress.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool isolate(const char *name, bool (*job)(const void *task, void *result), const void *task,
             void *result, size_t result_size) {
    void *shared =
        mmap(NULL, result_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    signal(SIGCHLD, SIG_DFL);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        bool is_done = job(task, shared);
        progress_clear();
        _exit(is_done ? EXIT_DONE : EXIT_REFUSED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        command_error("cannot start a process for %s: %s", name, strerror(errno));
        return false;
    }
    if (WIFSIGNALED(status)) {
        command_error("the work on %s was stopped, perhaps for lack of memory: %s", name,
                      strsignal(WTERMSIG(status)));
    }
    memcpy(result, shared, result_size);
    munmap(shared, result_size);
    return status == 0;
}

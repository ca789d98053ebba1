#include "cli/replay/isolate.h"

#include "cli/command.h"
#include "cli/replay/progress.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

typedef struct isolated_job {
    child_job *run;
    const void *task;
} isolated_job;

/* The progress line belongs to the process that drew it. */
static bool run_and_clear_progress(const void *task, void *result) {
    const isolated_job *job = task;
    bool is_done = job->run(job->task, result);
    progress_clear();
    return is_done;
}

bool isolate(const char *name, child_job *job, const void *task, void *result, size_t result_size) {
    int status =
        child_call(run_and_clear_progress, &(isolated_job){job, task}, result, result_size);
    if (status < 0) {
        command_error("cannot start a process for %s: %s", name, strerror(errno));
    } else if (WIFSIGNALED(status)) {
        command_error("the work on %s was stopped, perhaps for lack of memory: %s", name,
                      strsignal(WTERMSIG(status)));
    }
    return status == 0;
}

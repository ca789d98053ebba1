/* The ring and the recorder are files in memory, which the child opens through /proc. So nothing
 * is left on a disk however the two processes end, and the child inherits no extra descriptor. */
#include "formats/traced_child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the child must find as the caller had it. */
static sigset_t callers_mask;
static struct sigaction callers_child_action;

static sigset_t awaited_signals(void) {
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t index = 0; index < sizeof awaited / sizeof *awaited; index++) {
        sigaddset(&set, awaited[index]);
    }
    return set;
}

static void take_signals(void) {
    struct sigaction keep_status = {.sa_handler = SIG_DFL};
    sigset_t blocked = awaited_signals();
    sigaddset(&blocked, SIGPIPE); /* a trace that cannot be written is an error, not the end */
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &callers_mask);
    sigaction(SIGCHLD, &keep_status, &callers_child_action);
}

static void restore_signals(void) {
    sigaction(SIGCHLD, &callers_child_action, NULL);
    sigprocmask(SIG_SETMASK, &callers_mask, NULL);
}

static bool make_files(traced_child *child, const trace_capture *capture) {
    child->ring_file = memfd_create("strata-ring", MFD_CLOEXEC);
    if (child->ring_file < 0 || ftruncate(child->ring_file, sizeof(trace_ring)) != 0) {
        return false;
    }
    void *ring =
        mmap(NULL, sizeof(trace_ring), PROT_READ | PROT_WRITE, MAP_SHARED, child->ring_file, 0);
    if (ring == MAP_FAILED) {
        return false;
    }
    child->ring = ring;
    child->ring->magic = TRACE_RING_MAGIC;
    child->ring->drainer = getpid();
    if (capture->recorder == NULL) {
        return true;
    }
    child->recorder_file = memfd_create("strata-recorder", MFD_CLOEXEC);
    return child->recorder_file >= 0 &&
           write(child->recorder_file, capture->recorder, capture->recorder_size) ==
               (ssize_t)capture->recorder_size;
}

/* Sets `variable` to the path of one of the drainer's files, followed by `rest` if there is any. */
static bool name_file(const char *variable, const trace_ring *ring, int file, const char *rest) {
    char *value = NULL;
    if (asprintf(&value, "/proc/%lld/fd/%d%s%s", (long long)ring->drainer, file,
                 rest != NULL ? ":" : "", rest != NULL ? rest : "") < 0) {
        return false;
    }
    bool is_set = setenv(variable, value, 1) == 0;
    free(value);
    return is_set;
}

/* Returns only on failure. */
static void become_program(const traced_child *child, const trace_capture *capture) {
    trace_ring *ring = child->ring;
    ring->owner = getpid();
    bool is_named =
        capture->recorder == NULL
            ? name_file(TRACE_RING_FOR_LIBRARY, ring, child->ring_file, NULL)
            : name_file(TRACE_RING_FOR_RECORDER, ring, child->ring_file, NULL) &&
                  name_file("LD_PRELOAD", ring, child->recorder_file, getenv("LD_PRELOAD"));
    if (is_named) {
        restore_signals();
        execvp(capture->executable, capture->arguments);
    }
}

int traced_child_start(traced_child *child, const trace_capture *capture) {
    int failure_pipe[2]; /* closes unwritten if exec succeeds */
    *child = (traced_child){.ring_file = -1, .recorder_file = -1};
    take_signals();
    if (!make_files(child, capture) || pipe2(failure_pipe, O_CLOEXEC) != 0) {
        return errno;
    }
    child->process = fork();
    int failure = child->process < 0 ? errno : 0;
    if (child->process == 0) {
        become_program(child, capture);
        failure = errno;
        _exit(write(failure_pipe[1], &failure, sizeof failure) > 0 ? 127 : 126);
    }
    close(failure_pipe[1]);
    if (read(failure_pipe[0], &failure, sizeof failure) > 0) {
        waitpid(child->process, NULL, 0);
    }
    close(failure_pipe[0]);
    return failure;
}

bool traced_child_wait(const traced_child *child, long milliseconds, int *status) {
    sigset_t awaited = awaited_signals();
    struct timespec patience = {.tv_nsec = milliseconds * 1000000};
    siginfo_t cause;
    int signal_number = sigtimedwait(&awaited, &cause, &patience);
    /* What a terminal sends has reached the child already. */
    if (signal_number > 0 && signal_number != SIGCHLD && cause.si_code != SI_KERNEL) {
        kill(child->process, signal_number);
    }
    return waitpid(child->process, status, WNOHANG) != 0;
}

void traced_child_close(traced_child *child) {
    sigset_t pending;
    struct timespec no_time = {0};
    if (child->ring != NULL) {
        munmap(child->ring, sizeof *child->ring);
    }
    close(child->ring_file);
    close(child->recorder_file);
    sigfillset(&pending);
    while (sigtimedwait(&pending, NULL, &no_time) > 0) {
        /* Signals that were meant for the child must not end this process now. */
    }
    restore_signals();
}

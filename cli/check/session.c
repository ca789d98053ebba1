/* Starts the command with the checker preloaded, and then waits for three things: a process's
 * request, a signal, and the time of the next report. */
#include "cli/check/session.h"

#include "cli/check/containers.h"
#include "cli/check/delivery.h"
#include "cli/command.h"
#include "cli/embedded.h"
#include "support/child.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern const embedded_file checker_files[];

/* How long the command's children may outlive it before they are reported as they stand. */
static const double grace_seconds = 2;
static const double never = 1e18;

typedef struct {
    const check_options *options;
    uint64_t settings[SETTING_COUNT];
    int library, listener, signals;
    child_process first;
    int status; /* the first process's, once it has ended */
    bool has_first_ended, has_children;
    struct {
        pid_t key;
        checked_process *value;
    } * processes;
    delivery out;
    double started, next_report, deadline;
} session;

static double seconds_of(const session *run) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 - run->started;
}

static bool preload_checker(const void *context) {
    const session *run = context;
    static char entry[256];
    format_checker_settings(entry, sizeof entry, run->settings);
    return putenv(entry) == 0 && child_name_file("LD_PRELOAD", run->library, getenv("LD_PRELOAD"));
}

static bool open_channels(session *run) {
    uint64_t *settings = run->settings;
    run->library = child_make_file("strata-checker", checker_files[0].start,
                                   (size_t)(checker_files[0].end - checker_files[0].start));
    run->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (run->library < 0 || run->listener < 0 ||
        getentropy(&settings[SETTING_SOCKET], sizeof *settings) != 0 ||
        getentropy(&settings[SETTING_SECRET], sizeof *settings) != 0) {
        return false;
    }
    settings[SETTING_COMMAND] = (uint64_t)getpid();
    settings[SETTING_LIBRARY] = (uint64_t)run->library;
    settings[SETTING_GUARD_BUDGET] = run->options->guard_budget;
    settings[SETTING_DEPTH] = run->options->depth;
    settings[SETTING_REPORT_SIGNAL] = (uint64_t)run->options->signal;
    struct sockaddr_un address = checker_socket_address(settings[SETTING_SOCKET]);
    /* As a subreaper this process adopts orphans, and so knows when the last has ended. */
    return bind(run->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
           listen(run->listener, SOMAXCONN) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0;
}

/* The command's own last report comes last of all, after what it and its children print. */
static void deliver_news(session *run, checked_process *process) {
    deliver_errors(&run->out, process);
    if (process->report != NULL && !(process->has_ended && process->id == run->first.id)) {
        deliver_report(&run->out, process);
    }
}

/* After exec a process keeps its errors. After fork it has its parent's history of libraries. */
static checked_process *start_process(session *run, pid_t id, const checker_request *request) {
    checked_process *process = hmget(run->processes, id);
    if (process != NULL && process->has_ended) {
        free_checked_process(process);
        process = NULL;
    }
    if (process == NULL) {
        process = new_checked_process(id, run->settings[SETTING_SECRET]);
        hmput(run->processes, id, process);
    }
    process->state = request->state;
    process->obstacle = request->kind == REQUEST_OWN_MALLOC ? "it has a malloc of its own" : NULL;
    hmfree(process->held_before);
    arrfree(process->epochs);
    const checked_process *parent = hmget(run->processes, request->parent);
    for (size_t index = 0; parent != NULL && index < arrlenu(parent->epochs); index++) {
        code_epoch epoch = parent->epochs[index];
        epoch.end = epoch.end < request->stack ? epoch.end : request->stack;
        arrput(process->epochs, epoch);
    }
    return process;
}

static char answer_request(session *run, pid_t id, const checker_request *request) {
    checked_process *process = hmget(run->processes, id);
    if (request->kind == REQUEST_START || request->kind == REQUEST_OWN_MALLOC) {
        start_process(run, id, request);
        return ANSWER_GO_ON;
    }
    if (process == NULL) { /* a library's constructor runs before the checker's */
        process = start_process(run, id, request);
    }
    if (process->has_ended) {
        return ANSWER_STOP;
    }
    process->state = request->state;
    int answer = examine(process, request, run->options, seconds_of(run));
    deliver_news(run, process);
    return (char)answer;
}

/* Returns false if no process is waiting. */
static bool serve_request(session *run) {
    int connection = accept4(run->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0) {
        return false;
    }
    struct timeval patience = {.tv_sec = 10};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct ucred peer;
    checker_request request;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        recv(connection, &request, sizeof request, 0) == sizeof request &&
        request.secret == run->settings[SETTING_SECRET]) {
        char answer = answer_request(run, peer.pid, &request);
        send(connection, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    close(connection);
    return true;
}

static void report_on_all(session *run) {
    for (size_t index = 0; index < hmlenu(run->processes); index++) {
        checked_process *process = run->processes[index].value;
        if (!process->has_ended) {
            examine(process, &(checker_request){.kind = REQUEST_REPORT}, run->options,
                    seconds_of(run));
            deliver_news(run, process);
        }
    }
}

static bool awaits_daemons(const session *run) {
    return run->options->interval > 0 || run->options->signal != 0;
}

static void reap_children(session *run) {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (WIFSTOPPED(status)) { /* a thread that took too long to stop */
            ptrace(PTRACE_DETACH, ended, NULL, (uintptr_t)(status >> 16 ? 0 : WSTOPSIG(status)));
        } else if (ended == run->first.id) {
            run->status = status;
            run->has_first_ended = true;
            run->deadline = awaits_daemons(run) ? never : seconds_of(run) + grace_seconds;
        }
    }
    run->has_children = ended == 0;
}

static void take_signal(session *run) {
    struct signalfd_siginfo cause;
    if (read(run->signals, &cause, sizeof cause) != sizeof cause) {
        return;
    }
    int number = (int)cause.ssi_signo;
    if (number == SIGCHLD) {
        reap_children(run);
    } else if (number == run->options->signal) {
        report_on_all(run);
    } else if (run->has_first_ended) {
        run->deadline = 0;
    } else if (cause.ssi_code != SI_KERNEL) { /* what a terminal sends has reached it already */
        kill(run->first.id, number);
    }
}

static void serve(session *run) {
    while (run->has_children && seconds_of(run) < run->deadline) {
        double wait =
            (run->next_report < run->deadline ? run->next_report : run->deadline) - seconds_of(run);
        struct pollfd events[] = {{run->listener, POLLIN, 0}, {run->signals, POLLIN, 0}};
        poll(events, 2, wait < 0 ? 0 : wait > 1000 ? 1000 * 1000 : (int)(wait * 1000) + 1);
        serve_request(run);
        take_signal(run);
        if (seconds_of(run) >= run->next_report) {
            report_on_all(run);
            run->next_report = seconds_of(run) + run->options->interval;
        }
    }
    for (int count = 0; count < SOMAXCONN && serve_request(run); count++) {
        /* A process that has ended may have left a request. */
    }
}

/* A child that is still running gets its last report now. Nothing is said of one that ended
 * unexamined, unless there is something to tell. */
static void finish_child(session *run, checked_process *process) {
    examine(process, &(checker_request){.kind = REQUEST_REPORT}, run->options, seconds_of(run));
    process->has_ended = true;
    if (process->report == NULL &&
        (process->obstacle != NULL || json_array_size(process->errors) > 0)) {
        report_errors_only(process,
                           process->obstacle != NULL ? process->obstacle : "it was killed");
    }
    deliver_news(run, process);
}

/* With no stack left, no handler can run. */
static const char *killer(int signal) {
    return signal == SIGSEGV ? "it crashed, perhaps by overflowing its stack" : "it was killed";
}

static int finish(session *run) {
    for (size_t index = 0; index < hmlenu(run->processes); index++) {
        checked_process *process = run->processes[index].value;
        if (!process->has_ended && process->id != run->first.id) {
            finish_child(run, process);
        }
    }
    checked_process *first = hmget(run->processes, run->first.id);
    if (first == NULL) {
        first = start_process(run, run->first.id, &(checker_request){0});
        first->obstacle = "it did not load the checker, as a static program cannot";
    }
    bool is_examined = first->has_ended;
    if (!is_examined) {
        if (json_array_size(first->command) == 0) {
            json_array_append_new(first->command, plain_text(run->options->command[0]));
        }
        report_errors_only(
            first, first->obstacle != NULL ? first->obstacle
                   : WIFSIGNALED(run->status)
                       ? killer(WTERMSIG(run->status))
                       : "it became a static program, or ended without telling the checker");
    }
    deliver_report(&run->out, first);
    if (run->out.has_findings) {
        return EXIT_FAULT;
    }
    if (!is_examined && run->status == 0) {
        return command_error("%s was not fully checked", run->options->command[0]);
    }
    return run->status == 0 && run->out.has_failed ? EXIT_REFUSED : child_exit_code(run->status);
}

/* What the command inherits is settled, so this process can now suit itself. */
static void prepare_to_serve(session *run) {
    sigset_t held;
    sigemptyset(&held);
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t index = 0; index < sizeof awaited / sizeof *awaited; index++) {
        sigaddset(&held, awaited[index]);
    }
    run->signals = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
    struct rlimit files; /* each module keeps some open */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    }
    run->out.first = run->first.id;
    run->has_children = true;
    run->deadline = never;
    run->next_report = run->options->interval > 0 ? run->options->interval : never;
}

static int start_and_serve(session *run) {
    if (!open_channels(run)) {
        return command_error("cannot start the checker: %s", strerror(errno));
    }
    char **command = run->options->command;
    run->started = seconds_of(run);
    int status =
        child_start(&run->first, &(child_program){command[0], command, preload_checker, run});
    if (status != 0) {
        status = child_report_failure(command[0], status);
    } else {
        prepare_to_serve(run);
        serve(run);
        close(run->listener);
        status = finish(run);
    }
    child_close(&run->first);
    return status;
}

int run_checked(const check_options *options) {
    session run = {.options = options};
    int status = delivery_open(&run.out, options) ? start_and_serve(&run) : EXIT_REFUSED;
    delivery_close(&run.out);
    for (size_t index = 0; index < hmlenu(run.processes); index++) {
        free_checked_process(run.processes[index].value);
    }
    hmfree(run.processes);
    return status;
}

#include "cli/toolchain.h"

#include "cli/command.h"
#include "cli/embedded.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The run time's headers and archives. */
extern const embedded_file runtime_files[];

/* Reals round at each operation, as Pascal's do, on every machine. Stack protection and control
 * flow marks, which some systems turn on, guard against what the checks already stop. A tight
 * loop that straddles a cache line can take a third longer. */
static const char compile_flags[] =
    "-std=gnu11 -O2 -w -pipe -I. -fno-math-errno -ffp-contract=off -fno-stack-protector "
    "-U_FORTIFY_SOURCE -fno-pie -no-pie -ftree-vectorize -falign-functions=32 "
    "-falign-loops=32 " STRATA_PROGRAM_FLAGS " program.c -o program "
    "libstrata-pascal.a libstrata.a -lm -pthread -Wl,--gc-sections";

/* Without checks, integers wrap. */
static const char unchecked_flags[] = "-fwrapv";

/* This level keeps the macros that give variables their Pascal names. */
static const char debug_flags[] = "-g3 -O0";

const char *toolchain_compiler(void) {
    const char *named = getenv("CC");
    return named != NULL && named[strspn(named, " \t")] != '\0' ? named : "cc";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static bool write_file(int folder, const char *name, const char *bytes, size_t count) {
    char parent[PATH_MAX];
    for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - name), name);
        mkdirat(folder, parent, 0700);
    }
    FILE *file = fdopen(openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), "w");
    if (file == NULL) {
        return false;
    }
    bool is_whole = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && is_whole;
}

static bool write_inputs(int folder, const char *code, size_t length) {
    for (const embedded_file *each = runtime_files; each->name != NULL; each++) {
        if (!write_file(folder, each->name, each->start, (size_t)(each->end - each->start))) {
            return false;
        }
    }
    return write_file(folder, "program.c", code, length);
}

/* The compiler's standard input is not the program's, and its output goes to standard error. */
static int spawn_in(int folder, char **words, const sigset_t *unblocked, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addfchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, unblocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(process, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool await_compiler(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        command_error("the C compiler was stopped: %s", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0) {
        command_error("the C compiler '%s' failed. Unless it lacks its own files or disk space, "
                      "that is strata's fault and not your program's; please report it",
                      toolchain_compiler());
    }
    return status == 0;
}

static bool run_compiler(int folder, const pascal_options *options, const sigset_t *unblocked) {
    char *line = NULL;
    if (asprintf(&line, "%s %s %s %s", toolchain_compiler(), options->checks ? "" : unchecked_flags,
                 compile_flags, options->debug ? debug_flags : "") < 0) {
        return false;
    }
    char **words = NULL;
    for (char *word = strtok(line, " \t"); word != NULL; word = strtok(NULL, " \t")) {
        arrput(words, word);
    }
    arrput(words, NULL);
    pid_t process = 0;
    int failure = spawn_in(folder, words, unblocked, &process);
    if (failure != 0) {
        command_error("cannot run the C compiler '%s': %s; install gcc or clang, or set CC",
                      toolchain_compiler(), strerror(failure));
    }
    arrfree(words);
    free(line);
    return failure == 0 && await_compiler(process);
}

static bool build_in(const char *workshop, const char *code, size_t length,
                     const pascal_options *options, const char *executable,
                     const sigset_t *unblocked) {
    int folder = open(workshop, O_DIRECTORY | O_CLOEXEC);
    bool is_built = false;
    if (!write_inputs(folder, code, length)) {
        command_error("cannot write to the cache at %s: %s", workshop, strerror(errno));
    } else if (run_compiler(folder, options, unblocked)) {
        is_built = renameat(folder, "program", AT_FDCWD, executable) == 0;
        if (!is_built) {
            command_error("cannot write %s: %s", executable, strerror(errno));
        }
    }
    close(folder);
    return is_built;
}

bool toolchain_build(const char *code, size_t length, const pascal_options *options,
                     const char *executable) {
    /* An interrupt stops the compiler at once, and this process once the folder is gone. */
    sigset_t interrupt;
    sigset_t unblocked;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGHUP);
    sigaddset(&interrupt, SIGINT);
    sigaddset(&interrupt, SIGTERM);
    sigaddset(&interrupt, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &interrupt, &unblocked);

    char workshop[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(workshop, sizeof workshop, "%s.XXXXXX", executable);
    bool is_built = mkdtemp(workshop) != NULL;
    if (is_built) {
        is_built = build_in(workshop, code, length, options, executable, &unblocked);
        remove_tree(workshop);
    } else {
        command_error(
            "cannot write to the cache at %s: %s; set XDG_CACHE_HOME to a writable folder",
            executable, strerror(errno));
    }
    sigprocmask(SIG_SETMASK, &unblocked, NULL);
    return is_built;
}

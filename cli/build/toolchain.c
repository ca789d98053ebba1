#include "cli/build/toolchain.h"

#include "cli/build/cache_entry.h"
#include "cli/command.h"
#include "cli/embedded.h"
#include "support/paths.h"
#include "support/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The run time's headers and archives. */
extern const embedded_file runtime_files[];

/* Reals round at each operation, as Pascal's do, on every machine. Stack protection and control
 * flow marks, which some systems turn on, guard against what the checks already stop. A tight
 * loop that straddles a cache line can take a third longer. Loops gain from vectors, but
 * straight-line code loses, when it loads a pair of reals that were just stored one by one. */
static const char compile_flags[] =
    "-std=gnu11 -O2 -pipe -fno-math-errno -ffp-contract=off -fno-stack-protector "
    "-U_FORTIFY_SOURCE -fno-pie -ftree-vectorize -fno-tree-slp-vectorize "
    "-falign-functions=32 "
    "-falign-loops=32 " STRATA_PROGRAM_FLAGS;

/* Without checks, integers wrap. */
static const char unchecked_flags[] = "-fwrapv";

/* The C's warnings are not the user's business. To verify the compiler they are errors, but for
 * those that describe the Pascal program, or a path that its checks rule out. */
static const char quiet_flags[] = "-w";
static const char verifying_flags[] =
    "-Wall -Werror -Wno-unknown-warning-option -Wno-unused -Wno-uninitialized "
    "-Wno-infinite-recursion -Wno-align-mismatch -Wno-array-bounds -Wno-stringop-overflow "
    "-Wno-stringop-overread -Wno-dangling-pointer -Wno-nonnull -Wno-restrict "
    "-Wno-address-of-packed-member -Wno-tautological-compare -Wno-self-assign "
    "-Wno-unused-command-line-argument";

/* This level keeps the macros that give variables their Pascal names. */
static const char debug_flags[] = "-g3 -O0";

const char *toolchain_compiler(void) {
    const char *named = getenv("CC");
    return named != NULL && named[strspn(named, " \t")] != '\0' ? named : "cc";
}

bool toolchain_uses_folder(void) {
    const char *named = toolchain_compiler();
    return strpbrk(named, named[0] == '/' ? " \t$`" : " \t$`/") != NULL;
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

static bool write_inputs(const char *workshop, const c_text *code) {
    int folder = open(workshop, O_DIRECTORY | O_CLOEXEC);
    bool is_written = write_file(folder, "program.c", code->bytes, code->length);
    for (const embedded_file *each = runtime_files; is_written && each->name != NULL; each++) {
        is_written = write_file(folder, each->name, each->start, (size_t)(each->end - each->start));
    }
    int cause = errno;
    close(folder);
    errno = cause;
    return is_written;
}

static void explain_failure(int status) {
    const char *compiler = toolchain_compiler();
    if (status == SHELL_NOT_FOUND || status == SHELL_CANNOT_RUN) {
        command_error("cannot run the C compiler '%s'; install gcc or clang, or set CC", compiler);
    } else if (status > SHELL_SIGNALLED) {
        command_error("the C compiler was stopped: %s", strsignal(status - SHELL_SIGNALLED));
    } else if (status != SHELL_INTERRUPTED) {
        command_error(
            "the C compiler '%s' failed. Unless CC is wrong, or it lacks its own files or "
            "disk space, that is strata's fault and not your program's; please report it",
            compiler);
    }
}

typedef char workshop_path[PATH_MAX + sizeof ".XXXXXX/libstrata-pascal.a"];

static char *within(const char *workshop, const char *name, workshop_path path) {
    stpcpy(stpcpy(stpcpy(path, workshop), "/"), name);
    return path;
}

/* It runs in the workshop, where stray files do no harm, unless CC needs the caller's folder. */
static shell_command command_in(const char *workshop, const char *tool, char *const *arguments) {
    return (shell_command){tool, arguments, toolchain_uses_folder() ? NULL : workshop, workshop};
}

typedef struct partition {
    char choice[sizeof "-DPAS_PARTITIONS=0x12345678"];
    workshop_path object;
    char *arguments[8];
} partition;

static int compile_partitions(char *workshop, const char *tool, partition *partitions, int count,
                              const sigset_t *mask) {
    workshop_path source;
    within(workshop, "program.c", source);
    shell_command *commands = NULL;
    for (int i = 0; i < count; i++) {
        partition *each = &partitions[i];
        snprintf(each->choice, sizeof each->choice, "-DPAS_PARTITIONS=%#x", 1U << i);
        snprintf(each->object, sizeof each->object, "%s/%d.o", workshop, i);
        char *arguments[] = {"-I", workshop, each->choice, "-c", source, "-o", each->object, NULL};
        memcpy(each->arguments, arguments, sizeof arguments);
        arrput(commands, command_in(workshop, tool, each->arguments));
    }
    int status = run_all_in_shell(commands, count, mask);
    arrfree(commands);
    return status;
}

/* From the partitions' objects, or from the C if there are none. */
static int make_executable(char *workshop, const char *tool, partition *partitions, int count,
                           char *executable, const sigset_t *mask) {
    workshop_path inputs[4];
    char **arguments = NULL;
    for (int i = 0; i < count; i++) {
        arrput(arguments, partitions[i].object);
    }
    if (count == 0) {
        arrput(arguments, within(workshop, "program.c", inputs[0]));
    }
    char *const rest[] = {"-I",
                          workshop,
                          "-o",
                          executable,
                          within(workshop, "libstrata-pascal.a", inputs[1]),
                          within(workshop, "libstrata.a", inputs[2]),
                          within(workshop, "libjansson.a", inputs[3]),
                          "-lm",
                          "-pthread",
                          "-no-pie",
                          "-Wl,--gc-sections",
                          NULL};
    memcpy(arraddnptr(arguments, sizeof rest / sizeof *rest), rest, sizeof rest);
    shell_command command = command_in(workshop, tool, arguments);
    int status = run_in_shell(&command, mask);
    arrfree(arguments);
    return status;
}

static bool run_compiler(char *workshop, const c_text *code, const pascal_options *options,
                         char *executable, const sigset_t *mask) {
    char *tool = NULL;
    if (asprintf(&tool, "%s %s %s %s %s", toolchain_compiler(),
                 options->verifies ? verifying_flags : quiet_flags,
                 options->checks ? "" : unchecked_flags, compile_flags,
                 options->debug ? debug_flags : "") < 0) {
        command_error("out of memory");
        return false;
    }
    int count = code->partition_count > 1 ? code->partition_count : 0;
    partition partitions[PASCAL_MOST_PARTITIONS];
    int status = compile_partitions(workshop, tool, partitions, count, mask);
    if (status == 0) {
        status = make_executable(workshop, tool, partitions, count, executable, mask);
    }
    free(tool);
    if (status != 0) {
        explain_failure(status);
    }
    return status == 0;
}

static bool build_in(char *workshop, const c_text *code, const pascal_options *options,
                     const char *entry, const sigset_t *mask) {
    workshop_path executable;
    within(workshop, "program", executable);
    if (!write_inputs(workshop, code)) {
        command_error("cannot write to the cache at %s: %s", workshop, strerror(errno));
        return false;
    }
    if (!run_compiler(workshop, code, options, executable, mask)) {
        return false;
    }
    if (access(executable, F_OK) != 0) {
        command_error("the C compiler '%s' made no executable; check CC", toolchain_compiler());
        return false;
    }
    if (!entry_install(executable, entry)) {
        command_error("cannot write to the cache at %s: %s", entry, strerror(errno));
        return false;
    }
    return true;
}

bool toolchain_build(const c_text *code, const pascal_options *options, const char *entry) {
    /* An interrupt stops the compiler at once, and this process once the folder is gone. */
    sigset_t mask;
    defer_interrupts(&mask);
    char workshop[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(workshop, sizeof workshop, "%s.XXXXXX", entry);
    bool is_built = mkdtemp(workshop) != NULL;
    if (is_built) {
        is_built = build_in(workshop, code, options, entry, &mask);
        remove_tree(workshop);
    } else {
        command_error(
            "cannot write to the cache at %s: %s; set XDG_CACHE_HOME to a writable folder", entry,
            strerror(errno));
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return is_built;
}

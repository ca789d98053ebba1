#include "support/output_file.h"

#include "support/inputs.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const int stopping_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
static const char *volatile removed_on_signal;

static void remove_and_stop(int number) {
    unlink(removed_on_signal);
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

static bool cannot_write(const char *path, int cause) {
    fprintf(stderr, "strata: error: cannot write %s: %s\n", path, strerror(cause));
    return false;
}

/* With its last slash. */
static int folder_length(const char *path) {
    return (int)(basename(path) - path);
}

static bool may_replace(const output_file *file) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(file->target), file->target);
    return (!file->existed || access(file->target, W_OK) == 0) && access(folder, W_OK) == 0;
}

bool output_claim(output_file *file, const char *path, output_kind kind) {
    *file = (output_file){.path = path, .kind = kind, .watch = -1, .descriptor = -1};
    const char *input = protected_name(path);
    if (input != NULL) {
        fprintf(stderr, "%s: error: the output would replace an input, %s; name another file\n",
                path, input);
        return false;
    }
    if (!resolve_path(path, file->target)) {
        return cannot_write(path, errno);
    }
    struct stat status;
    file->existed = lstat(file->target, &status) == 0;
    if (file->existed ? S_ISDIR(status.st_mode) : errno != ENOENT) {
        return cannot_write(path, file->existed ? EISDIR : errno);
    }
    file->is_stream = file->existed && !S_ISREG(status.st_mode);
    return file->is_stream || may_replace(file) || cannot_write(path, errno);
}

static bool grows_in_place(const output_file *file) {
    return file->kind == OUTPUT_LOG && !file->existed;
}

/* Anyone may read a log while it grows. */
void output_watch(output_file *file) {
    file->is_watched = !file->is_stream;
    if (file->is_watched && (file->existed || grows_in_place(file))) {
        file->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        inotify_add_watch(file->watch, file->target, file->existed ? IN_OPEN : IN_CLOSE_WRITE);
    }
}

static bool was_used(const output_file *file) {
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    if (!file->existed && !grows_in_place(file)) {
        return file->is_watched && access(file->target, F_OK) == 0;
    }
    return file->watch >= 0 && read(file->watch, event, sizeof event) > 0;
}

static void copy_access_list(const char *from, int to) {
    static const char name[] = "system.posix_acl_access";
    static char list[XATTR_SIZE_MAX];
    ssize_t length = getxattr(from, name, list, sizeof list);
    if (length > 0) {
        fsetxattr(to, name, list, (size_t)length, 0);
    } else {
        fremovexattr(to, name); /* the folder's default, which the old file did not have */
    }
}

/* Whoever could read the old file can run an executable that replaces it. */
static mode_t inherit_access(const output_file *file, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    if (fchown(file->descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(file->descriptor, (uid_t)-1, old->st_gid) != 0) {
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3; /* another group gains nothing */
    }
    copy_access_list(file->target, file->descriptor);
    return file->kind == OUTPUT_EXECUTABLE && !(mode & S_IXUSR) ? mode | (mode & 0444) >> 2 : mode;
}

/* A file system that has no permissions refuses this, which does no harm. */
static void set_permissions(const output_file *file) {
    struct stat old;
    mode_t mask = umask(0);
    umask(mask);
    mode_t fresh = (file->kind == OUTPUT_EXECUTABLE ? 0777 : 0666) & ~mask;
    fchmod(file->descriptor, stat(file->target, &old) == 0 ? inherit_access(file, &old) : fresh);
}

bool output_open(output_file *file) {
    if (file->is_stream) {
        file->descriptor = open(file->target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    } else if (grows_in_place(file)) {
        stpcpy(file->unfinished, file->target);
        file->descriptor = open(file->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } else {
        snprintf(file->unfinished, sizeof file->unfinished, "%.*s.XXXXXX",
                 folder_length(file->target) + NAME_MAX - (int)strlen(".XXXXXX"), file->target);
        file->descriptor = mkostemp(file->unfinished, O_CLOEXEC);
    }
    if (file->descriptor < 0) {
        file->unfinished[0] = '\0';
        return output_finish(file, errno);
    }
    if (!file->is_stream) {
        removed_on_signal = file->unfinished;
        replace_handlers(SIG_DFL, remove_and_stop);
    }
    return true;
}

void output_abandon(output_file *file) {
    if (file->unfinished[0] != '\0') {
        unlink(file->unfinished);
    }
    replace_handlers(remove_and_stop, SIG_DFL);
    close(file->watch);
    close(file->descriptor);
}

/* What was written stays, since the work may be costly to repeat. */
static void explain_clash(const output_file *file) {
    if (grows_in_place(file)) {
        fprintf(stderr, "%s: error: the program wrote this file too; name another\n", file->path);
    } else {
        fprintf(stderr,
                "%s: error: the output would replace a file that was in use while the program ran; "
                "it is in %s instead\n",
                file->path, file->unfinished);
    }
}

static int put_in_place(const output_file *file, bool is_in_use) {
    if (fsync(file->descriptor) != 0 && errno != EINVAL) {
        return errno;
    }
    if (grows_in_place(file)) {
        return 0;
    }
    set_permissions(file);
    return is_in_use || rename(file->unfinished, file->target) == 0 ? 0 : errno;
}

bool output_finish(output_file *file, int failure) {
    bool is_in_use = was_used(file);
    if (failure == 0 && !file->is_stream) {
        failure = put_in_place(file, is_in_use);
    }
    if (failure == 0 && is_in_use) {
        explain_clash(file);
    }
    if (failure == 0) {
        file->unfinished[0] = '\0';
    }
    output_abandon(file);
    return failure == 0 ? !is_in_use : cannot_write(file->path, failure);
}

/* The errno value of the first write that failed, or 0. */
static int flush_failure(FILE *out) {
    return fflush(out) == 0 && !ferror(out) ? 0 : errno != 0 ? errno : EIO;
}

bool output_write(output_file *file, content_writer *write, const void *content) {
    if (!output_open(file)) {
        return false;
    }
    FILE *out = fdopen(dup(file->descriptor), "w");
    if (out == NULL) {
        return output_finish(file, errno);
    }
    bool is_made = write(content, out);
    int failure = flush_failure(out);
    if (fclose(out) != 0 && failure == 0) {
        failure = errno;
    }
    if (!is_made) {
        output_abandon(file);
    }
    return is_made && output_finish(file, failure);
}

bool write_output(const char *path, output_kind kind, content_writer *write, const void *content) {
    if (path != NULL) {
        output_file file;
        return output_claim(&file, path, kind) && output_write(&file, write, content);
    }
    if (!write(content, stdout)) {
        return false;
    }
    int failure = flush_failure(stdout);
    return failure == 0 || cannot_write("standard output", failure);
}

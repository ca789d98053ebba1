#include "support/paths.h"

#include <errno.h>
#include <ftw.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

/* As many as the kernel follows. */
enum { MOST_LINKS = 40 };

static bool join(const char *folder, const char *name, char path[PATH_MAX]) {
    const char *slash = strcmp(folder, "/") != 0 ? "/" : "";
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, slash, name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

static bool is_in_proc(const char *folder) {
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

static bool resolve_folder(const char *path, char folder[PATH_MAX]) {
    char spelt[PATH_MAX + 1];
    snprintf(spelt, sizeof spelt, "%.*s.", (int)(basename(path) - path), path);
    return realpath(spelt, folder) != NULL;
}

bool resolve_path(const char *path, char resolved[PATH_MAX]) {
    char next[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++, path = next) {
        char folder[PATH_MAX];
        char target[PATH_MAX] = {0};
        if (!resolve_folder(path, folder) || !join(folder, basename(path), resolved)) {
            return false;
        }
        if (is_in_proc(folder) || readlink(resolved, target, sizeof target - 1) < 0) {
            return true;
        }
        bool is_absolute = target[0] == '/';
        if (!join(is_absolute ? "/" : folder, target + is_absolute, next)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

bool find_command(const char *command, char path[PATH_MAX]) {
    if (strchr(command, '/') != NULL) {
        snprintf(path, PATH_MAX, "%s", command);
        return true;
    }
    for (const char *folders = getenv("PATH"); folders != NULL;) {
        int length = (int)strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length > 0 ? "/" : "", command);
        struct stat status;
        if (access(path, X_OK) == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return true;
        }
        folders = folders[length] == ':' ? folders + length + 1 : NULL;
    }
    return false;
}

void name_after(const char *input, const char *ending, char name[PATH_MAX]) {
    const char *last = basename(input);
    const char *dot = strrchr(last, '.');
    snprintf(name, PATH_MAX, "%.*s%s", dot != NULL && dot > last ? (int)(dot - last) : NAME_MAX,
             last, ending);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

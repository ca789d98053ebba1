#include "cli/output_file.h"

#include "cli/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool write_and_close(FILE *file, const char *bytes, size_t count) {
    if (file == NULL) {
        return false;
    }
    bool is_whole = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && is_whole;
}

bool replace_file(const char *path, const char *bytes, size_t count, mode_t mode) {
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return write_and_close(fopen(path, "w"), bytes, count);
    }
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        return false;
    }
    mode_t mask = umask(0);
    umask(mask);
    guard_draft(draft);
    bool is_replaced = fchmod(descriptor, mode & ~mask) == 0 &&
                       write_and_close(fdopen(descriptor, "w"), bytes, count) &&
                       rename(draft, path) == 0;
    int failure = errno;
    if (!is_replaced) {
        unlink(draft);
    }
    unguard_draft();
    errno = failure;
    return is_replaced;
}

bool is_same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void name_after(const char *input, const char *ending, char name[PATH_MAX]) {
    const char *last = basename(input);
    const char *dot = strrchr(last, '.');
    snprintf(name, PATH_MAX, "%.*s%s", dot != NULL && dot > last ? (int)(dot - last) : NAME_MAX,
             last, ending);
}

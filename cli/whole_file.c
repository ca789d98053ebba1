#include "cli/whole_file.h"

#include "formats/text_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_for(const char *path) {
    return fail_at((text_place){path, 0}, "%s", strerror(errno));
}

static bool is_among(const char *path, const char *const *inputs, size_t input_count) {
    struct stat target;
    struct stat source;
    for (size_t index = 0; index < input_count && stat(path, &target) == 0; index++) {
        if (stat(inputs[index], &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino) {
            return true;
        }
    }
    return false;
}

static bool write_and_close(const char *path, FILE *out, content_writer *write,
                            const void *content) {
    if (out == NULL) {
        return fail_for(path);
    }
    bool is_written = write(content, out);
    bool has_failed = ferror(out) != 0;
    has_failed |= fclose(out) != 0;
    return is_written && (!has_failed || fail_for(path));
}

bool write_whole_file(const char *path, const char *const *inputs, size_t input_count,
                      content_writer *write, const void *content) {
    struct stat target;
    if (is_among(path, inputs, input_count)) {
        return fail_at((text_place){path, 0}, "the output would replace an input");
    }
    if (lstat(path, &target) == 0 && !S_ISREG(target.st_mode)) {
        return write_and_close(path, fopen(path, "we"), write, content);
    }
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%ld.part", path, (long)getpid());
    if (write_and_close(path, fopen(draft, "wxe"), write, content) &&
        (rename(draft, path) == 0 || fail_for(path))) {
        return true;
    }
    unlink(draft);
    return false;
}

bool write_standard_output(content_writer *write, const void *content) {
    return write(content, stdout) &&
           ((fflush(stdout) == 0 && !ferror(stdout)) || fail_for("standard output"));
}

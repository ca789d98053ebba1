/* Linked into a compiled program with --wrap, this makes one of its calls on files fail.
 *
 * FAIL_CALL names the function, and FAIL_AT counts its calls from 1. With FAIL_LATER set, every
 * later call fails too. The first failure is told on standard error, which never fails itself. */
#include <errno.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

/* The library reads the container's limits from these, and does without them if it cannot. */
static bool is_kernels_own(int descriptor) {
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 &&
           (system.f_type == PROC_SUPER_MAGIC || system.f_type == CGROUP_SUPER_MAGIC ||
            system.f_type == CGROUP2_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

static bool fails(const char *call) {
    static long calls;
    const char *chosen = getenv("FAIL_CALL");
    const char *first = getenv("FAIL_AT");
    if (chosen == NULL || first == NULL || strcmp(chosen, call) != 0) {
        return false;
    }
    long past = ++calls - strtol(first, NULL, 10);
    if (past == 0) {
        fputs("(made to fail)\n", stderr);
    }
    errno = EIO;
    return past == 0 || (past > 0 && getenv("FAIL_LATER") != NULL);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
ssize_t __real_write(int descriptor, const void *bytes, size_t count);
ssize_t __real_read(int descriptor, void *bytes, size_t count);
off_t __real_lseek(int descriptor, off_t offset, int whence);
int __real_ftruncate(int descriptor, off_t length);
int __real_close(int descriptor);

/* A large write is taken in parts, so that failures also fall in the middle of one. */
ssize_t __wrap_write(int descriptor, const void *bytes, size_t count) {
    if (descriptor != STDERR_FILENO && fails("write")) {
        return -1;
    }
    return __real_write(descriptor, bytes, count > 3000 ? count / 2 + 1500 : count);
}

ssize_t __wrap_read(int descriptor, void *bytes, size_t count) {
    return !is_kernels_own(descriptor) && fails("read") ? -1
                                                        : __real_read(descriptor, bytes, count);
}

off_t __wrap_lseek(int descriptor, off_t offset, int whence) {
    return fails("lseek") ? -1 : __real_lseek(descriptor, offset, whence);
}

int __wrap_ftruncate(int descriptor, off_t length) {
    return fails("ftruncate") ? -1 : __real_ftruncate(descriptor, length);
}

int __wrap_close(int descriptor) {
    bool may_fail = !is_kernels_own(descriptor);
    int result = __real_close(descriptor);
    return may_fail && fails("close") ? -1 : result;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

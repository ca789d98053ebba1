#include "tests/lib/failure/failing_calls.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

static _Atomic unsigned working, failing;
static _Atomic bool has_failed;

void fail_calls(unsigned first, unsigned count) {
    working = first;
    failing = count;
}

void let_calls_work(void) {
    failing = 0;
}

bool has_failed_call(void) {
    return has_failed;
}

static bool fails(void) {
    if (failing == 0) {
        return false;
    }
    if (working > 0) {
        working--;
        return false;
    }
    failing--;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

/* CMakeLists.txt has the linker wrap each name that is listed here. */
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#define FAILING(name, result, failure, parameters, arguments)                                      \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters {                                                              \
        return fails() ? failure : __real_##name arguments;                                        \
    }

// clang-format off
FAILING(malloc, void *, NULL, (size_t size), (size))
FAILING(calloc, void *, NULL, (size_t count, size_t size), (count, size))
FAILING(realloc, void *, NULL, (void *block, size_t size), (block, size))
FAILING(mmap, void *, MAP_FAILED, (void *at, size_t size, int use, int flags, int file, off_t from),
        (at, size, use, flags, file, from))
FAILING(mremap, void *, MAP_FAILED, (void *at, size_t size, size_t new_size, int flags, void *to),
        (at, size, new_size, flags, to))
FAILING(munmap, int, -1, (void *at, size_t size), (at, size))
FAILING(mprotect, int, -1, (void *at, size_t size, int use), (at, size, use))
FAILING(madvise, int, -1, (void *at, size_t size, int advice), (at, size, advice))
FAILING(mincore, int, -1, (void *at, size_t size, unsigned char *pages), (at, size, pages))
FAILING(getrlimit, int, -1, (int resource, struct rlimit *limit), (resource, limit))
FAILING(sysinfo, int, -1, (struct sysinfo *facts), (facts))
FAILING(open, int, -1, (const char *path, int flags, mode_t mode), (path, flags, mode))
FAILING(fstat, int, -1, (int file, struct stat *status), (file, status))
FAILING(ftruncate, int, -1, (int file, off_t size), (file, size))
FAILING(posix_fallocate, int, ENOSPC, (int file, off_t from, off_t size), (file, from, size))
FAILING(pthread_key_create, int, EAGAIN, (pthread_key_t *key, void (*end)(void *)), (key, end))
FAILING(pthread_setspecific, int, ENOMEM, (pthread_key_t key, const void *value), (key, value))
FAILING(pthread_getattr_np, int, ENOMEM, (pthread_t thread, pthread_attr_t *facts), (thread, facts))
FAILING(pthread_create, int, EAGAIN,
        (pthread_t *thread, const pthread_attr_t *facts, void *(*run)(void *), void *argument),
        (thread, facts, run, argument))
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

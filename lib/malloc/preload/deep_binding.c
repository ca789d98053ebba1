/* Plug-ins that are opened with RTLD_DEEPBIND, as PHP's are.
 *
 * Such a plug-in looks a name up in its own libraries first, so it would find glibc's malloc and
 * free, and give that free our blocks. Before the first one is opened, glibc's symbols for those
 * calls are therefore pointed at ours. All its other names bind as it asked. */
#include "lib/os/symbols.h"
#include "lib/os/thread.h"

#include <dlfcn.h>
#include <strata/api.h>

#ifdef __GLIBC__

#include <gnu/libc-version.h>

static void redirect_glibc(void) {
    static const char *const names[] = {
        "malloc",
        "free",
        "calloc",
        "realloc",
        "reallocarray",
        "free_sized",
        "posix_memalign",
        "aligned_alloc",
        "memalign",
        "valloc",
        "pvalloc",
        "free_aligned_sized",
        "malloc_usable_size",
        "malloc_trim",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const void *target = dlsym(RTLD_DEFAULT, names[i]);
        if (target != NULL) {
            strata_os_redirect_symbol(gnu_get_libc_version(), names[i], target);
        }
    }
}

/* It must end in a tail call, since glibc searches the run path of whoever it will return to.
 * NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
STRATA_API void *dlopen(const char *path, int mode) {
    static strata_os_once once = STRATA_OS_NOT_YET;
    if (mode & RTLD_DEEPBIND) {
        strata_os_run_once(&once, redirect_glibc);
    }
    return ((void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen"))(path, mode);
}

#endif

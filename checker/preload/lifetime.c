#include "checker/preload/lifetime.h"

#include "checker/client.h"
#include "checker/heap/arenas.h"
#include "checker/heap/thread_cache.h"
#include "checker/lock.h"
#include "checker/preload/signals.h"
#include "checker/stacks/unloading.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <strata/api.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

extern const char __ehdr_start[], _end[]; /* the linker's names for this library's two ends */
int __cxa_atexit(void (*run)(void *), void *argument, void *library);

static _Atomic pid_t owner;

/* Where Yama restricts debuggers, a process must name the one that may examine it. */
static void announce_start(void) {
    pid_t parent = atomic_exchange(&owner, getpid());
    prctl(PR_SET_PTRACER, checker.settings[SETTING_COMMAND], 0, 0, 0);
    ask_command((checker_request){.kind = REQUEST_START, .parent = parent, .stack = depot.end});
}

bool is_own_process(void) {
    return owner == getpid();
}

void announce_end(checker_request request) {
    pid_t self = getpid();
    if (atomic_compare_exchange_strong(&owner, &self, 0)) {
        ask_command(request);
    }
}

static void at_exit(void *unused) {
    (void)unused;
    announce_end((checker_request){.kind = REQUEST_EXIT});
}

static void at_quick_end(void) {
    at_exit(NULL);
}

static void in_forked_child(void) {
    checker.first_own_stack = depot.end;
    depot_begin_generation();
    checker_unlock_all();
    if (owner != 0) {
        announce_start();
    }
}

/* A program's own malloc comes before a preloaded one. It may still be a wrapper around ours. */
static bool is_malloc_ours(void) {
    void *(*volatile allocate)(size_t) = malloc;
    void *block = allocate(1);
    bool is_ours = in_arenas(&heap, (uintptr_t)block);
    free(block);
    return is_ours;
}

/* This runs before the C library registers the call of all destructors, so at_exit follows them. */
__attribute__((constructor)) static void start(void) {
    read_settings();
    if (own_cache == NULL) {
        return_cache(borrow_cache());
    }
    checker.image = (byte_range){(uintptr_t)__ehdr_start, (uintptr_t)_end};
    pthread_atfork(checker_lock_all, checker_unlock_all, in_forked_child);
    if (!is_malloc_ours()) {
        ask_command((checker_request){.kind = REQUEST_OWN_MALLOC});
        return;
    }
    announce_start();
    watch_signals();
    __cxa_atexit(at_exit, NULL, NULL);
    at_quick_exit(at_quick_end);
}

STRATA_API void _exit(int status) {
    at_exit(NULL);
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

STRATA_API void _Exit(int status) {
    _exit(status);
}

/* The command notes which files the stacks so far point into. */
STRATA_API int dlclose(void *handle) {
    ask_command((checker_request){.kind = REQUEST_UNLOAD});
    return close_library(handle);
}

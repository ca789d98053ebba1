#include "lib/libgc/threads/pthreads.h"

#include "lib/gc/base/table.h"
#include "lib/libgc/marking/mark.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/threads/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* A thread from GC_pthread_create, until it has ended and been joined or detached. */
typedef struct launch {
    void *(*run)(void *argument);
    void *value;     /* the argument, and then the result */
    uint64_t serial; /* The system gives a joined thread's identity to another at once. */
    bool is_detached;
    bool has_ended;
} launch;

static gc_table launches; /* by pthread_t */
static uint64_t launch_count;

static launch *launch_of(pthread_t thread) {
    const gc_entry *entry = strata_gc_table_find(&launches, (void *)thread);
    return entry != NULL ? (launch *)entry->value : NULL;
}

static void forget(pthread_t thread) {
    gc_entry *entry = strata_gc_table_find(&launches, (void *)thread);
    if (entry != NULL) {
        free((launch *)entry->value);
        strata_gc_table_remove(&launches, entry);
    }
}

void boehm_mark_launches(void) {
    for (size_t i = 0; i < launches.capacity; i++) {
        if (launches.entries[i].key != NULL) {
            const launch *each = (const launch *)launches.entries[i].value;
            boehm_mark_stack_range(&each->value, &each->value + 1);
        }
    }
}

void boehm_forget_other_launches(void) {
    launch *own = launch_of(pthread_self());
    for (size_t i = 0; i < launches.capacity; i++) {
        if (launches.entries[i].key != NULL && launches.entries[i].value != (uintptr_t)own) {
            free((launch *)launches.entries[i].value);
        }
    }
    strata_gc_table_free(&launches);
    if (own != NULL) {
        strata_gc_table_enter(&launches, (void *)pthread_self())->value = (uintptr_t)own;
    }
}

static void end_thread(void *context) {
    launch *own = context;
    GC_unregister_my_thread();
    boehm_lock();
    own->has_ended = true;
    if (own->is_detached) {
        forget(pthread_self());
    }
    boehm_unlock();
}

static void *run_thread(void *context) {
    launch *own = context;
    GC_register_my_thread(&(struct GC_stack_base){__builtin_frame_address(0)});
    void *volatile result = NULL;
    pthread_cleanup_push(end_thread, own);
    result = own->run(own->value);
    own->value = result;
    pthread_cleanup_pop(1);
    return result;
}

STRATA_API int GC_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                 void *(*run)(void *), void *argument) {
    GC_start_mark_threads();
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes != NULL) {
        pthread_attr_getdetachstate(attributes, &state);
    }
    launch *fresh = malloc(sizeof *fresh);
    if (fresh == NULL) {
        return EAGAIN;
    }
    /* The new thread waits for the lock before it runs the client's code. */
    boehm_lock();
    *fresh = (launch){run, argument, ++launch_count, state == PTHREAD_CREATE_DETACHED, false};
    int error = pthread_create(thread, attributes, run_thread, fresh);
    if (error == 0) {
        forget(*thread); /* one that the client joined or detached behind our back */
        strata_gc_table_enter(&launches, (void *)*thread)->value = (uintptr_t)fresh;
    } else {
        free(fresh);
    }
    boehm_unlock();
    return error;
}

static uint64_t serial_of(pthread_t thread) {
    const launch *known = launch_of(thread);
    return known != NULL ? known->serial : 0;
}

STRATA_API int GC_pthread_join(pthread_t thread, void **result) {
    boehm_lock();
    uint64_t serial = serial_of(thread);
    boehm_unlock();
    int error = pthread_join(thread, result);
    boehm_lock();
    if (error == 0 && serial_of(thread) == serial) {
        forget(thread);
    }
    boehm_unlock();
    return error;
}

STRATA_API int GC_pthread_detach(pthread_t thread) {
    boehm_lock();
    int error = pthread_detach(thread);
    launch *known = error == 0 ? launch_of(thread) : NULL;
    if (known != NULL && known->has_ended) {
        forget(thread);
    } else if (known != NULL) {
        known->is_detached = true;
    }
    boehm_unlock();
    return error;
}

STRATA_API _Noreturn void GC_pthread_exit(void *result) {
    boehm_lock();
    launch *own = launch_of(pthread_self());
    if (own != NULL) {
        own->value = result;
    }
    boehm_unlock();
    pthread_exit(result);
}

STRATA_API int GC_pthread_cancel(pthread_t thread) {
    return pthread_cancel(thread);
}

STRATA_API int GC_pthread_sigmask(int how, const sigset_t *signals, sigset_t *before) {
    if (signals == NULL || how == SIG_UNBLOCK) {
        return pthread_sigmask(how, signals, before);
    }
    sigset_t allowed = *signals;
    sigdelset(&allowed, boehm_settings.suspend_signal);
    return pthread_sigmask(how, &allowed, before);
}

/* A collection finds the libraries anew, and holds the loader off while it reads them. */
STRATA_API void *GC_dlopen(const char *path, int mode) {
    return dlopen(path, mode);
}

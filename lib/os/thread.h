/* Locks, thread-local storage, and calls at the end of a thread and around fork. */
#ifndef LIB_OS_THREAD_H
#define LIB_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* glibc keeps room for a few such variables even in a library opened late, and reaching them
 * never calls malloc. */
#ifdef __GLIBC__
#define STRATA_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define STRATA_THREAD_LOCAL _Thread_local
#endif

typedef struct {
    pthread_mutex_t mutex;
} strata_os_lock;

/* An adaptive lock spins for a moment before it sleeps, which suits short critical sections. */
/* clang-format off */
#ifdef PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP
#define STRATA_OS_UNLOCKED {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}
#else
#define STRATA_OS_UNLOCKED {PTHREAD_MUTEX_INITIALIZER}
#endif
/* clang-format on */

static inline void strata_os_acquire(strata_os_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

static inline bool strata_os_try_acquire(strata_os_lock *lock) {
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

static inline void strata_os_release(strata_os_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

typedef struct {
    pthread_once_t control;
} strata_os_once;

#define STRATA_OS_NOT_YET                                                                          \
    { PTHREAD_ONCE_INIT }

static inline void strata_os_run_once(strata_os_once *once, void (*run)(void)) {
    pthread_once(&once->control, run);
}

/* A function that runs as a thread ends, for each thread that has armed it. */
typedef struct {
    pthread_key_t key;
    bool ready;
} strata_os_exit_hook;

/* When the system has no room for another hook, arming this one fails. */
void strata_os_exit_hook_create(strata_os_exit_hook *hook, void (*run)(void *value));

/* Has the hook run with `value`, which is not NULL, when the calling thread ends. May call
 * malloc. */
bool strata_os_exit_hook_arm(const strata_os_exit_hook *hook, void *value);

/* Has `before` run ahead of each fork, and `after` in both processes. May call malloc. */
bool strata_os_around_fork(void (*before)(void), void (*after)(void));

#endif

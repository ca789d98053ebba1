/* Waiting, under a lock, for another thread's news. */
#ifndef LIB_OS_CONDITION_H
#define LIB_OS_CONDITION_H

#include "lib/os/thread.h"

typedef struct {
    pthread_cond_t variable;
} strata_os_condition;

#define STRATA_OS_NO_WAITERS                                                                       \
    { PTHREAD_COND_INITIALIZER }

/* Lets go of the lock while it waits. It may return without cause. */
static inline void strata_os_wait(strata_os_condition *condition, strata_os_lock *lock) {
    pthread_cond_wait(&condition->variable, &lock->mutex);
}

static inline void strata_os_wake_all(strata_os_condition *condition) {
    pthread_cond_broadcast(&condition->variable);
}

#endif

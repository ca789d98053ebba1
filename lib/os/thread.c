#include "lib/os/thread.h"

#include <errno.h>

void strata_os_exit_hook_create(strata_os_exit_hook *hook, void (*run)(void *value)) {
    hook->ready = pthread_key_create(&hook->key, run) == 0;
}

bool strata_os_exit_hook_arm(const strata_os_exit_hook *hook, void *value) {
    int saved = errno;
    bool armed = hook->ready && pthread_setspecific(hook->key, value) == 0;
    errno = saved;
    return armed;
}

bool strata_os_around_fork(void (*before)(void), void (*after)(void)) {
    int saved = errno;
    bool registered = pthread_atfork(before, after, after) == 0;
    errno = saved;
    return registered;
}

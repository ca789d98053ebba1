#include "checker/lock.h"

#include "lib/internal/system.h"

static strata_os_lock locks[LOCK_COUNT] = {STRATA_OS_UNLOCKED, STRATA_OS_UNLOCKED};
static STRATA_THREAD_LOCAL bool holds_all;

void checker_lock(lock_name name) {
    if (!holds_all) {
        strata_os_acquire(&locks[name]);
    }
}

void checker_unlock(lock_name name) {
    if (!holds_all) {
        strata_os_release(&locks[name]);
    }
}

void checker_lock_all(void) {
    checker_lock(LOCK_DEPOT);
    checker_lock(LOCK_HEAP);
    holds_all = true;
}

void checker_unlock_all(void) {
    holds_all = false;
    checker_unlock(LOCK_HEAP);
    checker_unlock(LOCK_DEPOT);
}

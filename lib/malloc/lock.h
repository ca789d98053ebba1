/* The allocator's locks. Their order is: the registry, one heap, the arena. A lock out of that
 * order is only tried. */
#ifndef LIB_MALLOC_LOCK_H
#define LIB_MALLOC_LOCK_H

#include "lib/os/thread.h"

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

/* True while this thread forks, and so has the allocator to itself. Other libraries' fork handlers
 * may allocate in that time. */
extern STRATA_THREAD_LOCAL bool strata_malloc_forking;

/* No thread starts or ends by the call of one that holds a lock, so this cannot change under it. */
static inline bool has_other_threads(void) {
#if __has_include(<sys/single_threaded.h>)
    return !__libc_single_threaded;
#else
    return true;
#endif
}

static inline void lock(strata_os_lock *which) {
    if (has_other_threads() && !strata_malloc_forking) {
        strata_os_acquire(which);
    }
}

static inline bool try_lock(strata_os_lock *which) {
    return !strata_malloc_forking && (!has_other_threads() || strata_os_try_acquire(which));
}

static inline void unlock(strata_os_lock *which) {
    if (has_other_threads() && !strata_malloc_forking) {
        strata_os_release(which);
    }
}

#endif

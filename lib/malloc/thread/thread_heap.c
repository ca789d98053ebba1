/* A thread gets its heap at its first allocation, and gives it up from a hook that runs as it
 * ends. */
#include "lib/malloc/thread/thread_heap.h"

#include "lib/malloc/thread/large_cache.h"
#include "lib/malloc/thread/registry.h"
#include "lib/malloc/thread/small.h"

/* The C library frees a few blocks after a thread's exit hooks have run. A heap opened for those
 * would never be closed. */
enum { RELEASES_WITHOUT_HEAP = 64 };

static strata_pages stand_in;

STRATA_THREAD_LOCAL strata_pages *strata_thread_heap = &stand_in;
static STRATA_THREAD_LOCAL bool ending;
static STRATA_THREAD_LOCAL uint8_t releases;

static strata_os_exit_hook exit_hook;
static strata_os_once exit_hook_once = STRATA_OS_NOT_YET;

static void close_heap(strata_pages *heap) {
    strata_small_flush(heap);
    strata_large_cache_flush(heap);
    strata_registry_close(heap);
}

static void end_thread(void *heap) {
    strata_thread_heap = &stand_in;
    ending = true;
    close_heap(heap);
}

static void create_exit_hook(void) {
    strata_os_exit_hook_create(&exit_hook, end_thread);
}

strata_pages *strata_thread_heap_if_any(void) {
    return strata_thread_heap == &stand_in ? NULL : strata_thread_heap;
}

strata_pages *strata_thread_heap_enter(void) {
    if (strata_thread_heap != &stand_in) {
        return strata_thread_heap;
    }
    strata_pages *heap = strata_registry_open(false);
    /* Opening the first heap may itself have allocated, and so have given the thread one. */
    if (heap != NULL && !ending && strata_thread_heap == &stand_in) {
        strata_thread_heap = heap; /* Comes first, because arming may allocate. */
        strata_os_run_once(&exit_hook_once, create_exit_hook);
        strata_os_exit_hook_arm(&exit_hook, heap);
    }
    return heap;
}

void strata_thread_heap_leave(strata_pages *heap) {
    if (heap != strata_thread_heap) {
        close_heap(heap);
    }
}

strata_pages *strata_thread_heap_for_release(void) {
    if (strata_thread_heap == &stand_in && !ending && ++releases > RELEASES_WITHOUT_HEAP) {
        return strata_thread_heap_enter();
    }
    return strata_thread_heap_if_any();
}

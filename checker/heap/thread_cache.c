/* The cache of a thread that ends passes, as it is, to the next that starts. */
#include "checker/heap/thread_cache.h"

#include "checker/client.h"
#include "checker/lock.h"
#include "lib/internal/system.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>

STRATA_THREAD_LOCAL thread_cache *own_cache;

static STRATA_THREAD_LOCAL bool is_ending;
static thread_cache *idle_caches;
static pthread_key_t end_of_thread;

/* The C library keeps an ended thread's stack for the next thread, and clears all but its newest
 * 16 KiB. The pointers left there would hide the blocks that the thread lost. */
static __attribute__((noinline)) void wipe_dead_frames(void) {
    enum { KEPT_BYTES = 24 << 10, SPARE_BYTES = 8 << 10 };
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return;
    }
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    size_t unused = (uintptr_t)&size - (uintptr_t)lowest;
    if (unused < size && unused > SPARE_BYTES) {
        size_t wiped = unused - SPARE_BYTES < KEPT_BYTES ? unused - SPARE_BYTES : KEPT_BYTES;
        explicit_bzero(alloca(wiped), wiped);
        explicit_bzero(&attributes, sizeof attributes);
    }
}

static void end_thread(void *cache) {
    wipe_dead_frames();
    is_ending = true;
    own_cache = NULL;
    return_cache(cache);
}

static _Noreturn void give_up(void) {
    strata_os_write_error(
        "strata: error: there is too little address space to check this program\n");
    abort();
}

static void start_heap(void) {
    read_settings();
    checker.heap = &heap;
    checker.depot = &depot;
    if (!depot_start((unsigned)checker.settings[SETTING_DEPTH]) || !arenas_start() ||
        pthread_key_create(&end_of_thread, end_thread) != 0) {
        give_up();
    }
}

thread_cache *borrow_cache(void) {
    checker_lock(LOCK_HEAP);
    if (heap.start == 0) {
        start_heap();
    }
    thread_cache *cache = idle_caches;
    if (cache != NULL) {
        idle_caches = cache->next_idle;
    } else if ((cache = take_bookkeeping(sizeof *cache)) != NULL) {
        cache->counter.next = heap.counters;
        heap.counters = &cache->counter;
    } else {
        give_up();
    }
    checker_unlock(LOCK_HEAP);
    return cache;
}

void return_cache(thread_cache *cache) {
    if (!is_ending) {
        own_cache = cache;
        pthread_setspecific(end_of_thread, cache);
        return;
    }
    checker_lock(LOCK_HEAP);
    cache->next_idle = idle_caches;
    idle_caches = cache;
    checker_unlock(LOCK_HEAP);
}

/* A collection as libgc's clients know it: conservative mark and sweep (Boehm and Weiser, 1988).
 *
 *     stop the other threads (threads/world.c)
 *     mark from their stacks and registers, and from static data (marking/)
 *     clear the short links to what is not marked, and restart the threads
 *     queue the finalizers that are due, and mark what they can reach (finalization/)
 *     sweep, and plan the next collection (sizing.c)
 *
 * The calls that ask for a collection are here too. */
#include "lib/libgc/collect.h"

#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/debug.h"
#include "lib/libgc/finalization/disclaim.h"
#include "lib/libgc/finalization/finalize.h"
#include "lib/libgc/finalization/links.h"
#include "lib/libgc/finalization/toggles.h"
#include "lib/libgc/marking/mark.h"
#include "lib/libgc/marking/parallel.h"
#include "lib/libgc/marking/roots.h"
#include "lib/libgc/report.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/statistics.h"
#include "lib/libgc/threads/pthreads.h"
#include "lib/libgc/threads/threads.h"
#include "lib/libgc/threads/world.h"
#include "lib/os/process.h"
#include "lib/os/segments.h"

#include <errno.h>
#include <string.h>

enum { WORK_BETWEEN_QUESTIONS = 1024, CLEARED_STACK_BYTES = 4096 };

typedef struct collection {
    GC_stop_func should_stop;
    boehm_shrinking shrinking;
    size_t root_bytes;
    bool is_complete;
} collection;

static bool is_collecting;
static bool is_marking; /* or sweeping */

void boehm_refuse_while_marking(void) {
    if (is_marking) {
        boehm_abort("strata libgc: a hook allocated in the middle of a collection");
    }
}

static void mark_uncollectable(char *cell) {
    boehm_mark_word(&boehm_main_marker, (GC_word)cell);
}

static void stop_and_mark_roots(void *context) {
    collection *current = context;
    announce(GC_EVENT_PRE_STOP_WORLD);
    boehm_stop_world();
    announce(GC_EVENT_POST_STOP_WORLD);
    announce(GC_EVENT_MARK_START);
    /* Free cells come first, so that no stray pointer gets one scanned. */
    for (const boehm_thread *thread = boehm_threads; thread != NULL; thread = thread->next) {
        boehm_mark_caches(&thread->caches);
    }
    boehm_mark_caches(&boehm_common_caches);
    boehm_mark_free_lists();
    if (GC_push_other_roots != NULL) {
        GC_push_other_roots();
    }
    boehm_mark_stacks();
    current->root_bytes = 2 * boehm_stack_bytes() + boehm_mark_static_roots();
}

static bool drain_unless_stopped(GC_stop_func should_stop) {
    if (should_stop == boehm_never_stop) {
        boehm_drain_with_helpers();
        return true;
    }
    while (!should_stop()) {
        if (boehm_drain(&boehm_main_marker, WORK_BETWEEN_QUESTIONS)) {
            return true;
        }
    }
    return false;
}

static bool mark_reachable(collection *current) {
    boehm_summon_helpers();
    boehm_prepare_roots();
    boehm_update_toggles();
    boehm_release_shared();
    boehm_clear_marks();
    boehm_ready_marker(&boehm_main_marker, ROLE_ALONE);
    strata_os_with_libraries_held(stop_and_mark_roots, current);
    boehm_each_unmarked(1U << KIND_UNCOLLECTABLE | 1U << KIND_ATOMIC_UNCOLLECTABLE,
                        mark_uncollectable);
    boehm_mark_launches();
    boehm_mark_finalizer_roots();
    boehm_mark_strong_toggles();
    boehm_mark_from_disclaimed();
    bool is_complete = drain_unless_stopped(current->should_stop);
    if (is_complete) {
        announce(GC_EVENT_MARK_END);
        boehm_clear_short_links();
    }
    announce(GC_EVENT_PRE_START_WORLD);
    boehm_start_world();
    announce(GC_EVENT_POST_START_WORLD);
    return is_complete;
}

/* The other threads run meanwhile. They can reach only marked cells, and allocate only those. */
static boehm_census reclaim_unreachable(void) {
    announce(GC_EVENT_RECLAIM_START);
    boehm_queue_finalizers();
    boehm_finish_links();
    boehm_drop_dead_toggles();
    boehm_disclaim();
    boehm_check_heap();
    return boehm_sweep();
}

static void *run_collection(const char *top, void *context) {
    collection *current = context;
    uint64_t start = strata_os_nanoseconds();
    boehm_self->top = top;
    boehm_settle_accounts(&boehm_self->caches);
    announce(GC_EVENT_START);
    GC_start_callback_proc on_start = boehm_settings.on_start;
    if (on_start != NULL) {
        on_start();
    }
    is_marking = true;
    current->is_complete = mark_reachable(current);
    if (current->is_complete) {
        GC_gc_no++;
        boehm_census survivors = reclaim_unreachable();
        is_marking = false;
        STRATA_AUDIT(strata_gc_blocks_check(&boehm_blocks));
        boehm_resize(survivors, current->root_bytes, current->shrinking);
        boehm_count_collection(survivors, strata_os_nanoseconds() - start);
        announce(GC_EVENT_RECLAIM_END);
        announce(GC_EVENT_END);
    } else {
        boehm_mark_all();
        is_marking = false;
    }
    strata_gc_list_reset(&boehm_main_marker.base.stack);
    return NULL;
}

/* Addresses left below the top of the stack would show through the gaps of later frames. */
STRATA_API __attribute__((noinline)) void *GC_clear_stack(void *result) {
    char unused[CLEARED_STACK_BYTES];
    explicit_bzero(unused, sizeof unused);
    return result;
}

bool boehm_collect(GC_stop_func should_stop, boehm_shrinking shrinking) {
    if (GC_dont_gc || is_collecting || should_stop()) {
        return false;
    }
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    collection current = {.should_stop = should_stop, .shrinking = shrinking};
    GC_clear_stack(NULL);
    is_collecting = true;
    boehm_with_saved_registers(run_collection, &current);
    is_collecting = false;
    GC_clear_stack(NULL);
    if (boehm_settings.dumps_regularly) {
        GC_dump_named(NULL);
    }
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return current.is_complete;
}

static bool collect_on_request(GC_stop_func should_stop, bool unmaps) {
    boehm_thread *self = this_thread();
    boehm_lock();
    /* What is counted as in use afterwards should be the client's alone. */
    if (!is_collecting) {
        boehm_empty_caches(&self->caches);
        boehm_empty_caches(&boehm_common_caches);
    }
    bool has_collected = boehm_collect(should_stop, unmaps ? SHRINK_FULLY : SHRINK_AT_ONCE);
    boehm_unlock();
    if (has_collected) {
        boehm_offer_finalizers();
    }
    return has_collected;
}

STRATA_API int GC_try_to_collect(GC_stop_func should_stop) {
    return collect_on_request(should_stop, boehm_settings.unmaps_on_request);
}

void GC_gcollect(void) {
    collect_on_request(boehm_settings.should_stop, boehm_settings.unmaps_on_request);
}

STRATA_API void GC_gcollect_and_unmap(void) {
    collect_on_request(boehm_never_stop, true);
}

/* No collection is ever left half done, so there is never more to do. */
STRATA_API int GC_collect_a_little(void) {
    this_thread();
    boehm_lock();
    if (boehm_is_collection_due()) {
        boehm_collect(boehm_never_stop, SHRINK_SLOWLY);
    }
    boehm_unlock();
    return 0;
}

STRATA_API void GC_disable(void) {
    boehm_lock();
    GC_dont_gc++;
    boehm_unlock();
}

STRATA_API void GC_enable(void) {
    boehm_lock();
    GC_dont_gc--;
    boehm_unlock();
}

STRATA_API int GC_is_disabled(void) {
    return GC_dont_gc != 0;
}

/* libgc's variables, and the calls that only set or get a value. */
#include "lib/libgc/settings.h"

#include "lib/libgc/report.h"
#include "lib/libgc/start.h"
#include "lib/libgc/threads/world.h"

#include <signal.h>
#include <unistd.h>

static void *return_null(size_t bytes) {
    (void)bytes;
    return NULL;
}

int boehm_never_stop(void) {
    return 0;
}

boehm_options boehm_settings = {
    .least_bytes_between = 1,
    .bytes_per_finalizer = 10000,
    .handles_fork = 1,
    .suspend_signal = SIGPWR,
    .restart_signal = SIGXCPU,
    .log_descriptor = STDERR_FILENO,
    .should_stop = boehm_never_stop,
    .warn = boehm_print_warning,
};

int GC_all_interior_pointers = 1;
int GC_dont_expand;
int GC_dont_gc;
int GC_finalize_on_demand;
GC_finalizer_notifier_proc GC_finalizer_notifier;
int GC_find_leak;
GC_word GC_free_space_divisor = 3;
GC_word GC_gc_no;
GC_word GC_max_retries;
int GC_no_dls;
GC_word GC_non_gc_bytes;
GC_abort_func GC_on_abort = boehm_print_last_words;
GC_on_heap_resize_proc GC_on_heap_resize;
GC_oom_func GC_oom_fn = return_null;
int GC_parallel;
GC_push_other_roots_proc GC_push_other_roots = boehm_mark_stacks;
char *GC_stackbottom;

/* Each defines GC_get_NAME or GC_set_NAME, or both. */
#define GETTER(name, type, place)                                                                  \
    STRATA_API type GC_get_##name(void) {                                                          \
        return (place);                                                                            \
    }
#define SETTER(name, type, place)                                                                  \
    STRATA_API void GC_set_##name(type value) {                                                    \
        (place) = value;                                                                           \
    }
#define SETTING(name, type, place) GETTER(name, type, place) SETTER(name, type, place)
#define START_UP_SETTER(name, type, place)                                                         \
    STRATA_API void GC_set_##name(type value) {                                                    \
        if (!boehm_has_started()) {                                                                \
            (place) = value;                                                                       \
        }                                                                                          \
    }

SETTING(abort_func, GC_abort_func, GC_on_abort)
SETTING(allocd_bytes_per_finalizer, GC_word, boehm_settings.bytes_per_finalizer)
SETTING(await_finalize_proc, GC_await_finalize_proc, boehm_settings.on_finalizable)
SETTING(disable_automatic_collection, int, boehm_settings.collects_only_on_request)
SETTING(dont_expand, int, GC_dont_expand)
SETTING(finalize_on_demand, int, GC_finalize_on_demand)
SETTING(finalizer_notifier, GC_finalizer_notifier_proc, GC_finalizer_notifier)
SETTING(find_leak, int, GC_find_leak)
SETTING(force_unmap_on_gcollect, int, boehm_settings.unmaps_on_request)
SETTING(free_space_divisor, GC_word, GC_free_space_divisor)
SETTING(max_retries, GC_word, GC_max_retries)
SETTING(min_bytes_allocd, size_t, boehm_settings.least_bytes_between)
SETTING(no_dls, int, GC_no_dls)
SETTING(non_gc_bytes, GC_word, GC_non_gc_bytes)
SETTING(on_collection_event, GC_on_collection_event_proc, boehm_settings.on_event)
SETTING(on_heap_resize, GC_on_heap_resize_proc, GC_on_heap_resize)
SETTING(on_thread_event, GC_on_thread_event_proc, boehm_settings.on_thread_event)
SETTING(oom_fn, GC_oom_func, GC_oom_fn)
SETTING(push_other_roots, GC_push_other_roots_proc, GC_push_other_roots)
SETTING(sp_corrector, boehm_sp_corrector, boehm_settings.correct_top)
SETTING(start_callback, GC_start_callback_proc, boehm_settings.on_start)
SETTING(stop_func, GC_stop_func, boehm_settings.should_stop)
SETTING(toggleref_func, GC_toggleref_func, boehm_settings.toggle)
SETTING(warn_proc, GC_warn_proc, boehm_settings.warn)

SETTER(log_fd, int, boehm_settings.log_descriptor)
SETTER(max_heap_size, GC_word, boehm_settings.most_heap_bytes)

GETTER(all_interior_pointers, int, GC_all_interior_pointers)
GETTER(gc_no, GC_word, GC_gc_no)
GETTER(pages_executable, int, boehm_settings.has_executable_pages != 0)
GETTER(parallel, int, GC_parallel)
GETTER(suspend_signal, int, boehm_settings.suspend_signal)
GETTER(thr_restart_signal, int, boehm_settings.restart_signal)
GETTER(version, unsigned, 8 << 16 | 2 << 8 | 12)

START_UP_SETTER(markers_count, unsigned, boehm_settings.marker_count)
START_UP_SETTER(pages_executable, int, boehm_settings.has_executable_pages)
START_UP_SETTER(suspend_signal, int, boehm_settings.suspend_signal)
START_UP_SETTER(thr_restart_signal, int, boehm_settings.restart_signal)

STRATA_API void GC_set_handle_fork(int value) {
    if (!boehm_has_started()) {
        boehm_settings.handles_fork = value < -1 ? 1 : value;
    }
}

STRATA_API void GC_register_has_static_roots_callback(GC_has_static_roots_func filter) {
    boehm_settings.has_static_roots = filter;
}

/* ---- Hints, which are remembered and have no effect ---- */

STRATA_API int GC_dont_precollect;
STRATA_API int GC_full_freq = 19;
STRATA_API int GC_java_finalization = 1;
STRATA_API unsigned long GC_time_limit = GC_TIME_UNLIMITED;
STRATA_API int GC_use_entire_heap;

static unsigned long time_limit_nanoseconds;
static int allows_manual_dirtying;
static int prior_attempts = 1;
static int incremental_rate = 10;

SETTING(dont_precollect, int, GC_dont_precollect)
SETTING(full_freq, int, GC_full_freq)
SETTING(java_finalization, int, GC_java_finalization)
SETTING(manual_vdb_allowed, int, allows_manual_dirtying)
SETTING(max_prior_attempts, int, prior_attempts)
SETTING(rate, int, incremental_rate)
SETTING(time_limit, unsigned long, GC_time_limit)

STRATA_API void GC_set_time_limit_tv(struct GC_timeval_s limit) {
    GC_time_limit = limit.tv_ms;
    time_limit_nanoseconds = limit.tv_nsec;
}

STRATA_API struct GC_timeval_s GC_get_time_limit_tv(void) {
    return (struct GC_timeval_s){GC_time_limit, time_limit_nanoseconds};
}

/* Collection is never incremental, so stores need no notice. */

STRATA_API void GC_enable_incremental(void) {
    GC_init();
}

STRATA_API int GC_is_incremental_mode(void) {
    return 0;
}

STRATA_API int GC_incremental_protection_needs(void) {
    return 0;
}

STRATA_API void GC_start_incremental_collection(void) {
}

STRATA_API void GC_change_stubborn(const void *object) {
    (void)object;
}

STRATA_API void GC_end_stubborn_change(const void *object) {
    (void)object;
}

STRATA_API void GC_ptr_store_and_dirty(void *slot, const void *value) {
    *(const void **)slot = value;
}

STRATA_API void GC_noop1(GC_word value) {
    __asm__ volatile("" : : "r"(value));
}

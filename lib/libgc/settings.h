/* What clients can set, beside the variables of libgc.h. */
#ifndef LIB_LIBGC_SETTINGS_H
#define LIB_LIBGC_SETTINGS_H

#include "lib/libgc/libgc.h"

/* GC_sp_corrector_proc, which the headers have from 8.2.4 on. */
typedef void (*boehm_sp_corrector)(void **top, void *thread);

typedef struct boehm_options {
    size_t initial_heap_bytes;
    size_t most_heap_bytes; /* 0 for no limit */
    size_t least_bytes_between;
    GC_word bytes_per_finalizer;
    unsigned marker_count; /* 0 for one on each processor */
    int collects_only_on_request;
    int unmaps_on_request;
    int has_executable_pages;
    int handles_fork; /* if above 0 */
    int suspend_signal;
    int restart_signal;
    int log_descriptor;
    bool never_shrinks;
    bool prints_statistics;
    bool dumps_regularly;
    bool aborts_on_leak;

    GC_await_finalize_proc on_finalizable;
    GC_has_static_roots_func has_static_roots;
    GC_on_collection_event_proc on_event;
    GC_on_thread_event_proc on_thread_event;
    GC_start_callback_proc on_start;
    GC_stop_func should_stop;
    GC_toggleref_func toggle;
    GC_warn_proc warn;
    boehm_sp_corrector correct_top;
} boehm_options;

extern boehm_options boehm_settings;

/* The first value of `should_stop`. */
int boehm_never_stop(void);

/* Applies the GC_* environment variables. */
void boehm_read_environment(void);

static inline void announce(GC_EventType event) {
    GC_on_collection_event_proc listener = boehm_settings.on_event;
    if (listener != NULL) {
        listener(event);
    }
}

#endif

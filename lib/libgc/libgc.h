/* The binary interface of libgc 8.2: its types, its variables, and those of its functions that one
 * file here calls in another. The tests compile every file after libgc's own headers too, which
 * checks each definition against them; GC_H is defined only then. */
#ifndef LIB_LIBGC_LIBGC_H
#define LIB_LIBGC_LIBGC_H

#include "lib/gc/base/basics.h"

#include <strata/api.h>

typedef unsigned long GC_word;

#ifndef GC_H
enum { GC_SUCCESS, GC_DUPLICATE, GC_NO_MEMORY, GC_UNIMPLEMENTED, GC_NOT_FOUND };

/* The low bits of a descriptor, which tell what the others hold. */
enum { GC_DS_LENGTH, GC_DS_BITMAP, GC_DS_PROC, GC_DS_PER_OBJECT };
enum { GC_DS_TAG_BITS = 2, GC_DS_TAGS = 3, GC_INDIR_PER_OBJ_BIAS = 16 };
enum { GC_LOG_MAX_MARK_PROCS = 6, GC_MAX_MARK_PROCS = 64, GC_RESERVED_MARK_PROCS = 8 };
enum { GC_TIME_UNLIMITED = 999999 };

typedef enum {
    GC_EVENT_START,
    GC_EVENT_MARK_START,
    GC_EVENT_MARK_END,
    GC_EVENT_RECLAIM_START,
    GC_EVENT_RECLAIM_END,
    GC_EVENT_END,
    GC_EVENT_PRE_STOP_WORLD,
    GC_EVENT_POST_STOP_WORLD,
    GC_EVENT_PRE_START_WORLD,
    GC_EVENT_POST_START_WORLD,
    GC_EVENT_THREAD_SUSPENDED,
    GC_EVENT_THREAD_UNSUSPENDED,
} GC_EventType;

typedef enum { GC_TOGGLE_REF_DROP, GC_TOGGLE_REF_STRONG, GC_TOGGLE_REF_WEAK } GC_ToggleRefStatus;

struct GC_stack_base {
    void *mem_base;
};

struct GC_timeval_s {
    unsigned long tv_ms;
    unsigned long tv_nsec;
};

struct GC_prof_stats_s {
    GC_word heapsize_full;
    GC_word free_bytes_full;
    GC_word unmapped_bytes;
    GC_word bytes_allocd_since_gc;
    GC_word allocd_bytes_before_gc;
    GC_word non_gc_bytes;
    GC_word gc_no;
    GC_word markers_m1;
    GC_word bytes_reclaimed_since_gc;
    GC_word reclaimed_bytes_before_gc;
    GC_word expl_freed_bytes_since_gc;
    GC_word obtained_from_os_bytes;
};

struct GC_finalizer_closure {
    void (*proc)(void *object, void *data);
    void *cd;
};
#endif

/* Clients only pass a pointer to this along. Here it points to a boehm_marker. */
struct GC_ms_entry;

typedef struct GC_ms_entry *(*GC_mark_proc)(GC_word *object, struct GC_ms_entry *marker,
                                            struct GC_ms_entry *limit, GC_word environment);
typedef void (*GC_abort_func)(const char *message);
typedef void (*GC_await_finalize_proc)(void *object);
typedef int (*GC_disclaim_proc)(void *object);
typedef void (*GC_finalization_proc)(void *object, void *data);
typedef void (*GC_finalizer_notifier_proc)(void);
typedef void *(*GC_fn_type)(void *data);
typedef int (*GC_has_static_roots_func)(const char *library, void *start, size_t bytes);
typedef void (*GC_on_collection_event_proc)(GC_EventType event);
typedef void (*GC_on_heap_resize_proc)(GC_word bytes);
typedef void (*GC_on_thread_event_proc)(GC_EventType event, void *thread);
typedef void *(*GC_oom_func)(size_t bytes);
typedef void (*GC_push_other_roots_proc)(void);
typedef void (*GC_start_callback_proc)(void);
typedef int (*GC_stop_func)(void);
typedef GC_ToggleRefStatus (*GC_toggleref_func)(void *object);
typedef void (*GC_warn_proc)(char *format, GC_word argument);

/* Clients read and write these directly, some of them before GC_init. */
STRATA_API extern int GC_all_interior_pointers;
STRATA_API extern int GC_dont_expand;
STRATA_API extern int GC_dont_gc;
STRATA_API extern int GC_finalize_on_demand;
STRATA_API extern GC_finalizer_notifier_proc GC_finalizer_notifier;
STRATA_API extern int GC_find_leak;
STRATA_API extern GC_word GC_free_space_divisor;
STRATA_API extern GC_word GC_gc_no;
STRATA_API extern GC_word GC_max_retries;
STRATA_API extern int GC_no_dls;
STRATA_API extern GC_word GC_non_gc_bytes;
STRATA_API extern GC_abort_func GC_on_abort;
STRATA_API extern GC_on_heap_resize_proc GC_on_heap_resize;
STRATA_API extern GC_oom_func GC_oom_fn;
STRATA_API extern int GC_parallel;
STRATA_API extern GC_push_other_roots_proc GC_push_other_roots;
STRATA_API extern char *GC_stackbottom;

STRATA_API void GC_init(void);
STRATA_API void *GC_malloc_kind(size_t bytes, int kind);
STRATA_API void GC_free(void *object);
STRATA_API void *GC_realloc(void *object, size_t bytes);
STRATA_API void *GC_base(void *address);
STRATA_API size_t GC_size(const void *object);
STRATA_API void GC_gcollect(void);
STRATA_API void GC_register_displacement(size_t offset);
STRATA_API void GC_start_mark_threads(void);
STRATA_API void GC_dump_named(const char *name);
STRATA_API __attribute__((format(printf, 1, 2))) void GC_printf(const char *format, ...);
STRATA_API __attribute__((format(printf, 1, 2))) void GC_err_printf(const char *format, ...);
STRATA_API __attribute__((format(printf, 1, 2))) void GC_log_printf(const char *format, ...);

#endif

/* The threads that use the heap. */
#ifndef LIB_LIBGC_THREADS_THREADS_H
#define LIB_LIBGC_THREADS_THREADS_H

#include "lib/libgc/allocation/cache.h"
#include "lib/os/thread.h"

/* It lies in the frame of a GC_call_with_gc_active that is inside a GC_do_blocking. The stack from
 * here up to `blocked_at` belongs to the blocking function, and is not scanned. */
typedef struct boehm_gap {
    const char *blocked_at;
    const struct boehm_gap *older;
} boehm_gap;

typedef struct boehm_thread {
    struct boehm_thread *next;
    struct boehm_thread *previous;
    pthread_t id;
    char **bottom; /* the stack grows down from there: GC_stackbottom, or `own_bottom` */
    char *own_bottom;
    const char *top;        /* while it is stopped or collects; its registers are above this */
    const char *blocked_at; /* the same inside GC_do_blocking, and otherwise NULL */
    const boehm_gap *gaps;
    atomic_bool must_stop;
    atomic_bool is_unlocking;      /* it is about to return from GC_call_with_alloc_lock */
    bool is_guest;                 /* it has used the heap without registering */
    bool borrows;                  /* it starts on the common caches */
    uint8_t borrowed[CLASS_COUNT]; /* cells from those */
    address_range signal_stack;    /* from GC_register_altstack */
    boehm_caches caches;
} boehm_thread;

extern boehm_thread *boehm_threads;

/* NULL until the thread registers or allocates. */
extern STRATA_THREAD_LOCAL boehm_thread *boehm_self;

/* Registers the calling thread as the main one. */
void boehm_start_threads(void);

/* In the child of a fork. */
void boehm_forget_other_threads(void);

/* ---- Without the lock ---- */

/* Starts the collector if need be, and takes in the calling thread if that has not done so. */
boehm_thread *boehm_admit_guest(void);

static inline boehm_thread *this_thread(void) {
    return GC_USUALLY(boehm_self != NULL) ? boehm_self : boehm_admit_guest();
}

/* Calls `run` with an address on the stack above which the registers are saved. It takes no lock.
 */
void *boehm_with_saved_registers(void *(*run)(const char *top, void *context), void *context);

STRATA_API int GC_register_my_thread(const struct GC_stack_base *base);
STRATA_API int GC_unregister_my_thread(void);

#endif

/* Registering threads, and noting which part of each one's stack is to be scanned. */
#include "lib/libgc/threads/threads.h"

#include "lib/libgc/report.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/start.h"
#include "lib/os/interrupt.h"
#include "lib/os/machine_stack.h"
#include "lib/os/memory.h"

#include <limits.h>
#include <stddef.h>
#include <string.h>

boehm_thread *boehm_threads;
STRATA_THREAD_LOCAL boehm_thread *boehm_self;

/* So many threads take whole blocks from the start. */
enum { THREADS_BEFORE_BORROWING = 8 };

static size_t thread_count;
static boehm_thread *spare_records; /* their caches are empty */
static strata_os_exit_hook exit_hook;

static boehm_thread *new_record(void) {
    boehm_thread *thread = spare_records;
    if (thread != NULL) {
        spare_records = thread->next;
        return memset(thread, 0, offsetof(boehm_thread, caches));
    }
    thread = strata_os_map(sizeof *thread, 0);
    if (thread == NULL) {
        boehm_abort("strata libgc: no memory is left to register a thread");
    }
    return thread;
}

static void add_self(char *bottom) {
    boehm_thread *self = new_record();
    self->id = pthread_self();
    self->borrows = ++thread_count > THREADS_BEFORE_BORROWING;
    self->own_bottom = bottom;
    self->bottom = &self->own_bottom;
    self->next = boehm_threads;
    if (self->next != NULL) {
        self->next->previous = self;
    }
    boehm_threads = self;
    boehm_self = self;
    strata_os_admit_signal(boehm_settings.suspend_signal);
    strata_os_exit_hook_arm(&exit_hook, self);
}

static void remove_thread(boehm_thread *thread) {
    boehm_empty_caches(&thread->caches);
    thread_count--;
    *(thread->previous != NULL ? &thread->previous->next : &boehm_threads) = thread->next;
    if (thread->next != NULL) {
        thread->next->previous = thread->previous;
    }
    thread->next = spare_records;
    spare_records = thread;
}

/* For a thread that ends while it is registered. The client's own destructors may use the heap, so
 * this waits for a late round of them. */
static void at_thread_exit(void *value) {
    static STRATA_THREAD_LOCAL int rounds;
    if (boehm_self == NULL) {
        return;
    }
    if (++rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        strata_os_exit_hook_arm(&exit_hook, value);
    } else {
        GC_unregister_my_thread();
    }
}

STRATA_API int GC_get_stack_base(struct GC_stack_base *base) {
    strata_os_machine_stack stack;
    if (!strata_os_find_stack(&stack)) {
        return GC_UNIMPLEMENTED;
    }
    base->mem_base = (void *)stack.base;
    return GC_SUCCESS;
}

static char *find_bottom(void) {
    struct GC_stack_base base;
    if (GC_get_stack_base(&base) != GC_SUCCESS) {
        boehm_abort("strata libgc: cannot find the thread's stack");
    }
    return base.mem_base;
}

void boehm_start_threads(void) {
    strata_os_exit_hook_create(&exit_hook, at_thread_exit);
    if (GC_stackbottom == NULL) {
        GC_stackbottom = find_bottom();
    }
    add_self(NULL);
    boehm_self->bottom = &GC_stackbottom;
}

void boehm_forget_other_threads(void) {
    for (boehm_thread *thread = boehm_threads, *next = NULL; thread != NULL; thread = next) {
        next = thread->next;
        if (thread != boehm_self) {
            remove_thread(thread);
        }
    }
}

boehm_thread *boehm_admit_guest(void) {
    GC_init();
    if (boehm_self == NULL) {
        char *bottom = find_bottom();
        boehm_lock();
        add_self(bottom);
        boehm_self->is_guest = true;
        boehm_unlock();
    }
    return boehm_self;
}

STRATA_API void GC_allow_register_threads(void) {
    GC_start_mark_threads();
}

STRATA_API int GC_thread_is_registered(void) {
    return boehm_self != NULL && !boehm_self->is_guest;
}

int GC_register_my_thread(const struct GC_stack_base *base) {
    GC_init();
    if (GC_thread_is_registered()) {
        return GC_DUPLICATE;
    }
    boehm_lock();
    if (boehm_self == NULL) {
        add_self(base->mem_base);
    }
    boehm_self->is_guest = false;
    boehm_unlock();
    return GC_SUCCESS;
}

int GC_unregister_my_thread(void) {
    if (boehm_self != NULL) {
        boehm_lock();
        remove_thread(boehm_self);
        boehm_self = NULL;
        boehm_unlock();
    }
    return GC_SUCCESS;
}

STRATA_API void *GC_get_my_stackbottom(struct GC_stack_base *base) {
    boehm_thread *self = this_thread();
    boehm_lock();
    base->mem_base = *self->bottom;
    boehm_unlock();
    return self;
}

/* The client holds the lock. */
STRATA_API void GC_set_stackbottom(void *handle, const struct GC_stack_base *base) {
    boehm_thread *thread = handle != NULL ? handle : boehm_self;
    if (thread != NULL) {
        *thread->bottom = base->mem_base;
    } else if (!boehm_has_started()) {
        GC_stackbottom = base->mem_base;
    }
}

STRATA_API void GC_register_altstack(void *stack, GC_word stack_bytes, void *signal_stack,
                                     GC_word signal_stack_bytes) {
    (void)stack;
    (void)stack_bytes;
    boehm_thread *self = this_thread();
    boehm_lock();
    self->signal_stack =
        (address_range){signal_stack, (char *)((uintptr_t)signal_stack + signal_stack_bytes)};
    boehm_unlock();
}

STRATA_API void *GC_call_with_stack_base(void *(*function)(struct GC_stack_base *, void *),
                                         void *data) {
    struct GC_stack_base base = {__builtin_frame_address(0)};
    return in_register(function(&base, data));
}

GC_OUT_OF_LINE void *run_below(void *(*run)(const char *top, void *context), void *context) {
    return in_register(run(__builtin_frame_address(0), context));
}

__attribute__((noinline)) void *
boehm_with_saved_registers(void *(*run)(const char *top, void *context), void *context) {
    __builtin_unwind_init();
    return in_register(run_below(run, context)); /* A tail call would give up this frame. */
}

/* Taking the lock also waits for any collection to end. */
static void set_blocking(const char *blocked_at, const boehm_gap *gaps) {
    boehm_lock();
    if (boehm_self != NULL) {
        boehm_self->blocked_at = blocked_at;
        boehm_self->gaps = gaps;
    }
    boehm_unlock();
}

typedef struct client_call {
    GC_fn_type function;
    void *data;
} client_call;

static void *run_blocked(const char *top, void *context) {
    const client_call *call = context;
    const boehm_gap *gaps = boehm_self->gaps;
    set_blocking(top, gaps);
    void *result = call->function(call->data);
    set_blocking(NULL, gaps);
    return result;
}

STRATA_API void *GC_do_blocking(GC_fn_type function, void *data) {
    if (this_thread()->blocked_at != NULL) {
        return function(data);
    }
    return boehm_with_saved_registers(run_blocked, &(client_call){function, data});
}

STRATA_API void *GC_call_with_gc_active(GC_fn_type function, void *data) {
    boehm_thread *self = this_thread();
    boehm_gap gap = {self->blocked_at, self->gaps};
    if (*self->bottom < (char *)&gap) {
        *self->bottom = (char *)&gap;
    }
    if (gap.blocked_at == NULL) {
        return in_register(function(data));
    }
    set_blocking(NULL, &gap);
    void *result = function(data);
    set_blocking(gap.blocked_at, gap.older);
    return result;
}

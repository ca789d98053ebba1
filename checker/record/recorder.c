/* The recorder: a library that `strata record` preloads. It passes each heap call to the allocator
 * that the program would have used, and reports it. */
#include "checker/record/stack_events.h"
#include "lib/internal/tracing.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <strata/api.h>
#include <unistd.h>

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void (*free)(void *);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*memalign)(size_t, size_t);
} next;

/* How many of these calls the thread is in. An allocator may build one of them on another, and only
 * the outermost is the program's. */
static _Thread_local int depth __attribute__((tls_model("initial-exec")));

/* Runs before a second thread exists, since starting one allocates. Until it has found a function,
 * calls of it fail, which dlsym puts up with. */
__attribute__((constructor)) static void start(void) {
    static bool has_started;
    if (has_started) {
        return;
    }
    has_started = true;
    int saved_errno = errno;
    depth++;
    next.free = dlsym(RTLD_NEXT, "free");
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    const trace_sink *sink = strata_trace_ring_sink(getenv(TRACE_RING_FOR_RECORDER));
    strata_trace_writer_start(sink);
    if (sink != NULL) {
        start_recording_stacks();
    }
    depth--;
    errno = saved_errno;
}

static inline void enter(void) {
    if (next.memalign == NULL) {
        start();
    }
    depth++;
}

static inline void *leave_with(void *block, size_t size, size_t alignment, const call_site *call) {
    if (depth == 1) {
        strata_trace_writer_report_from(NULL, block, size, alignment, record_stack(call));
    }
    depth--;
    return block;
}

STRATA_API void *malloc(size_t size) {
    enter();
    return leave_with(next.malloc == NULL ? NULL : next.malloc(size), size, 0, &THIS_CALL());
}

STRATA_API void *calloc(size_t nmemb, size_t size) {
    enter();
    return leave_with(next.calloc == NULL ? NULL : next.calloc(nmemb, size), nmemb * size, 0,
                      &THIS_CALL());
}

STRATA_API void free(void *ptr) {
    if (ptr == NULL) {
        return;
    }
    enter();
    if (depth == 1) {
        strata_trace_writer_report(ptr, NULL, 0, 0);
    }
    next.free(ptr);
    depth--;
}

/* Holds the trace's lock, or another thread might report the old address as its own first. */
static void *resize(void *ptr, size_t size, const call_site *call) {
    enter();
    if (ptr == NULL) {
        return leave_with(next.realloc(NULL, size), size, 0, call);
    }
    stack_id stack = depth == 1 && size != 0 ? record_stack(call) : 0;
    bool is_locked = depth == 1 && strata_trace_writer_lock();
    void *resized = next.realloc(ptr, size);
    if (is_locked) {
        if (resized != NULL || size == 0) {
            strata_trace_writer_call_from(ptr, resized, size, 0, stack);
        }
        strata_trace_writer_unlock();
    }
    depth--;
    return resized;
}

STRATA_API void *realloc(void *ptr, size_t size) {
    return resize(ptr, size, &THIS_CALL());
}

STRATA_API void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(nmemb, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    return resize(ptr, total, &THIS_CALL());
}

STRATA_API int posix_memalign(void **memptr, size_t alignment, size_t size) {
    enter();
    int failure = next.posix_memalign(memptr, alignment, size);
    leave_with(failure == 0 ? *memptr : NULL, size, alignment, &THIS_CALL());
    return failure;
}

STRATA_API void *aligned_alloc(size_t alignment, size_t size) {
    enter();
    return leave_with(next.aligned_alloc(alignment, size), size, alignment, &THIS_CALL());
}

STRATA_API void *memalign(size_t alignment, size_t size) {
    enter();
    return leave_with(next.memalign(alignment, size), size, alignment, &THIS_CALL());
}

STRATA_API void *valloc(size_t size) {
    return memalign((size_t)getpagesize(), size);
}

STRATA_API void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    return memalign(page, size > SIZE_MAX - page ? SIZE_MAX : (size + page - 1) / page * page);
}

STRATA_API void free_sized(void *ptr, size_t size) {
    (void)size;
    free(ptr);
}

STRATA_API void free_aligned_sized(void *ptr, size_t alignment, size_t size) {
    (void)alignment;
    free_sized(ptr, size);
}

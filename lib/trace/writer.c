#include "lib/trace/writer.h"

#include "lib/internal/trace_format.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define IS_ONLY_THREAD __libc_single_threaded
#else
#define IS_ONLY_THREAD false
#endif

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const trace_sink *_Atomic current_sink; /* NULL while tracing is off */
static uint8_t *buffer;                        /* where the sink wants the next event */
static uint64_t last_address;

static const trace_sink *sink_now(void) {
    return atomic_load_explicit(&current_sink, memory_order_relaxed);
}

static void stop(void) {
    atomic_store_explicit(&current_sink, NULL, memory_order_relaxed);
}

static inline uint8_t *put_number(uint8_t *at, uint64_t number) {
    while (number >= 0x80) {
        *at++ = (uint8_t)(number | 0x80);
        number >>= 7;
    }
    *at++ = (uint8_t)number;
    return at;
}

static inline uint8_t *put_address(uint8_t *at, const void *address) {
    uint64_t step = trace_step_between(last_address, (uintptr_t)address);
    last_address = (uintptr_t)address;
    return put_number(at, step);
}

/* Ends the event whose fields reach from the buffer to `end`. Returns false if no more can follow.
 */
static inline bool commit(const trace_sink *sink, trace_kind kind, const uint8_t *end) {
    buffer = sink->commit(kind, (uint8_t)(end - buffer - TRACE_PREFIX_BYTES));
    return buffer != NULL;
}

void strata_trace_writer_start(const trace_sink *sink) {
    last_address = 0;
    buffer = sink == NULL ? NULL : sink->buffer();
    if (buffer != NULL && commit(sink, TRACE_START, buffer + TRACE_PREFIX_BYTES) &&
        pthread_atfork(NULL, NULL, stop) == 0) {
        current_sink = sink;
    }
}

void strata_trace_writer_finish(void) {
    if (strata_trace_writer_lock()) {
        const trace_sink *sink = sink_now();
        if (sink != NULL && sink->finish != NULL) {
            sink->finish();
            stop();
        }
        strata_trace_writer_unlock();
    }
}

bool strata_trace_writer_lock(void) {
    return sink_now() != NULL && pthread_mutex_lock(&lock) == 0;
}

void strata_trace_writer_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void strata_trace_writer_call_from(const void *before, const void *after, size_t size,
                                   size_t alignment, uint32_t stack) {
    const trace_sink *sink = sink_now(); /* the trace may have ended during the wait for the lock */
    if (sink == NULL || (before == NULL && after == NULL)) {
        return;
    }
    trace_kind kind = before == NULL  ? TRACE_ALLOCATE
                      : after == NULL ? TRACE_RELEASE
                                      : TRACE_RESIZE;
    uint8_t *end = buffer + TRACE_PREFIX_BYTES;
    if (before != NULL) {
        end = put_address(end, before);
    }
    if (after != NULL) {
        end = put_number(put_address(end, after), size);
    }
    if (before == NULL && (alignment > 1 || stack != 0)) {
        end = put_number(end, alignment > 1 ? 64 - (unsigned)__builtin_clzll(alignment - 1) : 0);
    }
    if (stack != 0) {
        end = put_number(end, stack);
    }
    if (!commit(sink, kind, end)) {
        stop();
    }
}

__attribute__((noinline)) static void report_among_threads(const void *before, const void *after,
                                                           size_t size, size_t alignment,
                                                           uint32_t stack) {
    if (strata_trace_writer_lock()) {
        strata_trace_writer_call_from(before, after, size, alignment, stack);
        strata_trace_writer_unlock();
    }
}

void strata_trace_writer_report_from(const void *before, const void *after, size_t size,
                                     size_t alignment, uint32_t stack) {
    if (IS_ONLY_THREAD) {
        strata_trace_writer_call_from(before, after, size, alignment, stack);
    } else {
        report_among_threads(before, after, size, alignment, stack);
    }
}

/* Its length, which fits one byte, and then its bytes. */
static uint8_t *put_text(uint8_t *at, const void *bytes, size_t size) {
    *at++ = (uint8_t)size;
    return mempcpy(at, bytes, size);
}

void strata_trace_writer_bytes(uint8_t kind, const uint64_t *numbers, size_t count,
                               const void *bytes, size_t size) {
    if (!strata_trace_writer_lock()) {
        return;
    }
    const trace_sink *sink = sink_now();
    if (sink != NULL) {
        uint8_t *end = buffer + TRACE_PREFIX_BYTES;
        for (size_t i = 0; i < count; i++) {
            end = put_number(end, numbers[i]);
        }
        if (!commit(sink, kind, bytes != NULL ? put_text(end, bytes, size) : end)) {
            stop();
        }
    }
    strata_trace_writer_unlock();
}

void strata_trace_writer_event(uint8_t kind, const uint64_t *numbers, size_t count,
                               const char *text) {
    size_t length = text != NULL ? strnlen(text, INT8_MAX) : 0;
    while (length > 0 && (text[length] & 0xC0) == 0x80) {
        length--;
    }
    strata_trace_writer_bytes(kind, numbers, count, text, length);
}

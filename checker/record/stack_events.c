/* The recorder sends addresses, and the libraries that they lie in. The command adds the names. */
#include "checker/record/stack_events.h"

#include "checker/lock.h"
#include "checker/protocol.h"
#include "checker/stacks/unloading.h"
#include "lib/internal/trace_format.h"
#include "lib/internal/tracing.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <strata/api.h>
#include <string.h>

enum { PIECE_BYTES = 127, ADDRESSES_PER_EVENT = 6 };

static bool is_recording;

static void stop_in_child(void) {
    is_recording = false;
    checker_unlock_all();
}

void start_recording_stacks(void) {
    const char *setting = getenv(RECORDER_DEPTH_VARIABLE);
    unsigned long depth = setting != NULL ? strtoul(setting, NULL, 10) : DEFAULT_DEPTH;
    is_recording = depth > 0 && depth <= MOST_DEPTH && depot_start((unsigned)depth) &&
                   pthread_atfork(checker_lock_all, checker_unlock_all, stop_in_child) == 0;
}

/* The loader's lock is held meanwhile, so no thread describes a stack before its libraries. */
static int describe_library(struct dl_phdr_info *library, size_t size, void *is_changed) {
    static unsigned long long described;
    static char path[PATH_MAX];
    (void)size;
    *(bool *)is_changed |= library->dlpi_adds != described;
    described = library->dlpi_adds;
    const char *name = *library->dlpi_name != '\0' ? library->dlpi_name : "/proc/self/exe";
    size_t length = *(bool *)is_changed && realpath(name, path) != NULL ? strlen(path) + 1 : 0;
    for (size_t done = 0; done < length; done += PIECE_BYTES) {
        strata_trace_writer_bytes(TRACE_LIBRARY, (uint64_t[]){library->dlpi_addr, done}, 2,
                                  path + done,
                                  length - done < PIECE_BYTES ? length - done : PIECE_BYTES);
    }
    return !*(bool *)is_changed;
}

static __attribute__((noinline)) void describe_stack(stack_id id) {
    int saved_errno = errno;
    dl_iterate_phdr(describe_library, &(bool){false});
    const stored_stack *stack = depot_stack(id);
    for (uint32_t level = 0; level < stack->depth;) {
        uint64_t fields[2 + ADDRESSES_PER_EVENT] = {id, level};
        size_t count = 2;
        while (count < 2 + ADDRESSES_PER_EVENT && level < stack->depth) {
            fields[count++] = stack->steps[level++].pc;
        }
        strata_trace_writer_event(TRACE_STACK, fields, count, NULL);
    }
    errno = saved_errno;
}

stack_id record_stack(const call_site *call) {
    bool is_new = false;
    stack_id id = is_recording ? depot_capture(call, &is_new) : 0;
    if (is_new && id != 0) {
        describe_stack(id);
    }
    return id;
}

STRATA_API int dlclose(void *handle) {
    return close_library(handle);
}

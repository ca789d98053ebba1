/* The sampling heap profiler: its settings, what it does with a sample, and when it writes.
 * ../sampling.c chooses the samples. */
#include <strata/malloc.h>

#include "lib/malloc/profile/pprof.h"
#include "lib/malloc/profile/samples.h"
#include "lib/malloc/sampling.h"
#include "lib/os/call_stack.h"
#include "lib/os/interrupt.h"
#include "lib/os/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* Unless it is set, the period is the shortest at which taking samples uses this fraction of one
 * processor. Each sample carries its own weight, so changing the period biases nothing. */
#define TIME_BUDGET 0.01
#define SHORTEST_PERIOD (16 * KIB)
#define LONGEST_PERIOD (16 * MIB)

/* A short burst of allocation would get few samples from that budget. So the period also stays
 * below this fraction of all the bytes so far, at a cost that grows only with their logarithm. */
enum { LEAST_SAMPLES = 4096 };

/* The period is reconsidered after this many samples, or sooner if they have become rare. */
enum { WINDOW_SAMPLES = 32, WINDOW_NANOSECONDS = 20000000 };

static char prefix[DUMP_PATH_BYTES];
static uint64_t start_time;
static bool has_fixed_period;

/* The sample heap's lock guards these, the sites and the samples. */
static struct {
    uint64_t start;
    uint64_t spent;
    unsigned samples;
} window;
static double bytes_so_far;

/* ---- Samples ---- */

static void adapt_period(uint64_t began, uint64_t now) {
    window.spent += now - began;
    if (++window.samples < WINDOW_SAMPLES && now - window.start < WINDOW_NANOSECONDS) {
        return;
    }
    /* A thread that was preempted while it took a sample makes the time look worse than it is. */
    double overrun = (double)window.spent / (TIME_BUDGET * (double)(now - window.start + 1));
    double period = (double)strata_sample_period * (overrun < 2 ? overrun : 2);
    size_t fine_enough = (size_t)(bytes_so_far / LEAST_SAMPLES);
    strata_sample_period =
        clamp(smaller((size_t)period, fine_enough), SHORTEST_PERIOD, LONGEST_PERIOD);
    window.start = now;
    window.spent = 0;
    window.samples = 0;
}

static void taken(const void *block, size_t size, double weight, const void *caller) {
    static STRATA_THREAD_LOCAL bool is_unwinding; /* which may allocate, in a static program */
    if (is_unwinding) {
        return;
    }
    uint64_t began = strata_os_nanoseconds();
    uintptr_t frames[MOST_FRAMES];
    is_unwinding = true;
    size_t depth = strata_os_call_stack(caller, frames, MOST_FRAMES);
    is_unwinding = false;

    lock(&strata_sample_heap->lock);
    site *origin = strata_site_for(frames, depth);
    if (origin != NULL) {
        strata_samples_add(block, size, weight, origin);
    }
    if (!has_fixed_period) {
        bytes_so_far += weight * (double)size;
        adapt_period(began, strata_os_nanoseconds());
    }
    unlock(&strata_sample_heap->lock);
}

static void resized(const void *block, size_t size) {
    lock(&strata_sample_heap->lock);
    strata_samples_resize(block, size);
    unlock(&strata_sample_heap->lock);
}

static void releasing(const void *block) {
    lock(&strata_sample_heap->lock);
    strata_samples_remove(block);
    unlock(&strata_sample_heap->lock);
}

/* ---- Writing ---- */

bool strata_malloc_write_profile(void) {
    if (strata_sampler == NULL) {
        errno = EINVAL;
        return false;
    }
    dump_file file;
    if (!strata_os_dump_open(&file, prefix, ".heap")) {
        return false;
    }
    strata_pprof_write(&file, (strata_os_nanoseconds() - start_time) / 1000000);
    return strata_os_dump_close(&file);
}

static void complain(const char *problem, const char *text) {
    strata_os_write_error("strata: no heap profile: ");
    strata_os_write_error(problem);
    strata_os_write_error(text);
    strata_os_write_error("\n");
}

static void write_or_complain(int signal) {
    (void)signal;
    int saved = errno;
    if (!strata_malloc_write_profile()) {
        complain("cannot write files whose names start with ", prefix);
    }
    errno = saved;
}

static __attribute__((destructor)) void write_at_exit(void) {
    if (strata_sampler != NULL) {
        write_or_complain(0);
    }
}

/* ---- Starting ---- */

/* Leaves `*value` alone if the variable is not set. */
static bool read_number(const char *name, size_t least, size_t most, size_t *value) {
    const char *text = strata_os_setting(name);
    if (text == NULL) {
        return true;
    }
    char *end = NULL;
    *value = strtoul(text, &end, 10);
    if (*end != '\0' || *value < least || *value > most) {
        complain(name, " is not a decimal number in its range");
        return false;
    }
    return true;
}

static void start(const char *asked_prefix) {
    static const malloc_sampler sampler = {taken, resized, releasing};
    size_t period = 0;
    size_t signal = SIGUSR2;
    if (!read_number("STRATA_MALLOC_PROFILE_PERIOD", 1, 1024 * MIB, &period) ||
        !read_number("STRATA_MALLOC_PROFILE_SIGNAL", 0, NSIG - 1, &signal)) {
        return;
    }
    if (!strata_os_dump_prefix(prefix, asked_prefix)) {
        complain("cannot write files whose names start with ", asked_prefix);
        return;
    }
    /* The unwinder's first call may allocate under a lock of its own, so it must not be a sample.
     */
    uintptr_t frame = 0;
    strata_os_call_stack(NULL, &frame, 1);
    has_fixed_period = period != 0;
    strata_sample_period = has_fixed_period ? period : SHORTEST_PERIOD;
    window.start = start_time = strata_os_nanoseconds();
    if (!strata_sampling_start(&sampler)) {
        complain("the program is traced, under a memory checker or out of memory", "");
    } else if (signal != 0 && strata_os_signal_is_unclaimed((int)signal)) {
        strata_os_handle_signal((int)signal, write_or_complain);
    }
}

static __attribute__((constructor)) void start_if_asked(void) {
    const char *asked_prefix = strata_os_setting("STRATA_MALLOC_PROFILE");
    if (asked_prefix != NULL) {
        int saved = errno;
        start(asked_prefix);
        errno = saved;
    }
}

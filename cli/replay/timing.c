/* The passes that read the clock.
 *
 * Reading it costs more than most calls do, so the time per call comes from whole batches. The
 * slowest call is found in two steps, since an interrupt can make any call look slow once: one pass
 * times every call and names the slowest of each stretch of the trace, and later passes time those
 * suspects again. A suspect's time is its lowest. */
#include "cli/replay/progress.h"
#include "cli/replay/result.h"

enum {
    MOST_STRETCHES = 4096,
    SHORTEST_STRETCH = 512,
    MOST_ROUNDS = 20,
    CALLS_WORTH_TIMING = 2000000, /* a shorter trace is run more often */
};

typedef struct suspect {
    uint64_t call;
    uint64_t nanoseconds;
} suspect;

typedef struct timing {
    const replay_subject *subject;
    uint64_t calls;
    uint64_t clock_cost;
    uint64_t stretch;
    size_t suspect_count;
    suspect suspects[MOST_STRETCHES];
} timing;

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static uint64_t cost_of_clock(void) {
    uint64_t cost = UINT64_MAX;
    for (int attempt = 0; attempt < 1000; attempt++) {
        uint64_t start = nanoseconds_now();
        cost = smaller(cost, nanoseconds_now() - start);
    }
    return cost;
}

/* Adds the time of batch[from] up to batch[to]. Returns false if the heap refuses one, as a heap
 * that takes its memory from the system may do on any pass. */
static bool time_calls(const timing *times, replay_pass *pass, size_t from, size_t to,
                       uint64_t *total) {
    uint64_t start = nanoseconds_now();
    bool is_served = pass_perform(pass, from, to);
    uint64_t elapsed = nanoseconds_now() - start;
    *total += elapsed - smaller(elapsed, times->clock_cost);
    return is_served;
}

static void find_suspects(timing *times) {
    replay_pass pass;
    if (!pass_begin(&pass, times->subject, "timing", times->calls)) {
        return;
    }
    bool is_served = true;
    while (is_served && pass_next_batch(&pass)) {
        for (size_t index = 0; is_served && index < pass.count; index++) {
            suspect call = {.call = pass.first + index};
            is_served = time_calls(times, &pass, index, index + 1, &call.nanoseconds);
            size_t stretch = call.call / times->stretch;
            if (call.nanoseconds >= times->suspects[stretch].nanoseconds) {
                times->suspects[stretch] = call;
            }
            times->suspect_count = stretch + 1;
        }
    }
    pass_finish(&pass);
}

/* Times the batch, and again each suspect in it, from `*next` on. */
static bool time_batch(timing *times, replay_pass *pass, size_t *next, uint64_t *total) {
    size_t done = 0;
    for (; *next < times->suspect_count; ++*next) {
        suspect *call = &times->suspects[*next];
        size_t index = call->call - pass->first;
        uint64_t alone = 0;
        if (index >= pass->count) {
            break;
        }
        if (!time_calls(times, pass, done, index, total) ||
            !time_calls(times, pass, index, index + 1, &alone)) {
            return false;
        }
        call->nanoseconds = smaller(call->nanoseconds, alone);
        *total += alone;
        done = index + 1;
    }
    return time_calls(times, pass, done, pass->count, total);
}

/* Returns the time of all the calls, or UINT64_MAX if one failed. */
static uint64_t time_pass(timing *times) {
    replay_pass pass;
    if (!pass_begin(&pass, times->subject, "timing", times->calls)) {
        return UINT64_MAX;
    }
    uint64_t total = 0;
    size_t next_suspect = 0;
    bool is_served = true;
    while (is_served && pass_next_batch(&pass)) {
        is_served = time_batch(times, &pass, &next_suspect, &total);
    }
    pass_finish(&pass);
    return is_served ? total : UINT64_MAX;
}

void measure_time(const replay_subject *subject, replay_result *result) {
    if (result->calls == 0) {
        return;
    }
    timing times = {
        .subject = subject,
        .calls = result->calls,
        .clock_cost = cost_of_clock(),
        .stretch = SHORTEST_STRETCH + result->calls / MOST_STRETCHES,
    };
    if (subject->allocator->keep_memory != NULL) {
        subject->allocator->keep_memory();
    }
    uint64_t best = time_pass(&times);
    find_suspects(&times);
    for (uint64_t round = smaller(CALLS_WORTH_TIMING / times.calls + 1, MOST_ROUNDS); round > 0;
         round--) {
        best = smaller(best, time_pass(&times));
    }
    result->nanoseconds_per_call = best == UINT64_MAX ? 0 : (double)best / (double)times.calls;
    for (size_t index = 0; index < times.suspect_count; index++) {
        if (times.suspects[index].nanoseconds > result->slowest_nanoseconds) {
            result->slowest_nanoseconds = times.suspects[index].nanoseconds;
        }
    }
}

/* The search for the smallest buffer.
 *
 * A policy of strata/heap.h makes the same choices in any buffer as large as its peak footprint. A
 * smaller one can still serve, if a block that would have grown at the top moves into a hole
 * instead; so the search goes on below the footprint for as long as that succeeds. */
#include "cli/replay/result.h"

enum { STEP = 8 };

static bool completes_in(const replay_subject *subject, uint64_t size) {
    replay_subject limited = *subject;
    replay_pass pass;
    limited.limit = size;
    if (!pass_begin(&pass, &limited, "fitting", subject->trace->summary.calls)) {
        return false;
    }
    bool is_served = true;
    while (is_served && pass_next_batch(&pass)) {
        is_served = pass_perform(&pass, 0, pass.count);
    }
    pass_finish(&pass);
    return is_served;
}

uint64_t search_fit(const replay_subject *subject, const replay_result *unlimited) {
    uint64_t enough = unlimited->figures.peak_footprint;
    if (unlimited->failure.cause != FAILURE_NONE) {
        return 0;
    }
    if (subject->allocator->ignores_limit || enough < STEP) {
        return enough;
    }
    if (!completes_in(subject, enough - STEP)) {
        return completes_in(subject, enough) ? enough : 0;
    }
    enough -= STEP;
    uint64_t too_little = unlimited->peak_live / STEP * STEP;
    while (enough > too_little + STEP) {
        uint64_t middle = (too_little + enough) / 2 / STEP * STEP;
        if (completes_in(subject, middle)) {
            enough = middle;
        } else {
            too_little = middle;
        }
    }
    return enough;
}

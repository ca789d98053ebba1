/* What the text and the JSON share. */
#include "cli/replay/report.h"

#include <inttypes.h>
#include <string.h>

static double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
}

static double fraction_unused(double used, double whole) {
    return used < whole ? 1 - used / whole : 0;
}

double internal_fragmentation(const replay_result *result) {
    return fraction_unused(result->requested, result->granted);
}

double external_fragmentation(const replay_result *result) {
    return fraction_unused((double)(result->peak_used + result->figures.control),
                           (double)result->figures.peak_footprint);
}

double footprint_ratio(const replay_result *result) {
    return ratio((double)result->figures.peak_footprint, (double)result->peak_live);
}

double mean_search(const replay_result *result) {
    return ratio((double)result->figures.search_steps, (double)result->figures.searches);
}

double mean_page_fullness(const replay_result *result) {
    return ratio(result->summed_live, result->summed_pages * LIVE_PAGE_BYTES);
}

const char *failure_name(failure_cause cause) {
    static const char *const names[] = {
        [FAILURE_CONTROL_BLOCK] = "control-block", [FAILURE_FULL] = "full",
        [FAILURE_FRAGMENTATION] = "fragmentation", [FAILURE_POLICY] = "policy",
        [FAILURE_NO_REUSE] = "no-reuse",           [FAILURE_FOOTPRINT] = "footprint",
    };
    return names[cause];
}

void explain_failure(const replay_failure *failure, char *text, size_t size) {
    const free_space *space = &failure->space;
    switch (failure->cause) {
    case FAILURE_NONE:
    case FAILURE_CONTROL_BLOCK:
        snprintf(text, size, "the heap is too small for its own control block");
        break;
    case FAILURE_FULL:
        snprintf(text, size,
                 "the heap is full: only %" PRIu64 " of its %" PRIu64
                 " bytes are free, with %" PRIu64 " live",
                 space->free_bytes, space->capacity, failure->live);
        break;
    case FAILURE_FRAGMENTATION:
        snprintf(text, size,
                 "fragmentation: %" PRIu64 " bytes are free, but the largest hole holds %" PRIu64,
                 space->free_bytes, space->largest_request);
        break;
    case FAILURE_POLICY:
        snprintf(text, size,
                 "a hole holds %" PRIu64 " bytes, but the policy rounds the request up past that "
                 "for its size class or alignment",
                 space->largest_request);
        break;
    case FAILURE_NO_REUSE:
        snprintf(text, size,
                 "the end of the heap is reached: %" PRIu64 " bytes are unused, but released "
                 "memory is never reused",
                 space->free_bytes);
        break;
    case FAILURE_FOOTPRINT:
        snprintf(text, size, "%s, with %" PRIu64 " bytes live",
                 space->capacity == NO_LIMIT ? "the system refuses more memory"
                                             : "the footprint would pass the heap size",
                 failure->live);
        break;
    }
}

static void note_count(const spool *trace, uint64_t count, const char *one, const char *many,
                       const char *rest) {
    if (count != 0) {
        fprintf(stderr, "%s: note: %" PRIu64 " %s %s\n", trace->path, count,
                count == 1 ? one : many, rest);
    }
}

void report_notes(const spool *trace) {
    const heap_log_notes *notes = &trace->summary.notes;
    if (notes->is_truncated) {
        fprintf(stderr,
                "%s: warning: the trace is truncated; replaying its first %" PRIu64 " calls\n",
                trace->path, trace->summary.calls);
    }
    if (notes->signal != 0) {
        fprintf(stderr, "%s: note: the program was killed by signal %d (%s)\n", trace->path,
                notes->signal, strsignal(notes->signal));
    }
    note_count(trace, notes->unknown_events, "event", "events", "of unknown kind skipped");
    note_count(trace, notes->other_lines, "other line", "other lines", "skipped");
    note_count(trace, notes->failed_calls, "call", "calls", "that failed when recorded skipped");
    note_count(trace, notes->unknown_releases, "release", "releases",
               "of unknown blocks, from before the log began, skipped");
    note_count(trace, notes->missing_releases, "missing release", "missing releases",
               "added where a live block's address was handed out again");
}

/* A larger nursery gives objects time to die; a smaller one stays in the cache. If even the largest
 * lets too many survive, copying them costs more than it saves in marking, and it is bypassed. The
 * longer that has been so, the longer until it is tried again. A nursery that is large beside the
 * old space, and that two thirds still survive, is not grown further on the chance. */
#include "lib/gc/collectors/generational/nursery_size.h"

#define CACHED_NURSERY GC_MIB /* about what a core's own cache holds */
#define LEAST_SURVIVAL 0.125

enum {
    BYTES_PER_ENTRY = 16, /* an entry of the remembered set costs as much as promoting these */
    /* These two are costs of a byte, where marking one costs 1. */
    PROMOTION_COST = 3,
    OLD_BIRTH_COST = 1, /* beyond that of a birth in the nursery */
    FAILURES_BEFORE_BYPASS = 2,
    LONGEST_BYPASS = 64, /* in nurseries */
};

void strata_gc_plan_start(gc_nursery_plan *plan, uint64_t worst_nanoseconds) {
    size_t bytes = size_max(LEAST_NURSERY, size_min(CACHED_NURSERY, worst_nanoseconds / 2));
    *plan = (gc_nursery_plan){.bytes = bytes, .survival = 1, .promoted_per_nanosecond = 1};
}

static size_t wanted_bytes(size_t bytes, gc_minor_outcome outcome, size_t mutator_count) {
    if (outcome.promoted > outcome.filled / 64) {
        return 2 * bytes;
    }
    if (outcome.promoted < outcome.filled / 512) {
        return size_max(bytes / 8 * 7, size_min(bytes, CACHED_NURSERY * mutator_count));
    }
    return bytes;
}

static void resize(gc_nursery_plan *plan, gc_minor_outcome outcome, gc_nursery_bounds bounds) {
    double nanoseconds = (double)(outcome.nanoseconds + 1);
    if (outcome.promoted > size_max(LEAST_NURSERY, outcome.filled / 16)) {
        double speed = (double)outcome.promoted / nanoseconds;
        double change = speed - plan->promoted_per_nanosecond;
        plan->promoted_per_nanosecond +=
            change / (change < 0 ? 2 : 8); /* it errs on the slow side */
    }
    double usual = (double)outcome.filled / nanoseconds * (double)bounds.usual_nanoseconds;
    double worst = plan->promoted_per_nanosecond * (double)bounds.worst_nanoseconds;
    size_t most = size_min(bounds.bytes, (size_t)(usual < worst ? usual : worst));
    if (outcome.promoted > outcome.filled / 3 * 2) {
        most = size_min(most, bounds.unpromising_bytes);
    }
    size_t wanted = wanted_bytes(plan->bytes, outcome, bounds.mutator_count);
    plan->bytes = size_max(LEAST_NURSERY, size_min(wanted, most));
}

/* What dies young spares the old space work, and the more so the more that has to mark. */
static bool was_worthwhile(gc_minor_outcome outcome) {
    size_t copied = outcome.promoted + BYTES_PER_ENTRY * outcome.remembered;
    double died = (double)saturating_sub(outcome.filled, outcome.promoted);
    return (double)copied * PROMOTION_COST <= died * (OLD_BIRTH_COST + outcome.marked_per_byte);
}

void strata_gc_plan_after_minor(gc_nursery_plan *plan, gc_minor_outcome outcome,
                                gc_nursery_bounds bounds) {
    if (plan_bypasses(plan)) {
        plan->bypass_left = saturating_sub(plan->bypass_left, outcome.born_old);
        plan->failed += size_min(outcome.born_old, plan->bytes);
        return;
    }
    if (outcome.filled >= LEAST_NURSERY / 2) { /* less is too little to judge by */
        resize(plan, outcome, bounds);
    }
    double survival = (double)(outcome.promoted + outcome.born_old + 1) /
                      (double)(outcome.filled + outcome.born_old + 1);
    plan->survival = survival > LEAST_SURVIVAL ? survival : LEAST_SURVIVAL;
    plan->failed = was_worthwhile(outcome) ? 0 : plan->failed + outcome.filled;
    if (plan->failed >= FAILURES_BEFORE_BYPASS * plan->bytes) {
        plan->bypass_left = size_min(plan->failed, LONGEST_BYPASS * plan->bytes);
        plan->survival = 1;
    }
}

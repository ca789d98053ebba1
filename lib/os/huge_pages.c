#include "lib/os/huge_pages.h"

#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/resident.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

/* One block may pass the bound by this much. A block is usually touched from one end, and then it
 * wastes a single frame however many it has. */
#define OVERDRAFT_BYTES (4 * FRAME_BYTES)

/* Less than this says nothing about a program's habits. */
#define LEAST_SAMPLE_BYTES ((size_t)64 << 10)

/* Bets on blocks that are touched less would soon use up the bound, for little gain. */
#define WORTH_A_BET 0.5

static atomic_bool is_refused;

/* It is read once, because the environment is not safe to read while a thread changes it. */
static __attribute__((constructor)) void read_environment(void) {
    const char *setting = strata_os_setting("STRATA_MALLOC_HUGE_PAGES");
    is_refused = setting != NULL && strcmp(setting, "0") == 0;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool overlap(address_range a, address_range b) {
    return a.start < b.end && b.start < a.end;
}

/* Linux joins the pieces of a mapping again only if it was written to before it was split. */
void strata_huge_prepare(address_range mapping) {
    char *last_frame = align_down(mapping.end - 1, FRAME_BYTES);
    if (last_frame >= mapping.start) {
        *(volatile char *)last_frame = 0;
        strata_os_discard(last_frame, (size_t)(mapping.end - last_frame));
    }
}

/* ---- Stretches ---- */

static void remove_stretch(huge_policy *policy, size_t index) {
    address_range *stretch = &policy->stretches[index];
    memmove(stretch, stretch + 1, (--policy->stretch_count - index) * sizeof *stretch);
}

/* When there are too many, the oldest loses its advice. The huge pages that it has stay. */
static void add_stretch(huge_policy *policy, address_range frames) {
    if (range_size(frames) == 0) {
        return;
    }
    for (size_t i = 0; i < policy->stretch_count; i++) {
        if (policy->stretches[i].end == frames.start) {
            policy->stretches[i].end = frames.end;
            return;
        }
    }
    if (policy->stretch_count == HUGE_STRETCHES) {
        strata_os_advise_huge(policy->stretches[0].start, range_size(policy->stretches[0]), false);
        remove_stretch(policy, 0);
    }
    policy->stretches[policy->stretch_count++] = frames;
}

static bool allow(huge_policy *policy, address_range range) {
    address_range frames = range_of_whole(range, FRAME_BYTES);
    if (range_size(frames) == 0 || is_refused) {
        return false;
    }
    add_stretch(policy, frames);
    strata_os_advise_huge(frames.start, range_size(frames), true);
    return true;
}

static void forbid(huge_policy *policy, address_range range) {
    address_range frames = {align_down(range.start, FRAME_BYTES), align_up(range.end, FRAME_BYTES)};
    for (size_t i = 0; i < policy->stretch_count;) {
        address_range stretch = policy->stretches[i];
        if (!overlap(stretch, frames)) {
            i++;
            continue;
        }
        address_range common = {stretch.start > frames.start ? stretch.start : frames.start,
                                stretch.end < frames.end ? stretch.end : frames.end};
        strata_os_advise_huge(common.start, range_size(common), false);
        remove_stretch(policy, i);
        add_stretch(policy, (address_range){stretch.start, common.start});
        add_stretch(policy, (address_range){common.end, stretch.end});
        i = 0;
    }
}

/* ---- Samples ---- */

/* Pages that have only been read pass for dense. Then the sum soon exceeds what is resident. */
static bool is_plausible(size_t dense_bytes) {
    size_t least_resident = dense_bytes - dense_bytes / 8;
    return least_resident < FRAME_BYTES ||
           least_resident - FRAME_BYTES <= strata_os_peak_resident_bytes();
}

/* Returns the fraction touched. A sample that is dense may have huge pages after all: the system
 * collapses it in its own time. */
static double inspect(huge_policy *policy, huge_sample *sample) {
    size_t size = range_size(sample->range);
    if (sample->fraction >= DENSE_FRACTION || size < LEAST_SAMPLE_BYTES) {
        return sample->fraction;
    }
    double fraction = strata_os_resident_fraction(sample->range);
    size_t touched = (size_t)((double)(size + sample->bets) * fraction);
    size_t gain = touched - least(touched, sample->counted);
    if (fraction > sample->fraction && is_plausible(policy->dense_bytes + gain)) {
        size_t settled = (size_t)((double)sample->bets * (fraction - sample->fraction));
        policy->unsettled_bytes -= least(settled, policy->unsettled_bytes);
        policy->dense_bytes += gain;
        sample->counted += gain;
        sample->fraction = fraction;
        if (fraction >= DENSE_FRACTION) {
            allow(policy, sample->range);
        }
    }
    return sample->fraction;
}

/* The mean fraction touched in the samples, or 0 if the newest two are nearly untouched. The newest
 * alone proves little: the program may be about to fill it. */
static double recent_density(huge_policy *policy) {
    size_t count = policy->sample_count;
    double sum = 0;
    for (size_t seen = 1; seen <= count; seen++) {
        sum += inspect(policy, &policy->samples[count - seen]);
        if (seen == 2 && sum < WORTH_A_BET) {
            return 0;
        }
    }
    return count > 0 ? sum / (double)count : 0;
}

static void add_sample(huge_policy *policy, address_range range) {
    if (policy->sample_count == HUGE_SAMPLES) {
        inspect(policy, &policy->samples[0]);
        memmove(policy->samples, policy->samples + 1, --policy->sample_count * sizeof(huge_sample));
    }
    policy->samples[policy->sample_count++] =
        (huge_sample){.range = range, .bets = policy->unsampled_bytes};
    policy->unsampled_bytes = 0;
}

/* A sample takes in the later blocks of its last frame, and any padding between them. */
static void extend_sample(huge_policy *policy, address_range block) {
    if (policy->sample_count == 0) {
        return;
    }
    huge_sample *newest = &policy->samples[policy->sample_count - 1];
    char *frame_end = align_up(newest->range.end, FRAME_BYTES);
    if (newest->fraction < DENSE_FRACTION && block.start >= newest->range.end &&
        block.end <= frame_end) {
        newest->range.end = block.end;
    }
}

/* ---- Decisions ---- */

bool strata_huge_fill(huge_policy *policy, address_range range) {
    bool is_early = huge_is_too_early(policy) && range_size(range) < 2 * FRAME_BYTES;
    policy->dense_bytes += range_size(range);
    if (is_early || range_size(range) < FRAME_BYTES) {
        return false;
    }
    if (policy->sample_count > 0) {
        inspect(policy, &policy->samples[policy->sample_count - 1]);
    }
    return allow(policy, range);
}

/* How many of `size` bytes of frames to bet on. The bet that reaches the bound leaves its last
 * frame for a sample, so that the next need not wait. */
static size_t bet_for(huge_policy *policy, size_t size) {
    double density = recent_density(policy);
    size_t bound = policy->dense_bytes / 5 + FRAME_BYTES;
    if (density < WORTH_A_BET || policy->unsettled_bytes >= bound) {
        return 0;
    }
    size_t left = bound - policy->unsettled_bytes;
    size_t most = left + (density >= DENSE_FRACTION ? OVERDRAFT_BYTES : 0);
    return size <= left ? size : least(size - FRAME_BYTES, most) & -FRAME_BYTES;
}

void strata_huge_offer(huge_policy *policy, address_range block, address_range frames) {
    if (range_size(frames) == 0 || is_refused) {
        extend_sample(policy, block);
        return;
    }
    size_t bet = bet_for(policy, range_size(frames));
    allow(policy, (address_range){frames.start, frames.start + bet});
    policy->unsettled_bytes += bet;
    policy->unsampled_bytes += bet;
    if (bet < range_size(frames)) {
        char *end = block.end < frames.end ? block.end : frames.end;
        char *start = block.start > frames.start + bet ? block.start : frames.start + bet;
        add_sample(policy, (address_range){start, end});
    }
}

void strata_huge_withdraw(huge_policy *policy, address_range range, size_t resident) {
    for (size_t i = 0; i < policy->sample_count; i++) {
        huge_sample *sample = &policy->samples[i];
        if (overlap(sample->range, range)) {
            inspect(policy, sample);
            sample->range = (address_range){NULL, NULL};
        }
    }
    forbid(policy, range);
    /* Which bets went with the memory is not known, so they shrink in proportion. */
    size_t all = policy->dense_bytes + policy->unsettled_bytes;
    double staying = resident < all ? (double)(all - resident) / (double)all : 0;
    policy->dense_bytes = (size_t)((double)policy->dense_bytes * staying);
    policy->unsettled_bytes = (size_t)((double)policy->unsettled_bytes * staying);
    policy->unsampled_bytes = least(policy->unsampled_bytes, policy->unsettled_bytes);
}

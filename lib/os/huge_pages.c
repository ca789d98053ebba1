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

/* The huge pages that are there already stay. */
static void forbid_stretch(huge_policy *policy, size_t index) {
    address_range *stretch = &policy->stretches[index];
    strata_os_advise_huge(stretch->start, range_size(*stretch), false);
    memmove(stretch, stretch + 1, (--policy->stretch_count - index) * sizeof *stretch);
}

static bool allow(huge_policy *policy, address_range range) {
    address_range frames = range_of_whole(range, FRAME_BYTES);
    if (range_size(frames) == 0 || is_refused) {
        return false;
    }
    size_t index = 0;
    while (index < policy->stretch_count && policy->stretches[index].end != frames.start) {
        index++;
    }
    if (index == HUGE_STRETCHES) {
        forbid_stretch(policy, 0);
        index--;
    }
    if (index == policy->stretch_count) {
        policy->stretches[policy->stretch_count++].start = frames.start;
    }
    policy->stretches[index].end = frames.end;
    strata_os_advise_huge(frames.start, range_size(frames), true);
    return true;
}

/* ---- Samples ---- */

/* Pages that have only been read pass for dense. Then the sum soon exceeds what is resident. */
static bool is_plausible(size_t dense_bytes) {
    size_t least_resident = dense_bytes - dense_bytes / 8;
    return least_resident < FRAME_BYTES ||
           least_resident - FRAME_BYTES <= strata_os_peak_resident_bytes();
}

/* A dense sample may have huge pages after all: the system collapses it in its own time. */
static bool inspect(huge_policy *policy, huge_sample *sample) {
    size_t size = range_size(sample->range);
    if (!sample->is_dense && size >= LEAST_SAMPLE_BYTES && strata_os_is_dense(sample->range) &&
        is_plausible(policy->dense_bytes + size + sample->bets)) {
        sample->is_dense = true;
        policy->unsettled_bytes -= least(sample->bets, policy->unsettled_bytes);
        policy->dense_bytes += size + sample->bets;
        allow(policy, sample->range);
    }
    return sample->is_dense;
}

/* The newest sample must be dense, and three in four of all. */
static bool has_dense_habits(huge_policy *policy) {
    size_t count = policy->sample_count;
    if (count == 0 || !inspect(policy, &policy->samples[count - 1])) {
        return false;
    }
    size_t sparse = 0;
    for (size_t i = 0; i < count; i++) {
        sparse += !inspect(policy, &policy->samples[i]);
    }
    return sparse <= count / 4;
}

static void add_sample(huge_policy *policy, address_range range) {
    if (policy->sample_count == HUGE_SAMPLES) {
        inspect(policy, &policy->samples[0]);
        memmove(policy->samples, policy->samples + 1, --policy->sample_count * sizeof(huge_sample));
    }
    policy->samples[policy->sample_count++] = (huge_sample){range, policy->unsampled_bytes, false};
    policy->unsampled_bytes = 0;
}

/* A sample takes in the later blocks of its last frame, and any padding between them. */
static void extend_sample(huge_policy *policy, address_range block) {
    if (policy->sample_count == 0) {
        return;
    }
    huge_sample *newest = &policy->samples[policy->sample_count - 1];
    char *frame_end = align_up(newest->range.end, FRAME_BYTES);
    if (!newest->is_dense && block.start >= newest->range.end && block.end <= frame_end) {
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
    if (!has_dense_habits(policy)) {
        return 0;
    }
    size_t bound = policy->dense_bytes / 5 + FRAME_BYTES;
    if (policy->unsettled_bytes >= bound) {
        return 0;
    }
    size_t left = bound - policy->unsettled_bytes;
    return size <= left ? size : least(size - FRAME_BYTES, left + OVERDRAFT_BYTES) & -FRAME_BYTES;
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
        add_sample(policy, (address_range){frames.start + bet, end});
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
    for (size_t i = policy->stretch_count; i > 0; i--) {
        if (overlap(policy->stretches[i - 1], range)) {
            forbid_stretch(policy, i - 1);
        }
    }
    /* Which bets went with the memory is not known, so they shrink in proportion. */
    size_t all = policy->dense_bytes + policy->unsettled_bytes;
    double staying = resident < all ? (double)(all - resident) / (double)all : 0;
    policy->dense_bytes = (size_t)((double)policy->dense_bytes * staying);
    policy->unsettled_bytes = (size_t)((double)policy->unsettled_bytes * staying);
    policy->unsampled_bytes = least(policy->unsampled_bytes, policy->unsettled_bytes);
}

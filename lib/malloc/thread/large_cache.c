#include "lib/malloc/thread/large_cache.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/thread/spare.h"
#include "lib/os/resident.h"

/* A stash that overflows this often with no request between belongs to a thread that is letting go
 * of memory. It is emptied and stays so, in case the thread now goes idle. */
enum { OVERFLOWS_WHEN_LETTING_GO = 3 };

/* One that keeps overflowing may be full of sizes that are no longer wanted. */
enum { OVERFLOWS_WHEN_STALE = 32 };

/* A sample is a system call, which this many calls of malloc and free make negligible. The first
 * samples come sooner, before overflows have moved blocks about and so touched the whole arena. */
enum { SAMPLE_INTERVAL = 1024 };

/* One block tells little, so the estimate is a mean over about this many samples. */
enum { SAMPLES_REMEMBERED = 8 };

/* Resident fractions. The gap between them keeps a run of unusual samples from emptying the stash.
 */
#define SPARSE_BELOW 0.5
#define SPARSE_UNTIL 0.75

/* What the stashes of all threads, and that of one, may hold of blocks that are mostly untouched.
 * These bound what a program can lose by starting to fill its blocks between two samples. */
#define ALL_SPARSE_BYTES (48 * MIB)
#define MAX_SPARSE_BYTES (12 * MIB)

static void sample(span_stash *stash, const span *block) {
    double resident = strata_os_resident_fraction((address_range){block->start, span_end(block)});
    stash->samples += stash->samples < SAMPLES_REMEMBERED;
    stash->resident_fraction += (resident - stash->resident_fraction) / stash->samples;
    stash->is_sparse = stash->resident_fraction < (stash->is_sparse ? SPARSE_UNTIL : SPARSE_BELOW);
    stash->puts_left = stash->samples < SAMPLES_REMEMBERED ? 1U << stash->samples : SAMPLE_INTERVAL;
}

/* Blocks that are mostly untouched cost little to keep. Keeping them even saves memory: the arena
 * would cut them up differently each time, until every page of it had been touched. */
static size_t limit_for(const span_stash *stash, size_t allowance) {
    if (!stash->is_sparse) {
        return allowance;
    }
    return clamp(ALL_SPARSE_BYTES / strata_spare_sharers, allowance, MAX_SPARSE_BYTES);
}

bool strata_stash_offer(strata_pages *heap, span *unused) {
    span_stash *stash = &heap->stash;
    size_t limit = strata_spare_limit(heap);
    if (unused->size > smaller(limit / 2, MAX_STASHED_SIZE) ||
        stash->unasked == OVERFLOWS_WHEN_LETTING_GO) {
        return false;
    }
    if (stash->puts_left == 0) {
        sample(stash, unused);
    }
    limit = limit_for(stash, limit);
    if (stash_bytes(stash) > 2 * limit) {
        strata_stash_flush(heap);
    }
    stash->limit = limit;
    span_set_owner(unused, NULL);
    if (stash_put(stash, unused)) {
        return true;
    }
    if (++stash->unasked == OVERFLOWS_WHEN_LETTING_GO ||
        ++stash->overflows == OVERFLOWS_WHEN_STALE) {
        strata_stash_flush(heap);
    }
    return false;
}

void strata_stash_flush(strata_pages *heap) {
    span_stash *stash = &heap->stash;
    if (stash->limit == 0) {
        return;
    }
    span *all = NULL;
    for (; stash->occupied != 0; stash->occupied &= stash->occupied - 1) {
        span **list = &stash->lists[__builtin_ctzll(stash->occupied)];
        while (*list != NULL) {
            span *unused = *list;
            *list = unused->next;
            unused->next = all;
            all = unused;
        }
    }
    stash_set_bytes(stash, 0);
    stash->limit = 0;
    stash->overflows = 0;
    strata_arena_give(all);
}

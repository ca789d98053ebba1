/* How much a thread's cache of large blocks may hold, and when it is emptied. */
#include "lib/malloc/thread/large_cache.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/purge.h"
#include "lib/malloc/thread/spare.h"
#include "lib/os/process.h"
#include "lib/os/resident.h"

/* A large cache that overflows this often with no request between belongs to a thread that is
 * letting go of memory. It is emptied and stays so, in case the thread now goes idle. */
enum { OVERFLOWS_WHEN_LETTING_GO = 3 };

/* One that keeps overflowing may be full of sizes that are no longer wanted. */
enum { OVERFLOWS_WHEN_STALE = 32 };

/* A sample is a system call, which this much time makes negligible. A thread that starts to fill
 * its blocks slows down, and so is sampled within a few releases. The clock is read after this
 * many. */
enum { SAMPLE_NANOSECONDS = 100000, PUTS_PER_CLOCK_READING = 16 };

/* One block tells little, so the estimate is a mean over about this many samples. */
enum { SAMPLES_REMEMBERED = 8 };

/* So many full blocks in a row overrule that mean. */
enum { FULL_WHEN_HABIT_CHANGES = 4 };

/* Resident fractions. The gap between them keeps a run of unusual samples from emptying the large
 * cache.
 */
#define SPARSE_BELOW 0.5
#define SPARSE_UNTIL 0.75

/* What the caches of all threads, and that of one, may hold of blocks that are mostly untouched.
 * These bound what a program can lose by starting to fill its blocks between two samples. */
#define ALL_SPARSE_BYTES (64 * MIB)
#define MAX_SPARSE_BYTES (12 * MIB)

/* The first samples come at once, before overflows have moved blocks about. */
static bool is_time_to_sample(large_block_cache *cache) {
    bool is_new = cache->samples < SAMPLES_REMEMBERED;
    uint64_t now = strata_os_nanoseconds();
    cache->puts_left = is_new ? cache->samples : PUTS_PER_CLOCK_READING;
    if (!is_new && now - cache->sample_time < SAMPLE_NANOSECONDS) {
        return false;
    }
    cache->sample_time = now;
    return true;
}

static void sample(large_block_cache *cache, const span *block) {
    double resident = strata_os_resident_fraction((address_range){block->start, span_end(block)});
    cache->samples += cache->samples < SAMPLES_REMEMBERED;
    cache->resident_fraction += (resident - cache->resident_fraction) / cache->samples;
    cache->full_in_a_row = resident < DENSE_FRACTION ? 0 : cache->full_in_a_row + 1;
    if (cache->full_in_a_row >= FULL_WHEN_HABIT_CHANGES) {
        cache->resident_fraction = 1;
    } else if (cache->full_in_a_row > 0) {
        cache->puts_left = 0;
        cache->sample_time = 0;
    }
    cache->is_sparse = cache->resident_fraction < (cache->is_sparse ? SPARSE_UNTIL : SPARSE_BELOW);
}

/* For a thread that has begun to fill its blocks. The arena takes the blocks for resident, and
 * would spread the new use over all of them. */
static void give_up_sparse_blocks(strata_pages *heap) {
    strata_large_cache_flush(heap);
    lock(&strata_arena.lock);
    strata_purge_down_to(0);
    unlock(&strata_arena.lock);
}

/* Blocks that are mostly untouched cost little to keep. Keeping them even saves memory: the arena
 * would cut them up differently each time, until every page of it had been touched. */
static size_t limit_for(const large_block_cache *cache, size_t allowance) {
    if (!cache->is_sparse) {
        return allowance;
    }
    return clamp(ALL_SPARSE_BYTES / strata_open_heaps, allowance, MAX_SPARSE_BYTES);
}

bool strata_large_cache_offer(strata_pages *heap, span *unused) {
    large_block_cache *cache = &heap->large_cache;
    size_t limit = strata_spare_limit(heap);
    if (unused->size > smaller(limit / 2, MAX_CACHED_SIZE) ||
        cache->unasked == OVERFLOWS_WHEN_LETTING_GO) {
        return false;
    }
    bool was_sparse = cache->is_sparse;
    if (cache->puts_left == 0 && is_time_to_sample(cache)) {
        sample(cache, unused);
    }
    if (was_sparse && !cache->is_sparse && large_cache_bytes(cache) > limit) {
        give_up_sparse_blocks(heap);
    }
    cache->limit = limit_for(cache, limit);
    cache->puts_left += cache->puts_left == 0; /* for this one */
    span_set_owner(unused, NULL);
    if (large_cache_put(cache, unused)) {
        return true;
    }
    if (++cache->unasked == OVERFLOWS_WHEN_LETTING_GO ||
        ++cache->overflows == OVERFLOWS_WHEN_STALE) {
        strata_large_cache_flush(heap);
    }
    return false;
}

void strata_large_cache_flush(strata_pages *heap) {
    large_block_cache *cache = &heap->large_cache;
    if (cache->limit == 0) {
        return;
    }
    span *all = NULL;
    for (; cache->occupied != 0; cache->occupied &= cache->occupied - 1) {
        span **list = &cache->lists[__builtin_ctzll(cache->occupied)];
        while (*list != NULL) {
            span *unused = *list;
            *list = unused->next;
            unused->next = all;
            all = unused;
        }
    }
    large_cache_set_bytes(cache, 0);
    cache->limit = 0;
    cache->overflows = 0;
    strata_arena_give(all);
}

/* Guard pages, as in Perens's Electric Fence, with sampling as in GWP-ASan.
 *
 *     | inaccessible | paint ... block | paint | inaccessible |
 *                    ^ a page                  ^ a page, less than the alignment after the block
 *
 * A freed block's pages become inaccessible too. A guard costs a page and some microseconds, so
 * three kinds of block get one: all until the budget is spent; then the first from each new stack,
 * since rare paths hide the most mistakes; and a random sample. */
#include "checker/heap/guarded.h"

#include "checker/client.h"
#include "checker/heap/paint.h"
#include "checker/lock.h"
#include "lib/internal/system.h"

#include <sys/mman.h>

enum {
    LEAST_MARGIN = 16 << 10,
    /* At this mean distance between samples, guards add about 2 ns to an allocation. */
    SAMPLING_PERIOD = 4096,
    /* A block counts once more for each this many bytes, since its pages are always fresh. */
    BYTES_PER_COST = 32 << 10,
    /* Each live block takes two of the 65,530 mappings that Linux allows by default. */
    MOST_LIVE = 24000,
};

static span_queue freed_runs[RUN_ORDERS];
static size_t live_count;
static _Atomic uint64_t spent, spent_on_new_stacks;

static uint64_t budget(void) {
    return checker.settings[SETTING_GUARD_BUDGET];
}

static bool spend(_Atomic uint64_t *account, uint64_t cost, uint64_t limit) {
    return *account < limit && atomic_fetch_add(account, cost) < limit;
}

/* Knuth's linear congruential generator. Its seed is fixed, so that a run can be repeated. */
static uint64_t next_random(guard_sampler *sampler) {
    sampler->random = sampler->random * 6364136223846793005U + 1442695040888963407U;
    return sampler->random >> 32;
}

bool should_guard(guard_sampler *sampler, size_t size, bool is_new_stack) {
    uint64_t cost = 1 + size / BYTES_PER_COST;
    uint64_t capped = cost < budget() / 16 + 1 ? cost : budget() / 16 + 1;
    if (spend(&spent, capped, budget())) {
        return true;
    }
    if (sampler->countdown < 0) {
        sampler->countdown = (int64_t)(next_random(sampler) % (2 * capped * SAMPLING_PERIOD));
        return budget() > 0;
    }
    return is_new_stack && spend(&spent_on_new_stacks, capped, budget() / 2);
}

/* Freed runs take no memory, so many can wait before the oldest is used again. */
static span *take_run(unsigned order) {
    span_queue *freed = &freed_runs[order];
    span *run = NULL;
    checker_lock(LOCK_HEAP);
    if (live_count < budget() + budget() / 4 + 1 && live_count < MOST_LIVE) {
        bool has_waited = freed->length > (2 * budget() >> order);
        run = has_waited ? remove_span(freed, freed->first) : take_fresh_run(ARENA_GUARDED, order);
        live_count += run != NULL;
        heap.guarded_allocations += run != NULL;
    }
    checker_unlock(LOCK_HEAP);
    return run;
}

static void close_run(span *run) {
    /* If this fails the pages stay open, and a later use of them is missed. */
    if (mmap((void *)run_start(run), run_bytes(run), PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED) {
        strata_os_discard((void *)run_start(run), run_bytes(run));
    }
    checker_lock(LOCK_HEAP);
    enqueue_span(&freed_runs[run->size_class], run);
    live_count--;
    checker_unlock(LOCK_HEAP);
}

void *guarded_allocate(size_t size, size_t alignment, block_record record) {
    size_t page = strata_os_page_size();
    size_t margin = page > LEAST_MARGIN ? page : LEAST_MARGIN;
    size_t padded = (size + alignment - 1) & ~(alignment - 1);
    size_t open_bytes = (padded + page - 1) & ~(page - 1);
    span *own = alignment > page ? NULL : take_run(order_for(open_bytes + 2 * margin));
    if (own == NULL) {
        return NULL;
    }
    uintptr_t open = run_start(own) + margin;
    if (mprotect((void *)open, open_bytes, PROT_READ | PROT_WRITE) != 0) {
        close_run(own);
        return NULL;
    }
    set_slot_count(own, 0);
    own->first_slot = open + open_bytes - padded;
    own->slot_size = size;
    own->page_size = page;
    own->only_record = record;
    painted_ranges parts = painted_parts(own, ARENA_GUARDED);
    paint(parts.before);
    paint(parts.after);
    void *block = hold(own->first_slot);
    set_slot_count(own, 1);
    return block;
}

void guarded_release(span *own, block_record record) {
    inspect_painted_parts(own, ARENA_GUARDED, record.freed);
    set_record(&own->only_record, record);
    close_run(own);
}

bool lift_guard(uintptr_t address) {
    size_t page = strata_os_page_size();
    return mprotect((void *)(address & ~(page - 1)), page, PROT_READ | PROT_WRITE) == 0;
}

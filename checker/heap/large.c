/* A freed run waits in a quarantine, and then with the free runs of its size. Either keeps its
 * memory only up to a budget: fresh pages are slow, but kept ones make the program larger. */
#include "checker/heap/large.h"

#include "checker/heap/paint.h"
#include "checker/lock.h"
#include "lib/internal/system.h"

enum { QUARANTINE_BYTES = 4 << 20, DIRTY_BYTES = 16 << 20 };

static span_queue quarantine, free_runs[RUN_ORDERS];
static size_t quarantined_bytes, dirty_bytes;

/* The run that was freed last is likeliest to have kept its memory. */
static span *take_run(unsigned order) {
    checker_lock(LOCK_HEAP);
    span *run = free_runs[order].last;
    if (run != NULL) {
        remove_span(&free_runs[order], run);
        dirty_bytes -= run->is_dirty ? run_bytes(run) : 0;
    } else {
        run = take_fresh_run(ARENA_LARGE, order);
    }
    checker_unlock(LOCK_HEAP);
    return run;
}

static void describe(span *own, size_t size, block_record record) {
    set_slot_count(own, 0);
    own->slot_size = size;
    own->only_record = record;
    painted_ranges parts = painted_parts(own, ARENA_LARGE);
    paint(parts.inside);
    paint(parts.after);
    set_slot_count(own, 1);
}

void *large_allocate(size_t size, size_t alignment, bool is_zeroed, block_record record) {
    size_t to_align = alignment > UNIT_BYTES ? alignment : 0;
    span *own = take_run(order_for(to_align + size + LARGE_PAINT_BYTES));
    if (own == NULL) {
        return NULL;
    }
    if (own->slot_count != 0) {
        inspect_painted_parts(own, ARENA_LARGE, 0);
        set_slot_count(own, 0);
        memset((void *)own->first_slot, 0, LARGE_PAINT_BYTES);
    }
    own->first_slot = (run_start(own) + alignment - 1) & ~(alignment - 1);
    if (is_zeroed && own->is_dirty) {
        memset((void *)own->first_slot, 0, size);
    }
    void *block = hold(own->first_slot);
    describe(own, size, record);
    return block;
}

bool large_resize(span *own, size_t size, block_record record) {
    if (order_for(own->first_slot - run_start(own) + size + LARGE_PAINT_BYTES) != own->size_class) {
        return false;
    }
    inspect_painted_parts(own, ARENA_LARGE, record.allocated);
    describe(own, size, record);
    return true;
}

/* Locked pages cannot be discarded, and must be cleared. */
static void discard(span *run) {
    set_slot_count(run, 0);
    if (!strata_os_discard((void *)run_start(run), run_bytes(run))) {
        memset((void *)run_start(run), 0, run_bytes(run));
    }
    run->is_dirty = false;
    describe(run, run->slot_size, run->only_record);
}

static void free_oldest_run(void) {
    span *run = remove_span(&quarantine, quarantine.first);
    quarantined_bytes -= run_bytes(run);
    if (run->is_dirty && dirty_bytes + run_bytes(run) > DIRTY_BYTES) {
        inspect_painted_parts(run, ARENA_LARGE, 0);
        discard(run);
    }
    dirty_bytes += run->is_dirty ? run_bytes(run) : 0;
    enqueue_span(&free_runs[run->size_class], run);
}

void large_release(span *own, block_record record) {
    inspect_painted_parts(own, ARENA_LARGE, record.freed);
    describe(own, own->slot_size, record);
    own->is_dirty = true;
    if (run_bytes(own) > DIRTY_BYTES) {
        discard(own);
    }
    checker_lock(LOCK_HEAP);
    while (quarantined_bytes > QUARANTINE_BYTES) {
        free_oldest_run();
    }
    enqueue_span(&quarantine, own);
    quarantined_bytes += run_bytes(own);
    checker_unlock(LOCK_HEAP);
}

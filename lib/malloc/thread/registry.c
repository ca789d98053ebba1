/* The list of all heaps. When a thread ends, its heap becomes an ORPHAN and keeps the pages that
 * still have live blocks. The next new thread takes over a whole orphan; until then, a running
 * thread that needs a page adopts one from an orphan before it asks the arena. */
#include "lib/malloc/thread/registry.h"

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/observer.h"
#include "lib/malloc/thread/common.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/spare.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

#include <strata/malloc.h>
#include <string.h>

enum { HEAPS_PER_BATCH = 16, ORPHANS_SEARCHED = 8 };

/* So many heaps have pages of their own from the start. Further ones borrow: see common.h. */
enum { HEAPS_BEFORE_BORROWING = 8 };

STRATA_THREAD_LOCAL bool strata_malloc_forking;

static strata_os_lock registry_lock = STRATA_OS_UNLOCKED;
static strata_pages *all_heaps;
static strata_pages *unused_heaps;
static _Atomic(strata_pages *) first_orphan; /* A queue, so that each has its turn. */
static strata_pages *last_orphan;
static strata_pages *fresh_heaps;
static size_t fresh_count;

/* In the child, the heaps of the other threads stay as they are: one may have been halfway through
 * a step that takes no lock. Their pages are still retired as they empty. */
static void before_fork(void) {
    strata_os_acquire(&registry_lock);
    for (strata_pages *heap = all_heaps; heap != NULL; heap = heap->next) {
        strata_os_acquire(&heap->lock);
    }
    strata_os_acquire(&strata_arena.lock);
    strata_malloc_forking = true;
}

static void after_fork(void) {
    strata_malloc_forking = false;
    strata_os_release(&strata_arena.lock);
    for (strata_pages *heap = all_heaps; heap != NULL; heap = heap->next) {
        strata_os_release(&heap->lock);
    }
    strata_os_release(&registry_lock);
}

static strata_pages *create_heap(void) {
    if (fresh_count == 0) {
        fresh_heaps = strata_os_map(HEAPS_PER_BATCH * sizeof *fresh_heaps, 0);
        if (fresh_heaps == NULL) {
            return NULL;
        }
        fresh_count = HEAPS_PER_BATCH;
    }
    strata_pages *heap = &fresh_heaps[--fresh_count];
    heap->lock = (strata_os_lock)STRATA_OS_UNLOCKED;
    if (strata_malloc_forking) {
        strata_os_acquire(&heap->lock); /* after_fork releases every heap's lock. */
    }
    heap->next = all_heaps;
    all_heaps = heap;
    return heap;
}

static strata_pages *next_orphan(void) {
    strata_pages *orphan = first_orphan;
    first_orphan = orphan->next_idle;
    return orphan;
}

static strata_pages *find_heap(bool first_class) {
    if (!first_class && first_orphan != NULL) {
        return next_orphan();
    }
    strata_pages *heap = unused_heaps;
    if (heap != NULL) {
        unused_heaps = heap->next_idle;
        return heap;
    }
    return create_heap();
}

static strata_pages *create_unowned(void) {
    strata_pages *heap = create_heap();
    if (heap != NULL) {
        heap->closed = true;
        heap->limit = SIZE_MAX;
    }
    return heap;
}

strata_pages *strata_registry_create_unowned(void) {
    lock(&registry_lock);
    strata_pages *heap = create_unowned();
    unlock(&registry_lock);
    return heap;
}

static bool has_common_heap(void) {
    if (strata_common_heap == NULL) {
        strata_common_heap = create_unowned();
    }
    return strata_common_heap != NULL;
}

static void prepare(strata_pages *heap, bool first_class) {
    lock(&heap->lock);
    strata_open_heaps++;
    heap->closed = false;
    heap->first_class = first_class;
    heap->stay_mapped = false;
    heap->observed = strata_malloc_observer() != NULL || strata_checker_find();
    heap->borrows = strata_open_heaps > HEAPS_BEFORE_BORROWING && !first_class && !heap->observed &&
                    heap_footprint(heap) == 0 && has_common_heap();
    heap->loans = (loan_ledger){0};
    heap->limit = SIZE_MAX;
    heap->peak_footprint = heap_footprint(heap);
    strata_small_reset_bins(heap);
    unlock(&heap->lock);
}

strata_pages *strata_registry_open(bool first_class) {
    strata_malloc_observe_if_traced(); /* Comes before the lock, since it may allocate. */
    lock(&registry_lock);
    bool first = strata_seal_secret == 0;
    if (first) {
        strata_seal_secret = (uintptr_t)strata_os_seed() | 1;
    }
    strata_pages *heap = find_heap(first_class);
    if (heap != NULL) {
        prepare(heap, first_class);
    }
    unlock(&registry_lock);
    /* The earliest handler runs last before a fork, after those that may wait for a thread that is
     * allocating. */
    if (first) {
        strata_os_around_fork(before_fork, after_fork);
    }
    return heap;
}

/* Files a closed heap. The caller holds the registry's lock. */
static void file_idle(strata_pages *heap) {
    if (heap_footprint(heap) == 0) {
        heap->next_idle = unused_heaps;
        unused_heaps = heap;
        return;
    }
    heap->next_idle = NULL;
    if (first_orphan == NULL) {
        first_orphan = heap;
    } else {
        last_orphan->next_idle = heap;
    }
    last_orphan = heap;
}

void strata_registry_close(strata_pages *heap) {
    lock(&heap->lock);
    heap->closed = true;
    strata_open_heaps--;
    strata_remote_settle(heap);
    strata_spare_trim(heap, 0);
    unlock(&heap->lock);
    lock(&registry_lock);
    file_idle(heap);
    unlock(&registry_lock);
}

static span *adopt_from(strata_pages *orphan, strata_pages *heap, unsigned size_class) {
    if (!try_lock(&orphan->lock)) {
        return NULL;
    }
    strata_remote_settle(orphan);
    span *page = strata_page_fullest(orphan, size_class);
    if (page != NULL) {
        strata_page_transfer(orphan, heap, page);
    }
    unlock(&orphan->lock);
    return page;
}

span *strata_registry_adopt_page(strata_pages *heap, unsigned size_class) {
    if (first_orphan == NULL || !try_lock(&registry_lock)) {
        return NULL;
    }
    span *page = NULL;
    const strata_pages *last = last_orphan;
    for (int searched = 0; searched < ORPHANS_SEARCHED && first_orphan != NULL; searched++) {
        strata_pages *orphan = next_orphan();
        page = adopt_from(orphan, heap, size_class);
        file_idle(orphan);
        if (page != NULL || orphan == last) {
            break;
        }
    }
    unlock(&registry_lock);
    return page;
}

void strata_registry_visit(void (*visit)(strata_pages *heap, void *context), void *context) {
    lock(&registry_lock);
    for (strata_pages *heap = all_heaps; heap != NULL; heap = heap->next) {
        lock(&heap->lock);
        visit(heap, context);
        unlock(&heap->lock);
    }
    unlock(&registry_lock);
}

/* STRATA_MALLOC_STATS is here because every program that allocates links this file. */
static bool statistics_wanted;

/* It is read once, because the environment is not safe to read while a thread changes it. */
static __attribute__((constructor)) void read_environment(void) {
    const char *setting = strata_os_setting("STRATA_MALLOC_STATS");
    statistics_wanted = setting != NULL && strcmp(setting, "0") != 0;
}

static __attribute__((destructor)) void print_at_exit(void) {
    if (statistics_wanted) {
        strata_malloc_print_statistics();
    }
}

#include "lib/malloc/registry.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/misuse.h"
#include "lib/malloc/observer.h"
#include "lib/malloc/small.h"
#include "lib/malloc/spare.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"

/* The heaps share an allowance of spares, so that many idle threads hold little. */
#define ALL_SPARE_BYTES (8 * MIB)
#define MIN_SPARE_BYTES (128 * KIB)
#define MAX_SPARE_BYTES MIB

enum { HEAPS_PER_BATCH = 16, ORPHANS_SEARCHED = 8 };

STRATA_THREAD_LOCAL bool strata_malloc_forking;

static strata_os_lock registry_lock = STRATA_OS_UNLOCKED;
static strata_pages *all_heaps;
static strata_pages *unused_heaps;
static _Atomic(strata_pages *) orphans;
static strata_pages *fresh_heaps;
static size_t fresh_count;
static size_t open_count;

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

static strata_pages *find_heap(heap_role role) {
    strata_pages *heap = orphans;
    if (role == HEAP_THREAD && heap != NULL) {
        orphans = heap->next_idle;
        return heap;
    }
    heap = unused_heaps;
    if (heap != NULL) {
        unused_heaps = heap->next_idle;
        return heap;
    }
    return create_heap();
}

static void prepare(strata_pages *heap, heap_role role) {
    lock(&heap->lock);
    heap->role = role;
    heap->first_class = role == HEAP_FIRST_CLASS;
    heap->stay_mapped = false;
    heap->observed = strata_malloc_observer() != NULL;
    heap->limit = SIZE_MAX;
    heap->spare_limit = clamp(ALL_SPARE_BYTES / ++open_count, MIN_SPARE_BYTES, MAX_SPARE_BYTES);
    heap->peak_footprint = heap_footprint(heap);
    strata_small_reset_bins(heap);
    unlock(&heap->lock);
}

strata_pages *strata_registry_open(heap_role role) {
    strata_malloc_observe_if_traced(); /* Comes before the lock, since it may allocate. */
    lock(&registry_lock);
    bool first = strata_seal_secret == 0;
    if (first) {
        strata_seal_secret = (uintptr_t)strata_os_seed() | 1;
    }
    strata_pages *heap = find_heap(role);
    if (heap != NULL) {
        prepare(heap, role);
    }
    unlock(&registry_lock);
    /* The earliest handler runs last before a fork, after those that may wait for a thread that is
     * allocating. */
    if (first) {
        strata_os_around_fork(before_fork, after_fork);
    }
    return heap;
}

/* Files a heap that nobody uses. The caller holds its lock and the registry's. */
static void file_idle(strata_pages *heap) {
    if (heap_footprint(heap) > 0) {
        heap->role = HEAP_ORPHAN;
        heap->next_idle = orphans;
        orphans = heap;
    } else {
        heap->role = HEAP_UNUSED;
        heap->next_idle = unused_heaps;
        unused_heaps = heap;
    }
}

void strata_registry_close(strata_pages *heap) {
    lock(&registry_lock);
    lock(&heap->lock);
    heap->spare_limit = 0;
    strata_remote_settle(heap);
    strata_spare_trim(heap, 0);
    file_idle(heap);
    open_count--;
    unlock(&heap->lock);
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

/* Makes the orphans after `last` the first, so that each has its turn to be searched. */
static void rotate_orphans(strata_pages *last) {
    strata_pages *tail = last;
    while (tail->next_idle != NULL) {
        tail = tail->next_idle;
    }
    tail->next_idle = orphans;
    orphans = last->next_idle;
    last->next_idle = NULL;
}

span *strata_registry_adopt_page(strata_pages *heap, unsigned size_class) {
    if (atomic_load_explicit(&orphans, memory_order_relaxed) == NULL || !try_lock(&registry_lock)) {
        return NULL;
    }
    span *page = NULL;
    int searched = 0;
    for (strata_pages *orphan = orphans; orphan != NULL && page == NULL;
         orphan = orphan->next_idle) {
        page = adopt_from(orphan, heap, size_class);
        if (page == NULL && ++searched == ORPHANS_SEARCHED) {
            rotate_orphans(orphan);
        }
    }
    unlock(&registry_lock);
    return page;
}

void strata_registry_visit(void (*visit)(strata_pages *heap, void *context), void *context) {
    lock(&registry_lock);
    for (strata_pages *heap = all_heaps; heap != NULL; heap = heap->next) {
        if (heap->role != HEAP_UNUSED) {
            lock(&heap->lock);
            visit(heap, context);
            unlock(&heap->lock);
        }
    }
    unlock(&registry_lock);
}

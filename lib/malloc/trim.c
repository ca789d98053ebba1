/* Giving memory back on request: for malloc_trim, and before an allocation is allowed to fail.
 * Memory moves one layer down at each step, from bins to pages, to the arena, to the system. */
#include "lib/malloc/trim.h"

#include "lib/malloc/arena/address_space.h"
#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/mapping.h"
#include "lib/malloc/arena/purge.h"
#include "lib/malloc/pages/holes.h"
#include "lib/malloc/thread/large_cache.h"
#include "lib/malloc/thread/registry.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/spare.h"
#include "lib/malloc/thread/thread_heap.h"

#include <strata/malloc.h>

static void tidy(strata_pages *heap, void *unused) {
    (void)unused;
    strata_remote_settle(heap);
    strata_spare_trim(heap, 0);
}

void strata_trim_heap(strata_pages *heap) {
    strata_small_flush(heap);
    strata_large_cache_flush(heap);
    lock(&heap->lock);
    tidy(heap, NULL);
    unlock(&heap->lock);
}

void strata_trim_address_space(void) {
    strata_registry_visit(tidy, NULL);
    lock(&strata_arena.lock);
    strata_mapping_drop_parked();
    strata_arena_close_frontier();
    strata_address_space_unmap_free();
    unlock(&strata_arena.lock);
}

static void tidy_and_punch(strata_pages *heap, void *own) {
    strata_remote_settle(heap);
    strata_holes_punch_all(heap, heap == own);
    strata_spare_trim(heap, 0);
}

static size_t returned_so_far(void) {
    lock(&strata_arena.lock);
    size_t returned = strata_arena.totals.returned;
    unlock(&strata_arena.lock);
    return returned;
}

bool strata_malloc_trim(size_t keep) {
    size_t before = returned_so_far();
    strata_pages *own = strata_thread_heap_if_any();
    if (own != NULL) {
        strata_small_flush(own);
        strata_large_cache_flush(own);
    }
    strata_registry_visit(tidy_and_punch, own);
    lock(&strata_arena.lock);
    strata_purge_down_to(keep);
    unlock(&strata_arena.lock);
    return returned_so_far() > before;
}

/* Statistics are gathered when they are asked for, so the fast paths count nothing. */
#include <strata/malloc.h>

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/thread/large_cache.h"
#include "lib/malloc/thread/registry.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/thread_heap.h"
#include "lib/os/process.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    size_t live_bytes;
    size_t page_bytes;
    size_t spare_bytes;
    size_t heaps;
} heap_totals;

static void count_group(heap_totals *totals, const span *page) {
    for (; page != NULL; page = page->next) {
        size_t live = page_live(page) - page->blocked;
        totals->live_bytes += live * page->block_size;
        if (page->former != NULL) {
            totals->live_bytes += (size_t)page_used(page->former) * page->former->block_size;
        }
        totals->page_bytes += page->size;
    }
}

static void count_heap(strata_pages *heap, void *context) {
    heap_totals *totals = context;
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        for (int which = 0; which < GROUP_COUNT; which++) {
            count_group(totals, heap->classes[size_class].groups[which]);
        }
    }
    totals->spare_bytes += heap->spare_bytes + large_cache_bytes(&heap->large_cache);
    totals->heaps += !heap->closed;
}

static strata_malloc_statistics gather(void) {
    strata_pages *own = strata_thread_heap_if_any();
    if (own != NULL) {
        strata_small_flush(own);
        strata_large_cache_flush(own);
    }
    heap_totals heaps = {0};
    strata_registry_visit(count_heap, &heaps);
    lock(&strata_arena.lock);
    arena_totals all = strata_arena.totals;
    unlock(&strata_arena.lock);
    /* Other threads may have moved spans between the two counts. */
    size_t large_bytes = all.taken - smaller(all.taken, heaps.page_bytes + heaps.spare_bytes);
    return (strata_malloc_statistics){
        .live_bytes = heaps.live_bytes + large_bytes + all.mapped,
        .footprint = arena_footprint(&all),
        .peak_footprint = larger(all.peak, arena_footprint(&all)),
        .kept_bytes = all.kept + all.parked + heaps.spare_bytes,
        .returned_bytes = all.returned,
        .address_space = all.reserved + all.mapped + all.parked,
        .mapping_bytes = all.mapped,
        .mapping_blocks = all.mappings,
        .heaps = heaps.heaps,
    };
}

void strata_malloc_get_statistics(strata_malloc_statistics *statistics, size_t size) {
    strata_malloc_statistics gathered = gather();
    memset(statistics, 0, size);
    memcpy(statistics, &gathered, smaller(size, sizeof gathered));
}

void strata_malloc_print_statistics(void) {
    strata_malloc_statistics now = gather();
    char text[512];
    snprintf(text, sizeof text,
             "strata malloc statistics\n"
             "  live bytes     %15zu\n"
             "  footprint      %15zu\n"
             "  peak footprint %15zu\n"
             "  kept bytes     %15zu\n"
             "  returned bytes %15zu\n"
             "  address space  %15zu\n"
             "  mapping bytes  %15zu\n"
             "  mapping blocks %15zu\n"
             "  heaps          %15zu\n",
             now.live_bytes, now.footprint, now.peak_footprint, now.kept_bytes, now.returned_bytes,
             now.address_space, now.mapping_bytes, now.mapping_blocks, now.heaps);
    strata_os_write_error(text);
}

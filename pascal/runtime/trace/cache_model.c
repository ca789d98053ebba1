/* Both drop what was used longest ago. The sets of the cache span one page, and the TLB is a single
 * set, so the counts do not depend on where the system maps the heap. */
#include "pascal/runtime/trace/cache_model.h"

#include "model/live_pages.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>

enum {
    LINE_BYTES = 64,
    CACHE_SETS = LIVE_PAGE_BYTES / LINE_BYTES,
    CACHE_WAYS = 8,
    CACHE_KIB = CACHE_SETS * CACHE_WAYS * LINE_BYTES / 1024,
    TLB_ENTRIES = 64,
};

pas_cache_counts pas_cache;

/* The newest first. No program uses line or page 0, which stands for an empty entry. */
static uint64_t cached_lines[CACHE_SETS][CACHE_WAYS];
static uint64_t mapped_pages[TLB_ENTRIES];

/* Moves `wanted` to the front of the set, and returns whether it had to be brought in. */
static bool misses(uint64_t *set, size_t ways, uint64_t wanted) {
    uint64_t displaced = wanted;
    for (size_t way = 0; way < ways; way++) {
        uint64_t found = set[way];
        set[way] = displaced;
        if (found == wanted) {
            return false;
        }
        displaced = found;
    }
    return true;
}

void pas_touch(const void *address, uint64_t bytes) {
    uint64_t end = (uintptr_t)address + bytes;
    for (uint64_t line = (uintptr_t)address / LINE_BYTES; line * LINE_BYTES < end; line++) {
        pas_cache.accesses++;
        pas_cache.cache_misses += misses(cached_lines[line % CACHE_SETS], CACHE_WAYS, line);
        pas_cache.tlb_misses += misses(mapped_pages, TLB_ENTRIES, line / CACHE_SETS);
    }
}

void pas_report_cache_model(void) {
    pas_print_statistic("cache misses (model)",
                        "%" PRIu64 " of %" PRIu64 " accesses; %d KiB, %d ways, %d-byte lines",
                        pas_cache.cache_misses, pas_cache.accesses, CACHE_KIB, CACHE_WAYS,
                        LINE_BYTES);
    pas_print_statistic("TLB misses (model)", "%" PRIu64 "; %d entries, 4 KiB pages",
                        pas_cache.tlb_misses, TLB_ENTRIES);
}

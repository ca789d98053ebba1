/* The getters take no lock, since clients call them from hooks that hold it. */
#include "lib/libgc/statistics.h"

#include "lib/libgc/finalization/finalize.h"
#include "lib/libgc/finalization/links.h"
#include "lib/libgc/marking/roots.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/sizing.h"
#include "lib/libgc/threads/threads.h"

#include <string.h>

boehm_accounts boehm_counts;

static bool is_timing;

static size_t total_of(boehm_census census) {
    return census.scanned_bytes + census.plain_bytes;
}

void boehm_count_collection(boehm_census survivors, uint64_t nanoseconds) {
    boehm_accounts *counts = &boehm_counts;
    size_t held = saturating_sub(total_of(counts->survivors) + counts->allocated, counts->freed);
    *counts = (boehm_accounts){
        .allocated_before = counts->allocated_before + counts->allocated,
        .reclaimed = saturating_sub(held, total_of(survivors)),
        .reclaimed_before = counts->reclaimed_before + counts->reclaimed,
        .survivors = survivors,
        .nanoseconds = counts->nanoseconds + (is_timing ? nanoseconds : 0),
    };
    if (boehm_settings.prints_statistics) {
        GC_log_printf("GC #%lu freed %zu KiB in %lu us; heap %zu KiB, with %zu KiB to scan and "
                      "%zu KiB pointer-free\n",
                      GC_gc_no, counts->reclaimed / GC_KIB, (unsigned long)(nanoseconds / 1000),
                      boehm_heap_bytes() / GC_KIB, survivors.scanned_bytes / GC_KIB,
                      survivors.plain_bytes / GC_KIB);
    }
}

STRATA_API size_t GC_get_heap_size(void) {
    return boehm_heap_bytes();
}

STRATA_API size_t GC_get_free_bytes(void) {
    return boehm_headroom();
}

STRATA_API size_t GC_get_unmapped_bytes(void) {
    return saturating_sub(boehm_peak_heap_bytes(), boehm_heap_bytes());
}

STRATA_API size_t GC_get_obtained_from_os_bytes(void) {
    size_t tables = boehm_blocks.top * (sizeof(gc_block) + sizeof(gc_row));
    return boehm_peak_heap_bytes() + tables;
}

STRATA_API size_t GC_get_memory_use(void) {
    return blocks_used_bytes(&boehm_blocks);
}

STRATA_API size_t GC_get_bytes_since_gc(void) {
    return boehm_counts.allocated + (boehm_self != NULL ? boehm_self->caches.reused_bytes : 0);
}

STRATA_API size_t GC_get_expl_freed_bytes_since_gc(void) {
    return boehm_counts.freed + (boehm_self != NULL ? boehm_self->caches.freed_bytes : 0);
}

STRATA_API size_t GC_get_total_bytes(void) {
    return boehm_counts.allocated_before + GC_get_bytes_since_gc();
}

STRATA_API void GC_incr_bytes_allocd(size_t bytes) {
    boehm_counts.allocated += bytes;
}

STRATA_API void GC_incr_bytes_freed(size_t bytes) {
    boehm_counts.freed += bytes;
}

static void store_if_wanted(GC_word *place, size_t value) {
    if (place != NULL) {
        *place = value;
    }
}

STRATA_API void GC_get_heap_usage_safe(GC_word *heap, GC_word *free_bytes, GC_word *unmapped,
                                       GC_word *since_collection, GC_word *total) {
    boehm_lock();
    store_if_wanted(heap, GC_get_heap_size());
    store_if_wanted(free_bytes, GC_get_free_bytes());
    store_if_wanted(unmapped, GC_get_unmapped_bytes());
    store_if_wanted(since_collection, GC_get_bytes_since_gc());
    store_if_wanted(total, GC_get_total_bytes());
    boehm_unlock();
}

/* The client's structure may be older and shorter, or newer and longer. */
STRATA_API size_t GC_get_prof_stats_unsafe(struct GC_prof_stats_s *result, size_t bytes) {
    const struct GC_prof_stats_s known = {
        .heapsize_full = boehm_peak_heap_bytes(),
        .free_bytes_full = GC_get_free_bytes() + GC_get_unmapped_bytes(),
        .unmapped_bytes = GC_get_unmapped_bytes(),
        .bytes_allocd_since_gc = GC_get_bytes_since_gc(),
        .allocd_bytes_before_gc = boehm_counts.allocated_before,
        .non_gc_bytes = GC_non_gc_bytes,
        .gc_no = GC_gc_no,
        .markers_m1 = (GC_word)GC_parallel,
        .bytes_reclaimed_since_gc = boehm_counts.reclaimed,
        .reclaimed_bytes_before_gc = boehm_counts.reclaimed_before,
        .expl_freed_bytes_since_gc = GC_get_expl_freed_bytes_since_gc(),
        .obtained_from_os_bytes = GC_get_obtained_from_os_bytes(),
    };
    size_t filled = size_min(bytes, sizeof known);
    if (bytes > 0) {
        memset(result, 0xff, bytes);
        memcpy(result, &known, filled);
    }
    return filled;
}

STRATA_API size_t GC_get_prof_stats(struct GC_prof_stats_s *result, size_t bytes) {
    boehm_lock();
    size_t filled = GC_get_prof_stats_unsafe(result, bytes);
    boehm_unlock();
    return filled;
}

STRATA_API void GC_start_performance_measurement(void) {
    is_timing = true;
}

STRATA_API unsigned long GC_get_full_gc_total_time(void) {
    return boehm_counts.nanoseconds / 1000000;
}

STRATA_API void GC_dump_regions(void) {
    for (size_t number = 0; number < boehm_blocks.top; number++) {
        const gc_block *block = &boehm_blocks.table[number];
        if (holds_cells(block)) {
            GC_printf("%p: kind %u, cells of %zu bytes, %zu of %zu in use\n",
                      (void *)block_start(&boehm_blocks, number), block->kind, block->cell_bytes,
                      count_cells(boehm_blocks.rows[number].live, block), cell_count(block));
        }
    }
}

STRATA_API void GC_dump_finalization(void) {
    boehm_dump_links();
    boehm_dump_finalizers();
}

void GC_dump_named(const char *name) {
    if (name != NULL) {
        GC_printf("***GC Dump %s\n", name);
    } else {
        GC_printf("***GC Dump collection #%lu\n", GC_gc_no);
    }
    GC_printf("Heap: %zu bytes, %zu free, %zu given back\n", GC_get_heap_size(),
              GC_get_free_bytes(), GC_get_unmapped_bytes());
    boehm_dump_roots();
    GC_dump_regions();
}

STRATA_API void GC_dump(void) {
    boehm_lock();
    GC_dump_named(NULL);
    boehm_unlock();
}

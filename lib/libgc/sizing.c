#include "lib/libgc/sizing.h"

#include "lib/libgc/finalization/finalize.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/statistics.h"
#include "lib/os/capacity.h"

#define LEAST_GROWTH (256 * GC_KIB)
#define LEAST_INTERVAL (512 * GC_KIB)

/* The heap shrinks when it is more than this many times what it needs, and this much over. */
#define SPARE_FACTOR 3
#define SPARE_BYTES (32 * GC_MIB)

static size_t container_limit = SIZE_MAX;
static size_t heap_bytes;
static size_t peak_bytes;
static size_t requested_bytes;           /* the client has asked for a heap of this size */
static size_t interval = LEAST_INTERVAL; /* to allocate between collections */

size_t boehm_heap_bytes(void) {
    return heap_bytes;
}

size_t boehm_peak_heap_bytes(void) {
    return peak_bytes;
}

size_t boehm_headroom(void) {
    return saturating_sub(heap_bytes, blocks_used_bytes(&boehm_blocks));
}

static size_t most_bytes(void) {
    size_t limit =
        boehm_settings.most_heap_bytes != 0 ? boehm_settings.most_heap_bytes : container_limit;
    return size_min(limit - limit % BLOCK_BYTES, boehm_blocks.bytes);
}

static void set_heap_bytes(size_t bytes) {
    GC_on_heap_resize_proc listener = GC_on_heap_resize;
    bool has_changed = bytes != heap_bytes;
    heap_bytes = bytes;
    peak_bytes = size_max(peak_bytes, bytes);
    if (has_changed && listener != NULL) {
        listener(bytes);
    }
}

/* The rest of a huge page is resident anyway. */
static size_t rounded(size_t bytes) {
    return size_round_up(bytes, bytes > SMALL_HEAP_BYTES ? FRAME_BYTES : LEAST_GROWTH);
}

void boehm_start_sizing(void) {
    container_limit = strata_os_container_room();
    requested_bytes = size_min(boehm_settings.initial_heap_bytes, most_bytes());
    heap_bytes = size_min(rounded(size_max(requested_bytes, 1)), most_bytes());
    peak_bytes = heap_bytes;
}

/* Freeing puts a collection off, but not for ever: it leaves fragments. */
static size_t spent_bytes(void) {
    const boehm_accounts *counts = &boehm_counts;
    size_t kept = saturating_sub(counts->allocated, counts->freed);
    return size_max(kept, counts->allocated / 8) + counts->registered;
}

bool boehm_is_collection_due(void) {
    const boehm_accounts *counts = &boehm_counts;
    if (GC_dont_gc || counts->allocated == 0) {
        return false;
    }
    if (GC_dont_expand) {
        return true;
    }
    if (boehm_settings.collects_only_on_request) {
        return false;
    }
    size_t spent = spent_bytes();
    return spent >= size_max(interval, boehm_settings.least_bytes_between) ||
           (spent >= interval / 2 && boehm_finalizers_urge_collection(counts->allocated));
}

bool boehm_grow_for(size_t bytes) {
    size_t needed = blocks_used_bytes(&boehm_blocks) + bytes;
    if (needed <= heap_bytes || needed > most_bytes()) {
        return false;
    }
    set_heap_bytes(size_min(rounded(needed), most_bytes()));
    return true;
}

size_t boehm_lead_bytes(void) {
    size_t top = boehm_blocks.top << BLOCK_SHIFT;
    size_t lead = size_min(top / 16, MOST_LEAD_BYTES);
    size_t to_come = size_max(boehm_headroom(), saturating_sub(interval, spent_bytes()));
    bool is_needed = lead <= to_come && top + lead + FRAME_BYTES <= most_bytes();
    return is_needed ? lead - lead % FRAME_BYTES : 0;
}

STRATA_API int GC_expand_hp(size_t bytes) {
    GC_init();
    boehm_lock();
    bool fits = bytes <= saturating_sub(most_bytes(), heap_bytes);
    if (fits) {
        set_heap_bytes(heap_bytes + size_round_up(bytes, BLOCK_BYTES));
        requested_bytes = size_min(requested_bytes + bytes, heap_bytes);
    }
    boehm_unlock();
    return fits;
}

void boehm_limit_footprint(void) {
    size_t tolerance = size_max(heap_bytes / 16, FRAME_BYTES);
    if (blocks_footprint(&boehm_blocks) > heap_bytes + tolerance && !boehm_settings.never_shrinks) {
        strata_gc_blocks_trim(&boehm_blocks, boehm_headroom());
    }
}

/* Clients tune GC_free_space_divisor by libgc's estimate of a collection's work, so this is that
 * estimate. libgc then overshoots as it grows, and spends more on its tables; the bonus puts
 * part of that memory to use. */
static size_t interval_for(boehm_census survivors, size_t root_bytes) {
    size_t work = 2 * survivors.scanned_bytes + survivors.plain_bytes / 4 + root_bytes;
    size_t quota = work / size_max(GC_free_space_divisor, 1);
    size_t whole = survivors.scanned_bytes + survivors.plain_bytes + quota;
    size_t bonus = size_max(whole / 14, size_min(whole / 6, 3 * GC_MIB));
    return size_max(quota + bonus, LEAST_INTERVAL);
}

static size_t shrunk_size(boehm_shrinking shrinking) {
    size_t used = blocks_used_bytes(&boehm_blocks);
    if (shrinking == SHRINK_FULLY) {
        requested_bytes = 0;
        return used;
    }
    size_t needed = used + interval;
    if (heap_bytes <= size_max(SPARE_FACTOR * needed, needed + SPARE_BYTES)) {
        return heap_bytes;
    }
    size_t kept = shrinking == SHRINK_SLOWLY ? heap_bytes / 2 : needed;
    return size_min(rounded(size_max(kept, requested_bytes)), heap_bytes);
}

void boehm_resize(boehm_census survivors, size_t root_bytes, boehm_shrinking shrinking) {
    interval = interval_for(survivors, root_bytes);
    size_t bytes = boehm_settings.never_shrinks ? heap_bytes : shrunk_size(shrinking);
    if (bytes < heap_bytes) {
        set_heap_bytes(bytes);
        boehm_give_back(boehm_headroom());
    }
}

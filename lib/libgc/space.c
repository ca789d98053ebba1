/* Finding memory for a request: from the free blocks, or after a collection, or by growing. */
#include "lib/libgc/space.h"

#include "lib/gc/base/list.h"
#include "lib/gc/spaces/pool.h"
#include "lib/libgc/collect.h"
#include "lib/libgc/marking/parallel.h"
#include "lib/libgc/report.h"
#include "lib/libgc/settings.h"
#include "lib/libgc/sizing.h"
#include "lib/libgc/statistics.h"
#include "lib/libgc/threads/threads.h"
#include "lib/os/capacity.h"

gc_blocks boehm_blocks;

STRATA_API void *GC_least_plausible_heap_addr = (void *)UINTPTR_MAX;
STRATA_API void *GC_greatest_plausible_heap_addr;

static strata_os_lock lock = STRATA_OS_UNLOCKED;
static size_t machine_bytes;

/* libgc takes no lock in a program with one thread, whose hooks can therefore make any call. */
static STRATA_THREAD_LOCAL unsigned lock_depth;

void boehm_lock(void) {
    if (lock_depth++ == 0) {
        strata_os_acquire(&lock);
    }
}

void boehm_unlock(void) {
    if (--lock_depth == 0) {
        strata_os_release(&lock);
    }
}

STRATA_API void GC_alloc_lock(void) {
    boehm_lock();
}

STRATA_API void GC_alloc_unlock(void) {
    boehm_unlock();
}

void boehm_start_space(void) {
    gc_blocks *blocks = &boehm_blocks;
    machine_bytes = strata_os_memory_bytes();
    /* Addresses cost nothing, and pages that the client never touches cost nothing either. */
    bool has_started =
        strata_gc_hold_reserve() &&
        strata_gc_blocks_start(blocks, size_max(4 * machine_bytes, 64 * GC_KIB * GC_MIB));
    blocks->pager.memory.holds_code = boehm_settings.has_executable_pages != 0;
    blocks->pager.minds_pauses = true; /* It takes small pages while huge ones are slow to come. */
    /* The space's own address turns up in roots, so nothing may live there. */
    size_t dirty_count = 0;
    if (!has_started || strata_gc_pool_take(blocks, 1, BLOCK_SMALL, &dirty_count) == NO_BLOCK) {
        boehm_abort("strata libgc: the system refuses memory for the heap");
    }
    GC_least_plausible_heap_addr = blocks->start;
    GC_greatest_plausible_heap_addr = blocks->start + blocks->bytes;
}

/* What has been tried for one request. */
typedef struct remedies {
    bool has_collected;
    GC_word last_resorts;
} remedies;

/* Takes the next step towards space for `bytes` more, and returns false if none is left. */
static bool make_space(size_t bytes, remedies *tried) {
    if (!tried->has_collected && boehm_is_collection_due()) {
        tried->has_collected = true;
        boehm_collect(boehm_settings.should_stop, SHRINK_SLOWLY);
        return true;
    }
    if (boehm_grow_for(bytes)) {
        return true;
    }
    if (!GC_dont_gc && tried->last_resorts++ <= GC_max_retries) {
        tried->has_collected = true;
        boehm_empty_caches(&boehm_self->caches);
        boehm_empty_caches(&boehm_common_caches);
        boehm_collect(boehm_never_stop, SHRINK_SLOWLY);
        return true;
    }
    return false;
}

static void warn_of_exhaustion(void) {
    boehm_warn("GC Warning: out of memory, with a heap of %lu MiB\n", boehm_heap_bytes() / GC_MIB);
}

/* Clearing fresh pages can take the system longer than the client takes to fill them. */
static void fetch_ahead_of(const gc_cursor *cursor) {
    size_t number = block_number(&boehm_blocks, cursor->base);
    bool starts_page = (number << BLOCK_SHIFT) % FRAME_BYTES == 0;
    if (starts_page && boehm_has_helpers() && cursor->is_zero && number + 1 == boehm_blocks.top) {
        size_t lead = boehm_lead_bytes();
        if (lead > 0 &&
            strata_gc_pool_advise_ahead(&boehm_blocks, cursor->base + lead + FRAME_BYTES)) {
            boehm_request_page(cursor->base + lead);
        }
    }
}

size_t boehm_find_block(gc_cursor *cursor, unsigned kind, unsigned size_class) {
    boehm_refuse_while_marking();
    remedies tried = {0};
    do {
        size_t bytes =
            strata_gc_blocks_lend(&boehm_blocks, cursor, kind, size_class, boehm_headroom());
        if (bytes > 0) {
            boehm_counts.allocated += bytes;
            fetch_ahead_of(cursor);
            return bytes;
        }
    } while (make_space(BLOCK_BYTES, &tried));
    warn_of_exhaustion();
    return 0;
}

char *boehm_find_large(size_t bytes, unsigned kind, size_t *dirty_bytes) {
    boehm_refuse_while_marking();
    /* Beyond this the system would grant the addresses, and kill the program for using them. */
    if (bytes <= machine_bytes) {
        bytes = size_round_up(bytes, BLOCK_BYTES);
        remedies tried = {0};
        do {
            char *cell = strata_gc_blocks_take_large(&boehm_blocks, bytes, kind, boehm_headroom(),
                                                     dirty_bytes);
            if (cell != NULL) {
                boehm_counts.allocated += bytes;
                boehm_limit_footprint();
                return cell;
            }
        } while (make_space(bytes, &tried));
    }
    warn_of_exhaustion();
    return NULL;
}

/* All that describes a free block is zero, or is never read. */
static void discard_tables(size_t first, size_t end) {
    gc_blocks *blocks = &boehm_blocks;
    strata_gc_discard((char *)&blocks->table[first], (char *)&blocks->table[end]);
    strata_gc_discard((char *)&blocks->rows[first], (char *)&blocks->rows[end]);
    end = size_min(end, boehm_helpers_marks_bytes() / sizeof(gc_row));
    if (first < end) {
        strata_gc_discard((char *)&boehm_helpers_rows[first], (char *)&boehm_helpers_rows[end]);
    }
}

void boehm_give_back(size_t keep) {
    gc_blocks *blocks = &boehm_blocks;
    strata_gc_blocks_trim(blocks, keep);
    for (size_t first = 0, end = 0; end < blocks->top;) {
        first = bits_find(blocks->used, end, blocks->top, false);
        end = bits_find(blocks->used, first, blocks->top, true);
        discard_tables(first, end);
    }
    char *top = block_start(blocks, blocks->top);
    char *end = blocks->advised_end > top ? blocks->advised_end : align_up(top, FRAME_BYTES);
    strata_gc_pager_discard(&blocks->pager, (address_range){top, end});
    blocks->advised_end = NULL;
}

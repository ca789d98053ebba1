/* A heap: what one thread allocates from. Each thread has one, and strata_pages_create makes more.
 *
 *     small blocks:  bins  <->  pages in groups  <->  spare spans  <->  the arena
 *     large blocks:  the large cache  <->  the arena
 *
 * PRIVATE: only the thread that is using the heap touches its bins, its large cache and the
 *          `free` lists of its pages, and it needs no lock for that.
 * GUARDED: the groups, the spares, the large blocks and the footprint change under `lock`. Another
 *          thread takes it only to tidy up for an owner that is idle or gone.
 * LASTING: a heap's memory is reused only for another heap, so a late notice finds one there. */
#ifndef LIB_MALLOC_THREAD_HEAP_H
#define LIB_MALLOC_THREAD_HEAP_H

#include "lib/malloc/arena/span.h"
#include "lib/malloc/lock.h"

#include <strata/pages.h>

/* Pages are grouped by how many of their blocks are live. */
typedef enum { GROUP_DENSE, GROUP_HALF, GROUP_SPARSE, GROUP_FULL, GROUP_COUNT } fullness_group;

/* Released blocks of one page of another heap, waiting to go there together. */
typedef struct {
    span *page;
    strata_free_block *first;
    strata_free_block *last;
    uint32_t count;
    uint32_t limit;
} remote_batch;

typedef struct {
    span *groups[GROUP_COUNT];
    size_t page_bytes;
    size_t drained;        /* pages that the owner has thinned out since it last filled the bin */
    size_t extra_capacity; /* the blocks that the bin takes beyond its usual number */
} class_pages;

/* See large_cache.h. */
enum { LARGE_CACHE_LISTS = 64 };

typedef struct {
    uint64_t occupied;
    _Atomic size_t bytes;
    size_t limit;       /* as it was when that was last looked up */
    unsigned overflows; /* since it was last emptied */
    unsigned unasked;   /* overflows since the last request for a large block */
    unsigned puts_left; /* until the slow path is next taken */
    uint64_t sample_time;
    unsigned full_in_a_row; /* of the samples */
    unsigned samples;
    bool is_sparse;
    double resident_fraction;       /* of the blocks sampled lately */
    span *lists[LARGE_CACHE_LISTS]; /* list n holds spans of n + 1 slices */
} large_block_cache;

/* What decides when a heap's pages are punched unasked: see holes.h. */
typedef struct {
    size_t thinned_bytes; /* of pages that have lost blocks since the last time */
    size_t regret;        /* grows with each punched page that was filled again, or emptied */
    uint64_t time;
} punch_history;

/* What a thread has had of each size class from the common heap: see common.h. */
typedef struct {
    uint16_t held[CLASS_COUNT]; /* blocks */
    uint8_t trips[CLASS_COUNT]; /* each stops counting at its largest value */
} loan_ledger;

/* A thread that allocates little touches only the first system page of this.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct strata_pages {
    _Alignas(SMALLEST_SYSTEM_PAGE) strata_bin bins[CLASS_COUNT];
    loan_ledger loans;
    bool observed; /* see observer.h */
    bool stay_mapped;
    bool first_class;
    bool holds_samples;     /* see sampling.h */
    bool borrows;           /* from the common heap */
    size_t drained_bytes;   /* of pages that the owner has thinned out since it last filled a bin */
    size_t extra_bin_bytes; /* what the classes' `extra_capacity` comes to */

    strata_os_lock lock;
    span *spares; /* the newest first */
    size_t spare_bytes;
    bool letting_go;    /* of memory, so it may soon be idle and should keep few spares */
    span *large_blocks; /* of a first-class heap */
    _Atomic size_t footprint;
    _Atomic size_t peak_footprint;
    size_t limit;
    size_t sparse_bytes; /* in pages in the sparse groups */

    /* The registry's lock guards these. */
    strata_pages *next;
    strata_pages *next_idle;

    /* Pages whose group other threads' releases have made wrong; pushed without a lock. */
    _Alignas(64) _Atomic(span *) noticed;
    _Atomic size_t noticed_bytes;
    _Atomic bool closed; /* no thread is using it */

    _Alignas(64) punch_history punching;
    unsigned donor_class; /* where the search for a page to recut starts */
    class_pages classes[CLASS_COUNT];
    remote_batch batches[CLASS_COUNT];
    large_block_cache large_cache;
};

_Static_assert(offsetof(strata_pages, closed) < SMALLEST_SYSTEM_PAGE, "an idle thread's part");
_Static_assert(offsetof(strata_pages, bins) == 0, "inline calls find the bins at the start");

static inline size_t heap_footprint(const strata_pages *heap) {
    return atomic_load_explicit(&heap->footprint, memory_order_relaxed);
}

static inline bool heap_can_grow(const strata_pages *heap, size_t bytes) {
    return bytes <= heap->limit && heap_footprint(heap) <= heap->limit - bytes;
}

static inline void heap_count_growth(strata_pages *heap, size_t bytes) {
    size_t footprint = heap_footprint(heap) + bytes;
    atomic_store_explicit(&heap->footprint, footprint, memory_order_relaxed);
    if (footprint > atomic_load_explicit(&heap->peak_footprint, memory_order_relaxed)) {
        atomic_store_explicit(&heap->peak_footprint, footprint, memory_order_relaxed);
    }
}

static inline void heap_count_shrinkage(strata_pages *heap, size_t bytes) {
    STRATA_ASSERT(bytes <= heap_footprint(heap));
    atomic_store_explicit(&heap->footprint, heap_footprint(heap) - bytes, memory_order_relaxed);
}

#endif

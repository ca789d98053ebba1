/* GC_malloc and its kin. A small object comes from the thread's cache for its kind and size
 * (cache.h), with no lock. An empty cache, or a large object, takes the lock and may collect. */
#include "lib/libgc/allocation/allocate.h"

#include "lib/libgc/allocation/kinds.h"
#include "lib/libgc/finalization/finalize.h"
#include "lib/libgc/report.h"
#include "lib/libgc/threads/threads.h"
#include "lib/os/resident.h"

#include <errno.h>
#include <string.h>

/* GC_malloc_many stops adding to a list at this size. */
enum { BATCH_BYTES = 2048 };

static size_t padding;
static uint8_t class_by_size[LARGEST_CELL]; /* of the padded size */

static unsigned class_of_cell(size_t bytes) {
    return class_for(&boehm_blocks, size_round_up(bytes, GRANULE_BYTES));
}

void boehm_start_allocation(void) {
    padding = GC_all_interior_pointers != 0;
    for (size_t bytes = 0; bytes < LARGEST_CELL; bytes++) {
        class_by_size[bytes] = (uint8_t)class_of_cell(bytes + padding);
    }
}

size_t boehm_padded(size_t bytes, unsigned kind) {
    return saturating_add(bytes, is_uncollectable(kind) ? 0 : padding);
}

STRATA_API size_t GC_get_size_map_at(int bytes) {
    return bytes >= 0 && bytes < LARGEST_CELL ? strata_gc_class_bytes(class_by_size[bytes])
                                              : SIZE_MAX;
}

/* Sees that the cache has a ready or a freed cell. Fails if memory has run out. */
static bool stock(boehm_caches *caches, unsigned kind, unsigned size_class) {
    boehm_cache *cache = &caches->of[kind][size_class];
    bool has_finalized = false;
    while (cache->ready == 0 && cache->freed == NULL && !boehm_cache_advance(cache)) {
        if (!has_finalized && boehm_has_ready_finalizers()) {
            /* Finalizers may allocate and free, so the cache needs another look. */
            has_finalized = true;
            boehm_offer_finalizers();
            continue;
        }
        boehm_lock();
        bool is_filled = boehm_fill_cache(caches, kind, size_class);
        boehm_unlock();
        if (!is_filled) {
            return false;
        }
    }
    return true;
}

static void *take_freed(boehm_caches *caches, boehm_cache *cache) {
    void **cell = in_register(cache->freed);
    cache->freed = *cell;
    keep_order();
    *cell = NULL;
    cache->freed_bytes = saturating_sub(cache->freed_bytes, cache->cell_bytes);
    caches->reused_bytes += cache->cell_bytes;
    return cell;
}

static bool should_borrow(const boehm_thread *self, unsigned kind, unsigned size_class) {
    const boehm_cache *own = &self->caches.of[kind][size_class];
    size_t count = self->borrowed[size_class];
    return self->borrows && count < UINT8_MAX &&
           count * strata_gc_class_bytes(size_class) < BLOCK_BYTES && own->block == NULL &&
           own->freed == NULL;
}

static void *borrow(boehm_thread *self, unsigned kind, unsigned size_class) {
    boehm_caches *common = &boehm_common_caches;
    boehm_cache *cache = &common->of[kind][size_class];
    void *cell = NULL;
    self->borrowed[size_class]++;
    boehm_lock();
    while (cell == NULL) {
        if (cache->ready != 0 || boehm_cache_advance(cache)) {
            cell = cache_take_ready(cache);
        } else if (cache->freed != NULL) {
            cell = take_freed(common, cache);
        } else if (!boehm_fill_cache(common, kind, size_class)) {
            break;
        }
    }
    boehm_unlock();
    return cell;
}

static void *take_small(boehm_thread *self, unsigned kind, unsigned size_class) {
    boehm_caches *caches = &self->caches;
    if (should_borrow(self, kind, size_class)) {
        return borrow(self, kind, size_class);
    }
    if (!stock(caches, kind, size_class)) {
        return NULL;
    }
    boehm_cache *cache = &caches->of[kind][size_class];
    return cache->ready != 0 ? cache_take_ready(cache) : take_freed(caches, cache);
}

static void *take_large(size_t bytes, unsigned kind) {
    if (boehm_has_ready_finalizers()) {
        boehm_offer_finalizers();
    }
    size_t dirty_bytes = 0;
    boehm_lock();
    char *cell = boehm_find_large(bytes, kind, &dirty_bytes);
    bool needs_clearing = cell != NULL && boehm_kinds[kind].is_cleared;
    /* Only a conservative scan can be let loose on what the blocks held before. */
    if (needs_clearing && kind >= FIRST_CLIENT_KIND) {
        strata_os_clear(cell, dirty_bytes);
        needs_clearing = false;
    }
    boehm_unlock();
    if (needs_clearing) {
        strata_os_clear(cell, dirty_bytes);
    }
    return cell;
}

void *boehm_take_cell(size_t bytes, unsigned kind) {
    boehm_thread *self = this_thread();
    void *cell = bytes <= LARGEST_CELL ? take_small(self, kind, class_of_cell(bytes))
                                       : take_large(bytes, kind);
    if (cell != NULL && is_uncollectable(kind)) {
        __atomic_fetch_add(&GC_non_gc_bytes, block_of(cell)->cell_bytes, __ATOMIC_RELAXED);
    }
    return cell;
}

GC_OUT_OF_LINE void *allocate_slowly(size_t bytes, unsigned kind) {
    this_thread(); /* Starting the collector settles the padding. */
    void *cell = boehm_take_cell(boehm_padded(bytes, kind), kind);
    return cell != NULL ? cell : GC_oom_fn(bytes);
}

GC_OUT_OF_LINE void *allocate_unready(size_t bytes, unsigned kind, boehm_cache *cache) {
    if (cache->freed != NULL) {
        return take_freed(&boehm_self->caches, cache);
    }
    return boehm_cache_advance(cache) ? cache_take_ready(cache) : allocate_slowly(bytes, kind);
}

/* For a kind that is collectable. */
GC_INLINE void *allocate(size_t bytes, unsigned kind) {
    boehm_thread *self = boehm_self;
    if (GC_USUALLY(bytes < LARGEST_CELL && self != NULL)) {
        boehm_cache *cache = &self->caches.of[kind][class_by_size[bytes]];
        return GC_USUALLY(cache->ready != 0) ? cache_take_ready(cache)
                                             : allocate_unready(bytes, kind, cache);
    }
    return allocate_slowly(bytes, kind);
}

static unsigned checked_kind(int kind) {
    if (kind < 0 || kind >= KIND_COUNT) {
        boehm_abort("strata libgc: no such kind of object");
    }
    return (unsigned)kind;
}

STRATA_API void *GC_malloc(size_t bytes) {
    return allocate(bytes, KIND_NORMAL);
}

STRATA_API void *GC_malloc_atomic(size_t bytes) {
    return allocate(bytes, KIND_ATOMIC);
}

STRATA_API void *GC_malloc_uncollectable(size_t bytes) {
    return allocate_slowly(bytes, KIND_UNCOLLECTABLE);
}

STRATA_API void *GC_malloc_atomic_uncollectable(size_t bytes) {
    return allocate_slowly(bytes, KIND_ATOMIC_UNCOLLECTABLE);
}

void *GC_malloc_kind(size_t bytes, int kind) {
    unsigned known = checked_kind(kind);
    return is_uncollectable(known) ? allocate_slowly(bytes, known) : allocate(bytes, known);
}

/* These differ in libgc only by how they lock, or by a hint. */
#define SAME_AS(function) STRATA_API __attribute__((alias(#function)))
SAME_AS(GC_malloc) void *GC_malloc_ignore_off_page(size_t bytes);
SAME_AS(GC_malloc) void *GC_malloc_stubborn(size_t bytes);
SAME_AS(GC_malloc_atomic) void *GC_malloc_atomic_ignore_off_page(size_t bytes);
SAME_AS(GC_malloc_kind) void *GC_malloc_kind_global(size_t bytes, int kind);
SAME_AS(GC_malloc_kind) void *GC_generic_malloc(size_t bytes, int kind);
SAME_AS(GC_malloc_kind) void *GC_generic_malloc_ignore_off_page(size_t bytes, int kind);
SAME_AS(GC_malloc_kind) void *GC_generic_or_special_malloc(size_t bytes, int kind);

STRATA_API void *GC_generic_malloc_uncollectable(size_t bytes, int kind) {
    if (!is_uncollectable(checked_kind(kind))) {
        boehm_abort("strata libgc: GC_generic_malloc_uncollectable needs an uncollectable kind");
    }
    return allocate_slowly(bytes, (unsigned)kind);
}

/* Moves the ready cells to the end of a list, and returns its new end. */
static void **append_ready(boehm_cache *cache, void **end) {
    char *base = cache->base;
    size_t cell_bytes = cache->cell_bytes;
    uint64_t cells = cache->ready;
    void **first = (void **)(base + lowest_bit(cells) * cell_bytes);
    void **last = first;
    while ((cells &= cells - 1) != 0) {
        *last = base + lowest_bit(cells) * cell_bytes;
        last = *last;
        fetch_successor(last, cell_bytes);
    }
    *last = NULL;
    keep_order();
    *end = first;
    keep_order(); /* HELD */
    cache->ready = 0;
    return last;
}

/* The client has added any padding, and sees to it that the list is traced from `*list`. */
STRATA_API void GC_generic_malloc_many(size_t bytes, int kind, void **list) {
    boehm_caches *caches = &this_thread()->caches;
    unsigned known = checked_kind(kind);
    if (bytes <= LARGEST_CELL && !is_uncollectable(known)) {
        unsigned size_class = class_of_cell(bytes);
        boehm_cache *cache = &caches->of[known][size_class];
        if (!stock(caches, known, size_class)) {
            *list = NULL;
            return;
        }
        if (cache->ready != 0) {
            size_t listed = 0;
            do {
                listed += count_bits(cache->ready) * cache->cell_bytes;
                list = append_ready(cache, list);
            } while (listed < BATCH_BYTES && boehm_cache_advance(cache));
            return;
        }
    }
    void **cell = boehm_take_cell(bytes, known);
    if (cell != NULL) {
        *cell = NULL;
    }
    *list = cell;
}

STRATA_API void *GC_malloc_many(size_t bytes) {
    this_thread();
    void *list = NULL;
    GC_generic_malloc_many(boehm_padded(bytes, KIND_NORMAL), KIND_NORMAL, &list);
    return list;
}

/* Cells whose size is a power of two are aligned to it, and larger ones to a block. */
STRATA_API void *GC_memalign(size_t alignment, size_t bytes) {
    if (alignment <= GRANULE_BYTES) {
        return GC_malloc(bytes);
    }
    this_thread();
    size_t needed = size_max(boehm_padded(bytes, KIND_NORMAL), alignment);
    size_t cell_bytes = GRANULE_BYTES;
    while (cell_bytes < size_min(needed, BLOCK_BYTES)) {
        cell_bytes *= 2;
    }
    void *cell = alignment <= BLOCK_BYTES
                     ? boehm_take_cell(size_max(cell_bytes, needed), KIND_NORMAL)
                     : NULL;
    return cell != NULL ? cell : GC_oom_fn(bytes);
}

STRATA_API int GC_posix_memalign(void **result, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    *result = GC_memalign(alignment, bytes);
    return *result != NULL ? 0 : ENOMEM;
}

STRATA_API char *GC_strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = GC_malloc_atomic(length + 1);
    if (copy == NULL) {
        errno = ENOMEM;
        return NULL;
    }
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

STRATA_API char *GC_strdup(const char *text) {
    return text != NULL ? GC_strndup(text, strlen(text)) : NULL;
}

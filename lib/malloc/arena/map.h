/* The map from any address to its span: a two-level table with one entry for each slice.
 *
 * An entry:  63    descriptor / 128    21 20  slice  13 12  class  5 4   1   0
 *           |                            | in the page |           |     | free |
 *
 * MAPPED: every slice of a page has an entry; so have the first and last slice of a free span, and
 * the first slice of any other. All other entries are 0. The class is 0 except in the pages of
 * threads' heaps, so one entry tells `free` whether a block may go into a bin, and which. It is 0
 * there too for a slice in which an offset does not tell enough: see holes.h and recut.h. */
#ifndef LIB_MALLOC_ARENA_MAP_H
#define LIB_MALLOC_ARENA_MAP_H

#include "lib/malloc/arena/span.h"

/* Linux places nothing higher unless it is asked to, however wide the machine's addresses are. */
#define ADDRESS_BITS 48
#define LEAF_SHIFT 31
#define LEAF_COUNT ((size_t)1 << (ADDRESS_BITS - LEAF_SHIFT))
#define LEAF_SLICES ((size_t)1 << (LEAF_SHIFT - SLICE_SHIFT))

typedef uint64_t map_entry;
#define ENTRY_FREE ((map_entry)1)
#define ENTRY_CLASS_SHIFT 5 /* so that masking gives the offset of the bin */
#define ENTRY_SPAN_SHIFT 21
#define MAX_PAGE_BYTES ((size_t)1 << ENTRY_SPAN_SHIFT)

typedef struct {
    _Atomic map_entry entries[LEAF_SLICES];
    uint64_t resident[LEAF_SLICES / 64]; /* see residency.h */
} map_leaf;

extern __attribute__((visibility("hidden"))) _Atomic(map_leaf *) strata_map_root[LEAF_COUNT];

static inline map_leaf *map_leaf_of(uintptr_t address) {
    uint64_t index = (uint64_t)address >> LEAF_SHIFT;
    if (STRATA_UNLIKELY(index >= LEAF_COUNT)) {
        return NULL;
    }
    return atomic_load_explicit(&strata_map_root[index], memory_order_acquire);
}

static inline size_t map_slice_of(uintptr_t address) {
    return (address >> SLICE_SHIFT) % LEAF_SLICES;
}

static inline map_entry leaf_get(const map_leaf *leaf, const void *address) {
    return atomic_load_explicit(&leaf->entries[map_slice_of((uintptr_t)address)],
                                memory_order_acquire);
}

static inline map_entry map_get(const void *address) {
    map_leaf *leaf = map_leaf_of((uintptr_t)address);
    return STRATA_UNLIKELY(leaf == NULL) ? 0 : leaf_get(leaf, address);
}

/* The map covers `address`. */
static inline void map_set(const void *address, map_entry entry) {
    map_leaf *leaf = map_leaf_of((uintptr_t)address);
    atomic_store_explicit(&leaf->entries[map_slice_of((uintptr_t)address)], entry,
                          memory_order_release);
}

static inline map_entry entry_for(const span *which) {
    return (map_entry)((uintptr_t)which / SPAN_ALIGNMENT) << ENTRY_SPAN_SHIFT;
}

static inline span *entry_span(map_entry entry) {
    return (span *)(uintptr_t)((entry >> ENTRY_SPAN_SHIFT) * SPAN_ALIGNMENT);
}

static inline unsigned entry_class(map_entry entry) {
    return (uint8_t)(entry >> ENTRY_CLASS_SHIFT);
}

/* How far into its page `address` lies. */
static inline size_t entry_offset(map_entry entry, const void *address) {
    return (entry & (MAX_PAGE_BYTES - SLICE_BYTES)) | ((uintptr_t)address & (SLICE_BYTES - 1));
}

/* strata_os_map, for memory whose address fits an entry. */
void *strata_map_obtain(size_t size, size_t alignment);

/* The arena's lock guards these two. After a successful reserve, covering one slice cannot fail. */
bool strata_map_reserve(void);
bool strata_map_cover(const char *start, size_t size);

#endif

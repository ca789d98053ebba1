/* Leaves of the radix tree from addresses to spans are mapped when the arena first reaches their
 * 2 GiB. */
#include "lib/malloc/arena/map.h"

#include "lib/os/memory.h"

_Atomic(map_leaf *) strata_map_root[LEAF_COUNT];

static map_leaf *reserved_leaf;

void *strata_map_obtain(size_t size, size_t alignment) {
    char *start = strata_os_map(size, alignment);
    if (start != NULL && ((uint64_t)(uintptr_t)start + size - 1) >> ADDRESS_BITS != 0) {
        strata_os_unmap(start, size);
        return NULL;
    }
    return start;
}

bool strata_map_reserve(void) {
    if (reserved_leaf == NULL) {
        reserved_leaf = strata_os_map(sizeof *reserved_leaf, 0);
        if (reserved_leaf == NULL) {
            return false;
        }
    }
    return true;
}

bool strata_map_cover(const char *start, size_t size) {
    size_t last = ((uintptr_t)start + size - 1) >> LEAF_SHIFT;
    for (size_t index = (uintptr_t)start >> LEAF_SHIFT; index <= last; index++) {
        if (atomic_load_explicit(&strata_map_root[index], memory_order_relaxed) == NULL) {
            if (!strata_map_reserve()) {
                return false;
            }
            atomic_store_explicit(&strata_map_root[index], reserved_leaf, memory_order_release);
            reserved_leaf = NULL;
        }
    }
    return true;
}

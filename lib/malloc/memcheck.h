/* Under Valgrind's memcheck, strata_malloc takes its blocks from memcheck's own malloc.
 *
 * Memcheck can be told of another allocator's blocks, but it searches all mapped memory for
 * pointers, so lost blocks would keep each other alive. Of its own blocks it reports everything:
 * where each was allocated and freed, and each that is lost. First-class heaps keep their own
 * blocks, since they free them all at once. */
#ifndef LIB_MALLOC_MEMCHECK_H
#define LIB_MALLOC_MEMCHECK_H

#include "lib/malloc/arena/large.h"
#include "lib/malloc/arena/map.h"
#include "lib/os/checker.h"

/* These two are for when a checker is present. */
bool strata_memcheck_serves(const block_request *request);
bool strata_memcheck_is_serving(void);

void *strata_memcheck_allocate(const block_request *request);

/* Whether the C library's calls, which memcheck has replaced, should be given an address. */
static inline bool memcheck_owns(const void *block) {
    return checker_is_present() && map_get(block) == 0 && strata_memcheck_is_serving();
}

#endif

/* The settings of <strata/malloc.h>. */
#include <strata/malloc.h>

#include "lib/malloc/arena/arena.h"
#include "lib/malloc/arena/large.h"
#include "lib/malloc/arena/purge.h"
#include "lib/os/capacity.h"

bool strata_malloc_set_option(strata_malloc_option option, size_t value) {
    switch (option) {
    case STRATA_MALLOC_KEEP_BYTES:
        lock(&strata_arena.lock);
        strata_arena.keep_bytes = value;
        strata_purge_after_release();
        unlock(&strata_arena.lock);
        return true;
    case STRATA_MALLOC_MAPPING_BYTES:
        strata_large_mapping_bytes = value;
        return true;
    }
    return false;
}

size_t strata_container_room(void) {
    return strata_os_container_room();
}

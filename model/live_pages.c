/* A table of two levels counts the blocks that start or end in each page. The pages between a
 * block's ends are its alone, so a call takes constant time. */
#include "model/live_pages.h"

#include <stddef.h>
#include <sys/mman.h>

enum { LEVEL_BITS = 18, LEVEL_LENGTH = 1 << LEVEL_BITS }; /* two cover 2^48 bytes */

static void *map_level(size_t entry_bytes) {
    void *level = mmap(NULL, LEVEL_LENGTH * entry_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return level == MAP_FAILED ? NULL : level;
}

static uint16_t *count_of(live_pages *live, uint64_t page) {
    if (live->counts == NULL && (live->counts = map_level(sizeof(uint16_t *))) == NULL) {
        return NULL;
    }
    uint16_t **level = &live->counts[(page >> LEVEL_BITS) % LEVEL_LENGTH];
    if (*level == NULL && (*level = map_level(sizeof(uint16_t))) == NULL) {
        return NULL;
    }
    return &(*level)[page % LEVEL_LENGTH];
}

/* `change` is 1 or -1. */
static bool count_end(live_pages *live, uint64_t page, int change) {
    uint16_t *count = count_of(live, page);
    if (count == NULL) {
        return false;
    }
    live->now.pages -= *count != 0;
    *count = (uint16_t)(*count + change);
    live->now.pages += *count != 0;
    return true;
}

static bool count_block(live_pages *live, const void *block, uint64_t bytes, int change) {
    uint64_t first = (uintptr_t)block >> LIVE_PAGE_BITS;
    uint64_t last = ((uintptr_t)block + bytes - 1) >> LIVE_PAGE_BITS;
    if (bytes == 0) {
        return true;
    }
    live->now.bytes += (uint64_t)change * bytes;
    if (first == last) {
        return count_end(live, first, change);
    }
    live->now.pages += (uint64_t)change * (last - first - 1);
    return count_end(live, first, change) && count_end(live, last, change);
}

bool live_pages_add(live_pages *live, const void *block, uint64_t bytes) {
    bool is_counted = count_block(live, block, bytes, 1);
    if (live->now.bytes >= live->at_peak.bytes) {
        live->at_peak = live->now;
    }
    return is_counted;
}

void live_pages_remove(live_pages *live, const void *block, uint64_t bytes) {
    count_block(live, block, bytes, -1);
}

void live_pages_release(live_pages *live) {
    if (live->counts == NULL) {
        return;
    }
    for (size_t index = 0; index < LEVEL_LENGTH; index++) {
        if (live->counts[index] != NULL) {
            munmap(live->counts[index], LEVEL_LENGTH * sizeof(uint16_t));
        }
    }
    munmap(live->counts, LEVEL_LENGTH * sizeof(uint16_t *));
    live->counts = NULL;
}

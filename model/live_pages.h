/* Which pages hold live data, for --stats and for `strata replay`. It takes no memory from malloc,
 * which may be the heap that it watches. */
#ifndef MODEL_LIVE_PAGES_H
#define MODEL_LIVE_PAGES_H

#include <stdbool.h>
#include <stdint.h>

/* On every machine, so that figures can be compared. */
enum { LIVE_PAGE_BITS = 12, LIVE_PAGE_BYTES = 1 << LIVE_PAGE_BITS };

typedef struct page_use {
    uint64_t pages;
    uint64_t bytes;
} page_use;

/* Starts as {0}. */
typedef struct live_pages {
    page_use now;
    page_use at_peak; /* when the bytes were last at their most */
    uint16_t **counts;
} live_pages;

/* Returns false if the system has no memory for the counts. */
bool live_pages_add(live_pages *live, const void *block, uint64_t bytes);
void live_pages_remove(live_pages *live, const void *block, uint64_t bytes);
void live_pages_release(live_pages *live);

/* From 0 to 1; 0 for no pages. */
static inline double page_fullness(page_use use) {
    return use.pages == 0 ? 0 : (double)use.bytes / (double)use.pages / LIVE_PAGE_BYTES;
}

#endif

/* Which pages hold live data, for --stats and for `strata replay`. It takes no memory from malloc,
 * which may be the heap that it watches. */
#ifndef PASCAL_RUNTIME_HEAP_LIVE_PAGES_H
#define PASCAL_RUNTIME_HEAP_LIVE_PAGES_H

#include <stdbool.h>
#include <stdint.h>

/* On every machine, so that figures can be compared. */
enum { PAS_PAGE_BITS = 12, PAS_PAGE_BYTES = 1 << PAS_PAGE_BITS };

typedef struct pas_page_use {
    uint64_t pages;
    uint64_t bytes;
} pas_page_use;

/* Starts as {0}. */
typedef struct pas_live_pages {
    pas_page_use now;
    pas_page_use at_peak; /* when the bytes were last at their most */
    uint16_t **counts;
} pas_live_pages;

/* Returns false if the system has no memory for the counts. */
bool pas_live_pages_add(pas_live_pages *live, const void *block, uint64_t bytes);
void pas_live_pages_remove(pas_live_pages *live, const void *block, uint64_t bytes);
void pas_live_pages_release(pas_live_pages *live);

/* From 0 to 1; 0 for no pages. */
static inline double pas_page_fullness(pas_page_use use) {
    return use.pages == 0 ? 0 : (double)use.bytes / (double)use.pages / PAS_PAGE_BYTES;
}

#endif

/* Recutting: using the gaps of a thinned-out page for blocks of another size.
 *
 *     former page   |S| | | | | |S| | | | | | | |S| |       S is a SURVIVOR: a block still in use
 *     recut page    |blocked|blocked|  free |blocked|
 *
 * The recut page has a new descriptor, and is an ordinary page in which the BLOCKED blocks count as
 * live. The old descriptor stays as its `former`, with no owner. So a survivor is released as into
 * another thread's page, even by a thread that looked it up before the change, and the flag in the
 * former page's `remote` word then sends it here. Its going may free blocks of the recut page.
 *
 * The fast path refuses a survivor because its offset is no multiple of the new size. A slice where
 * one happens to be a multiple is AMBIGUOUS, and takes the slow path.
 *
 * The lock of the recut page's owner guards changes to the survivors. */
#ifndef LIB_MALLOC_PAGES_RECUT_H
#define LIB_MALLOC_PAGES_RECUT_H

#include "lib/malloc/arena/map.h"
#include "lib/malloc/pages/page.h"

/* The caller of these three holds no lock. */

bool strata_recut_is_survivor(const span *former, const void *block);

/* Whether a survivor reaches into the block that starts `offset` bytes into a recut page. */
bool strata_recut_is_blocked(const span *page, size_t offset);

/* Releases a chain of survivors, and returns the blocks of the recut page that this has freed. */
remote_batch strata_recut_release(const remote_batch *chain);

/* The span that a block belongs to, given its entry in the map. */
static inline span *home_of(map_entry entry, const void *block) {
    span *found = entry_span(entry);
    bool is_survivor = found != NULL && !(entry & ENTRY_FREE) && found->former != NULL &&
                       strata_recut_is_survivor(found->former, block);
    return is_survivor ? found->former : found;
}

/* The caller of these holds the heap's lock. */

/* A page with free blocks, recut from one of another class, if the heap has many that are sparse
 * and would otherwise need `size` bytes of fresh memory. May be NULL. The caller is using the heap.
 */
span *strata_recut_page(strata_pages *heap, unsigned size_class, size_t size);

/* A bit for each ambiguous slice of a recut page. */
uint64_t strata_recut_ambiguous_slices(const span *page);

/* For a recut page that is retired. */
void strata_recut_forget_former(span *page);

#endif

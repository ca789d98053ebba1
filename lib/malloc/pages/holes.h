/* Hole punching: giving back the system pages that lie between the live blocks of a page.
 *
 *     blocks   | live | free | free | free | free | free | live |
 *     units    |        |  hole  |  hole  |  hole  |        |
 *
 * A page is divided into at most 64 units, each a whole number of system pages. A free block keeps
 * its link at its start, so one that starts in a hole leaves its list and is VACANT. `holes` has a
 * bit for each unit where vacant blocks start, and they are listed again when the page has no
 * others. They have no seal, so their slices take the slow path, which finds a second release.
 *
 * A running thread uses the `free` lists of its pages without the lock. Another thread can
 * therefore punch out only what is on `remote`, unless the owner has made the page `guarded`.
 *
 * First-class heaps are never punched: they promise to leave a released block's contents alone. */
#ifndef LIB_MALLOC_PAGES_HOLES_H
#define LIB_MALLOC_PAGES_HOLES_H

#include "lib/malloc/pages/block_set.h"
#include "lib/malloc/pages/page.h"

/* Pages of smaller blocks are punched only on request, since they seldom yield much. */
#define PUNCHED_BLOCK_BYTES KIB

/* Whether the block that starts `offset` bytes into the page is vacant. Needs no lock. */
bool strata_holes_is_vacant(const span *page, size_t offset);

/* The caller of each of these holds the heap's lock, and `is_owner` if it is using the heap. */

/* Punches every page that has changed since the last time. */
void strata_holes_punch_all(strata_pages *heap, bool is_owner);

/* Punches the sparse pages if many have been thinned out, and that has not proved useless. */
void strata_holes_punch_if_due(strata_pages *heap, bool is_owner);

/* Takes the vacant blocks of a few holes. */
block_chain strata_holes_refill(strata_pages *heap, span *page);

void strata_holes_note_retired(strata_pages *heap, const span *page);

void strata_holes_add_vacant(block_set *set, const span *page);

/* A bit for each slice in which a vacant block may start. */
uint64_t strata_holes_slices(const span *page);

#endif

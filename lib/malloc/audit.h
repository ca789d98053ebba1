/* Checks of the allocator's invariants, for tests and stress builds. */
#ifndef LIB_MALLOC_AUDIT_H
#define LIB_MALLOC_AUDIT_H

#include "lib/malloc/thread/heap.h"

/* The name of an invariant that does not hold, or NULL. No other thread may be in the allocator. */
const char *strata_malloc_audit(void);

/* Each stops the program if an invariant does not hold. The caller has the structure's lock, and
 * may use the page's `free` list. */
void strata_page_check(const strata_pages *heap, const span *page);
void strata_arena_check(void);

#endif

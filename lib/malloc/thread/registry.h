/* All the heaps of the process: making them, passing them on, and holding them still for fork. */
#ifndef LIB_MALLOC_THREAD_REGISTRY_H
#define LIB_MALLOC_THREAD_REGISTRY_H

#include "lib/malloc/thread/heap.h"

/* A heap for a thread, which is an orphan if there is one, or an empty first-class heap. NULL on
 * failure. */
strata_pages *strata_registry_open(bool first_class);

/* A heap that no thread will ever own, like that of common.h. NULL on failure. */
strata_pages *strata_registry_create_unowned(void);

/* Takes back a heap whose bins are empty. That of a thread becomes an orphan, and keeps its pages
 * for others to adopt; a first-class heap has none left. */
void strata_registry_close(strata_pages *heap);

/* Moves an orphan's page with free blocks to `heap`, whose lock the caller holds. May be NULL. */
span *strata_registry_adopt_page(strata_pages *heap, unsigned size_class);

/* Calls `visit` for each heap with that heap's lock held. */
void strata_registry_visit(void (*visit)(strata_pages *heap, void *context), void *context);

#endif

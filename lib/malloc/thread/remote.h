/* Releasing blocks into the pages of another heap, without a lock. */
#ifndef LIB_MALLOC_THREAD_REMOTE_H
#define LIB_MALLOC_THREAD_REMOTE_H

#include "lib/malloc/thread/heap.h"

/* The caller of these three holds no lock. */

/* Releases one block at once. */
void strata_remote_release(span *page, strata_free_block *block);

/* Releases a block through the sender's batch, so that a run of them costs one atomic step. */
void strata_remote_post(strata_pages *sender, span *page, strata_free_block *block);

/* Sends the batch of one size class on its way. */
void strata_remote_flush(strata_pages *sender, unsigned size_class);

/* Returns a chain to the remote list that it came from. The caller holds the owner's lock. */
void strata_remote_put_back(const remote_batch *chain);

/* Regroups the pages that the heap has notices for. The caller holds its lock. */
void strata_remote_settle(strata_pages *heap);

#endif

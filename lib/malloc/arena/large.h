/* Large blocks: each is a span of the arena or a mapping. The caller holds no lock.
 *
 * A first-class heap owns and lists its large blocks. Those of threads have no owner, and go to
 * the large cache of whichever thread releases them. */
#ifndef LIB_MALLOC_ARENA_LARGE_H
#define LIB_MALLOC_ARENA_LARGE_H

#include "lib/malloc/thread/heap.h"

/* Passed by address: copying one just after filling it in stalls the processor. */
typedef struct {
    size_t size; /* at most MAX_REQUEST, as is the alignment */
    size_t alignment;
    size_t slack;  /* more bytes, to be had if possible */
    size_t filled; /* the caller will write this many bytes at its start */
    bool zeroed;
    bool growing; /* the block replaces a smaller one, and may well grow again */
} block_request;

/* STRATA_MALLOC_MAPPING_BYTES */
extern _Atomic size_t strata_large_mapping_bytes;

/* NULL on failure. */
void *strata_large_allocate(strata_pages *heap, const block_request *request);

/* `heap` is the caller's own, or NULL if it has none. */
void strata_large_release(strata_pages *heap, span *block);

/* Resizes a block without copying it, if that can be done. Its start may change. */
bool strata_large_resize(span *block, size_t size);

#endif

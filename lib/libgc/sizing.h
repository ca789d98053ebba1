/* How large the heap is, and when to collect. The heap's size is an allowance of blocks: memory is
 * committed only as they are used. A collection is considered only when the allowance is spent. */
#ifndef LIB_LIBGC_SIZING_H
#define LIB_LIBGC_SIZING_H

#include "lib/libgc/marking/mark_bits.h"

/* So much of the heap does without huge pages, whose rounding would weigh on it. */
#define SMALL_HEAP_BYTES (4 * GC_MIB)

#define MOST_LEAD_BYTES (4 * FRAME_BYTES)

typedef enum boehm_shrinking { SHRINK_SLOWLY, SHRINK_AT_ONCE, SHRINK_FULLY } boehm_shrinking;

void boehm_start_sizing(void);

/* These three need no lock. */
size_t boehm_heap_bytes(void);
size_t boehm_peak_heap_bytes(void);
size_t boehm_headroom(void);

bool boehm_is_collection_due(void);

/* Grows the heap so that it has `bytes` of headroom. Fails if it may not, or has that already. */
bool boehm_grow_for(size_t bytes);

/* How far beyond its last block the heap's memory is worth fetching in advance: whole huge pages,
 * a small part of the heap, and no more than it will take before the next collection. */
size_t boehm_lead_bytes(void);

/* Gives back free blocks that large cells have passed over, if they take much beyond the heap. */
void boehm_limit_footprint(void);

/* After a collection, plans the next. */
void boehm_resize(boehm_census survivors, size_t root_bytes, boehm_shrinking shrinking);

#endif

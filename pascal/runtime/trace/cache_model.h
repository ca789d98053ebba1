/* A model of a small cache and TLB. A traced program tells it of each use of a field, an element,
 * a heap object or a var parameter; plain variables are taken to be in registers. */
#ifndef PASCAL_RUNTIME_TRACE_CACHE_MODEL_H
#define PASCAL_RUNTIME_TRACE_CACHE_MODEL_H

#include <stdint.h>

typedef struct pas_cache_counts {
    uint64_t accesses; /* a use counts once for each cache line that it covers */
    uint64_t cache_misses;
    uint64_t tlb_misses;
} pas_cache_counts;

extern pas_cache_counts pas_cache;

void pas_touch(const void *address, uint64_t bytes);
void pas_report_cache_model(void);

/* The same place, to read or to assign to. */
#define TOUCHED(...)                                                                               \
    (*({                                                                                           \
        __auto_type Place = &(__VA_ARGS__);                                                        \
        pas_touch(Place, sizeof *Place);                                                           \
        Place;                                                                                     \
    }))

#endif

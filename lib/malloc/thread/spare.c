/* A small cache of empty pages, so that a thread whose use swings does not take the arena's lock
 * for each page. */
#include "lib/malloc/thread/spare.h"

#include "lib/malloc/arena/arena.h"

#define ALL_SPARE_BYTES (12 * MIB)
#define MIN_SPARE_BYTES (32 * KIB)
#define IDLE_SPARE_BYTES (256 * KIB)
#define MAX_SPARE_BYTES MIB /* until threads contend for the arena */

enum { SPARES_SEARCHED = 48 };

_Atomic size_t strata_open_heaps;

size_t strata_spare_limit(const strata_pages *heap) {
    if (heap->closed) {
        return 0;
    }
    size_t portion =
        larger((uint32_t)ALL_SPARE_BYTES / (uint32_t)strata_open_heaps, MIN_SPARE_BYTES);
    return strata_arena.contended ? smaller(portion, ALL_SPARE_BYTES / 3)
                                  : smaller(portion, MAX_SPARE_BYTES);
}

span *strata_spare_take(strata_pages *heap, size_t least, size_t most) {
    span *spare = heap->spares;
    for (int seen = 0; spare != NULL && seen < SPARES_SEARCHED; spare = spare->next, seen++) {
        if (spare->size >= least && spare->size <= most) {
            span_list_remove(&heap->spares, spare);
            heap->spare_bytes -= spare->size;
            spare->resident = spare->size;
            return spare;
        }
    }
    return NULL;
}

void strata_spare_put(strata_pages *heap, span *unused) {
    unused->kind = SPAN_SPARE;
    span_set_owner(unused, NULL);
    span_list_push(&heap->spares, unused);
    heap->spare_bytes += unused->size;
    size_t limit = strata_spare_limit(heap);
    if (heap->letting_go) {
        limit = smaller(limit, IDLE_SPARE_BYTES);
    }
    if (heap->spare_bytes > limit) {
        strata_spare_trim(heap, limit - limit / 4);
    }
}

void strata_spare_trim(strata_pages *heap, size_t keep) {
    size_t kept = 0;
    span **link = &heap->spares;
    while (*link != NULL && kept + (*link)->size <= keep) {
        kept += (*link)->size;
        link = &(*link)->next;
    }
    span *surplus = *link;
    *link = NULL;
    heap_count_shrinkage(heap, heap->spare_bytes - kept);
    heap->spare_bytes = kept;
    strata_arena_give(surplus);
}

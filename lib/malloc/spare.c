#include "lib/malloc/spare.h"

#include "lib/malloc/arena.h"

span *strata_spare_take(strata_pages *heap, size_t least, size_t most) {
    for (span *spare = heap->spares; spare != NULL; spare = spare->next) {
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
    if (heap->spare_bytes > heap->spare_limit) {
        strata_spare_trim(heap, heap->spare_limit / 2);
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

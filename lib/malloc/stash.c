#include "lib/malloc/stash.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/spare.h"

static size_t stashed(const strata_pages *heap) {
    return atomic_load_explicit(&heap->stash_bytes, memory_order_relaxed);
}

static void set_stashed(strata_pages *heap, size_t bytes) {
    atomic_store_explicit(&heap->stash_bytes, bytes, memory_order_relaxed);
}

span *strata_stash_take(strata_pages *heap, size_t size) {
    heap->stash_overflows = 0;
    span *found = strata_span_set_fit(&heap->stash, size);
    if (found == NULL || found->size > size + size / 4) {
        return NULL;
    }
    strata_span_set_remove(&heap->stash, found);
    set_stashed(heap, stashed(heap) - found->size);
    found->kind = SPAN_LARGE;
    found->resident = found->size;
    return found;
}

/* A stash that overflows twice with no request between belongs to a thread that is letting go of
 * memory. It stays empty, in case the thread now goes idle. */
bool strata_stash_offer(strata_pages *heap, span *unused) {
    size_t limit = strata_spare_limit(heap);
    if (unused->size > limit / 2 || heap->stash_overflows == 2) {
        return false;
    }
    if (stashed(heap) + unused->size > limit) {
        strata_stash_flush(heap);
        heap->stash_overflows++;
        return false;
    }
    unused->kind = SPAN_SPARE;
    span_set_owner(unused, NULL);
    strata_span_set_add(&heap->stash, unused);
    set_stashed(heap, stashed(heap) + unused->size);
    return true;
}

void strata_stash_flush(strata_pages *heap) {
    span *list = NULL;
    span *unused = NULL;
    while ((unused = strata_span_set_fit(&heap->stash, SLICE_BYTES)) != NULL) {
        strata_span_set_remove(&heap->stash, unused);
        unused->next = list;
        list = unused;
    }
    set_stashed(heap, 0);
    strata_arena_give(list);
}

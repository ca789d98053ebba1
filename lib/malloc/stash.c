#include "lib/malloc/stash.h"

#include "lib/malloc/arena.h"
#include "lib/malloc/spare.h"

/* A stash that overflows this often with no request between belongs to a thread that is letting go
 * of memory. It is emptied and stays so, in case the thread now goes idle. */
enum { OVERFLOWS_WHEN_LETTING_GO = 3 };

/* One that keeps overflowing may be full of sizes that are no longer wanted. */
enum { OVERFLOWS_WHEN_STALE = 32 };

bool strata_stash_offer(strata_pages *heap, span *unused) {
    span_stash *stash = &heap->stash;
    size_t limit = strata_spare_limit(heap);
    if (unused->size > smaller(limit / 2, MAX_STASHED_SIZE) ||
        stash->unasked == OVERFLOWS_WHEN_LETTING_GO) {
        return false;
    }
    stash->limit = limit;
    span_set_owner(unused, NULL);
    if (stash_put(stash, unused)) {
        return true;
    }
    if (++stash->unasked == OVERFLOWS_WHEN_LETTING_GO ||
        ++stash->overflows == OVERFLOWS_WHEN_STALE) {
        strata_stash_flush(heap);
    }
    return false;
}

void strata_stash_flush(strata_pages *heap) {
    span_stash *stash = &heap->stash;
    if (stash->limit == 0) {
        return;
    }
    span *all = NULL;
    for (; stash->occupied != 0; stash->occupied &= stash->occupied - 1) {
        span **list = &stash->lists[__builtin_ctzll(stash->occupied)];
        while (*list != NULL) {
            span *unused = *list;
            *list = unused->next;
            unused->next = all;
            all = unused;
        }
    }
    stash_set_bytes(stash, 0);
    stash->limit = 0;
    stash->overflows = 0;
    strata_arena_give(all);
}

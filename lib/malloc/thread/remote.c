/* Remote frees, by the free-list sharding of mimalloc (Leijen, Zorn and de Moura) and the
 * batching of snmalloc (Liétar and others).
 *
 * Each page has a second free list, onto which any thread may push with one compare-and-swap;
 * the owner takes the whole list with one atomic step. The owner does not scan its pages for
 * such blocks. Instead, a push that may have changed a page's fullness group also pushes the
 * page on the owner's stack of NOTICES, which the owner reads when it next refills a bin. */
#include "lib/malloc/thread/remote.h"

#include "lib/malloc/misuse.h"
#include "lib/malloc/pages/holes.h"
#include "lib/malloc/pages/recut.h"
#include "lib/malloc/thread/common.h"
#include "lib/os/checker.h"

#define BATCH_BYTES (16 * KIB)

/* An owner that lets notices for this many bytes of pages pile up is taken to be idle. */
#define NEGLECTED_BYTES (256 * KIB)

/* Returns the heap that got the notice, if it is closed or neglecting them. */
static strata_pages *send_notice(span *page) {
    strata_pages *owner = atomic_load_explicit(&page->owner, memory_order_acquire);
    size_t size = page->size;
    span *top = atomic_load_explicit(&owner->noticed, memory_order_relaxed);
    do {
        page->next_noticed = top;
    } while (!atomic_compare_exchange_weak(&owner->noticed, &top, page));
    size_t waiting = atomic_fetch_add_explicit(&owner->noticed_bytes, size, memory_order_relaxed);
    return waiting >= NEGLECTED_BYTES || owner->closed ? owner : NULL;
}

void strata_remote_settle(strata_pages *heap) {
    if (atomic_load_explicit(&heap->noticed, memory_order_relaxed) == NULL) {
        return;
    }
    atomic_store_explicit(&heap->noticed_bytes, 0, memory_order_relaxed);
    span *page = atomic_exchange(&heap->noticed, NULL);
    while (page != NULL) {
        span *next = page->next_noticed;
        if (span_owner(page) == heap) {
            atomic_fetch_and(&page->remote, ~REMOTE_NOTICED);
            strata_page_regroup(heap, page);
        } else {
            send_notice(page); /* It was adopted while the notice was on its way. */
        }
        page = next;
    }
}

typedef enum { PUSHED, PUSHED_AND_NOTICED, RECUT } push_result;

/* Puts a chain on the page's remote list. Unless the caller must then send the notice, the page may
 * be gone already. The first chain always sends one, which covers the case that the owner is
 * changing the counts just now. */
static push_result push_chain(const remote_batch *chain) {
    span *page = chain->page;
    STRATA_ASSERT(chain->count > 0 && chain->count <= page->capacity);
    uintptr_t key = strata_seal_key(page->size_class);
    uint64_t first = (uint64_t)((char *)chain->first - page->start) << 32;
    uint64_t old = atomic_load_explicit(&page->remote, memory_order_acquire);
    uint64_t new = 0;
    do {
        if (old & REMOTE_RECUT) {
            return RECUT;
        }
        uint32_t count = remote_count(old) + chain->count;
        bool misfiled = remote_count(old) == 0 ||
                        page_used(page) <= count + page_vacant(page) + page_regroup_at(page);
        strata_block_seal(chain->last, remote_first(page, old), key);
        new = first | count | (misfiled ? REMOTE_NOTICED : old & REMOTE_NOTICED);
    } while (!atomic_compare_exchange_weak(&page->remote, &old, new));
    return (new & ~old &REMOTE_NOTICED) != 0 ? PUSHED_AND_NOTICED : PUSHED;
}

void strata_remote_put_back(const remote_batch *chain) {
    if (push_chain(chain) == PUSHED_AND_NOTICED) {
        send_notice(chain->page);
    }
}

static void deliver(const remote_batch *chain) {
    checker_pause();
    push_result result = push_chain(chain);
    checker_resume();
    span *page = chain->page;
    if (result == RECUT) {
        remote_batch freed = strata_recut_release(chain);
        page = freed.page;
        result = freed.count > 0 ? push_chain(&freed) : PUSHED;
    }
    strata_pages *idle = result == PUSHED_AND_NOTICED ? send_notice(page) : NULL;
    if (idle != NULL && try_lock(&idle->lock)) {
        strata_remote_settle(idle);
        strata_holes_punch_if_due(idle, false);
        unlock(&idle->lock);
    }
}

void strata_remote_release(span *page, strata_free_block *block) {
    deliver(&(remote_batch){.page = page, .first = block, .last = block, .count = 1});
}

void strata_remote_flush(strata_pages *sender, unsigned size_class) {
    remote_batch *waiting = &sender->batches[size_class];
    if (waiting->page != NULL) {
        deliver(waiting);
        waiting->page = NULL;
    }
}

void strata_remote_post(strata_pages *sender, span *page, strata_free_block *block) {
    unsigned size_class = page->size_class;
    remote_batch *waiting = &sender->batches[size_class];
    if (waiting->page != page) {
        if (common_takes_back(sender, page)) {
            strata_remote_release(page, block);
            return;
        }
        strata_remote_flush(sender, size_class);
        uint32_t limit = (uint32_t)BATCH_BYTES / page->block_size;
        *waiting = (remote_batch){.page = page, .last = block, .limit = limit};
    }
    strata_block_seal(block, waiting->first, sender->bins[size_class].key);
    waiting->first = block;
    if (++waiting->count >= waiting->limit) {
        strata_remote_flush(sender, size_class);
    }
}

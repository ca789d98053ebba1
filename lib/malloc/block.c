/* The slow paths. Every request that a bin cannot serve ends here, whatever its size or heap, so
 * this is also where a failure is retried and where observers and memory checkers hear of a
 * block. */
#include "lib/malloc/block.h"

#include "lib/malloc/arena/map.h"
#include "lib/malloc/memcheck.h"
#include "lib/malloc/observer.h"
#include "lib/malloc/sampling.h"
#include "lib/malloc/thread/small.h"
#include "lib/malloc/thread/thread_heap.h"
#include "lib/malloc/trim.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/resident.h"

#include <errno.h>
#include <string.h>

/* The least gap after a block in which a memory checker can catch an overrun. */
enum { CHECKED_GAP = 16 };

static void *try_allocate(strata_pages *heap, const block_request *request) {
    if (!is_small(request->size, request->alignment)) {
        return strata_large_allocate(heap, request);
    }
    unsigned size_class = aligned_class(request->size, request->alignment);
    return request->zeroed ? strata_small_allocate_zeroed(heap, size_class, request->size)
                           : strata_small_allocate(heap, size_class);
}

static void *try_with_slack(strata_pages *heap, block_request request) {
    request.size += request.slack;
    return try_allocate(heap, &request);
}

static void *allocate_from(strata_pages *heap, const block_request *request) {
    void *block = request->slack > 0 ? try_with_slack(heap, *request) : try_allocate(heap, request);
    if (block == NULL) {
        strata_trim_heap(heap);
        block = try_allocate(heap, request);
    }
    if (block == NULL && heap_can_grow(heap, request->size + MAX_SMALL_SIZE)) {
        strata_trim_address_space();
        block = try_allocate(heap, request);
    }
    if (block != NULL && heap->observed && strata_malloc_observer() != NULL) {
        strata_pages *owner = heap->first_class ? heap : NULL;
        strata_malloc_observer()->allocated(owner, block, request->size, request->alignment);
    }
    return block;
}

static void *allocate_from_thread(const block_request *request) {
    strata_pages *heap = strata_thread_heap_enter();
    if (heap == NULL) {
        strata_trim_address_space();
        heap = strata_thread_heap_enter();
    }
    if (heap == NULL) {
        return NULL;
    }
    void *block = allocate_from(heap, request);
    strata_thread_heap_leave(heap);
    return block;
}

static void *allocate(strata_pages *heap, const block_request *request) {
    return heap != NULL ? allocate_from(heap, request) : allocate_from_thread(request);
}

static size_t usable_size_of(const void *block) {
    return block_usable_size(entry_span(map_get(block)));
}

static void *allocate_checked(strata_pages *heap, block_request request) {
    if (heap == NULL && strata_memcheck_serves(&request)) {
        return strata_memcheck_allocate(&request);
    }
    bool zeroed = request.zeroed;
    request.zeroed = false;
    request.slack += CHECKED_GAP;
    checker_pause();
    void *block = allocate(heap, &request);
    checker_resume();
    if (block == NULL) {
        return NULL;
    }
    strata_checker_forbid(block, usable_size_of(block));
    strata_checker_allow(block, request.size);
    return zeroed ? memset(block, 0, request.size) : block;
}

void *strata_block_allocate(strata_pages *heap, const block_request *request) {
    void *block = NULL;
    if (request->size <= MAX_REQUEST && request->alignment <= MAX_REQUEST) {
        block = strata_checker_find() ? allocate_checked(heap, *request) : allocate(heap, request);
    }
    if (block == NULL) {
        errno = ENOMEM;
    }
    return block;
}

static strata_pages *first_class_owner(const span *home) {
    return home->first_class ? span_owner(home) : NULL;
}

void strata_block_release(strata_pages *heap, span *home, void *block) {
    strata_pages *owner = first_class_owner(home);
    const malloc_observer *observer = strata_malloc_observer();
    if (observer != NULL) {
        observer->releasing(owner, block);
    }
    if (home->sampled) {
        strata_sample_forget(home, block);
    }
    if (checker_is_present() && (owner == NULL || !owner->stay_mapped)) {
        strata_checker_forbid(block, block_usable_size(home));
    }
    checker_pause();
    /* No thread's batch or bin may hold a block of a heap that can be destroyed. */
    if (owner == NULL) {
        heap = strata_thread_heap_for_release();
    }
    if (home->kind != SPAN_PAGE) {
        strata_large_release(heap, home);
    } else if (heap == NULL) {
        strata_remote_release(home, block);
    } else {
        small_release_to_page(heap, home, block, heap->bins[home->size_class].key);
    }
    checker_resume();
}

static bool resize_without_copy(span *home, size_t size) {
    size_t usable = block_usable_size(home);
    if (home->kind == SPAN_PAGE) {
        return block_suits(usable, size);
    }
    if (checker_is_present()) {
        return size <= usable && size >= usable / 2;
    }
    /* The slack that a move gave a growing block is not taken away at its next step. */
    if (size <= usable && size + block_slack(size, size + 1) + SLICE_BYTES >= usable) {
        return true;
    }
    /* A move by the system would free the old address before an observer heard of it. */
    if (home->kind == SPAN_MAPPING && strata_malloc_observer() != NULL) {
        return block_suits(usable, size);
    }
    return size > MAX_SMALL_SIZE && size <= MAX_REQUEST && strata_large_resize(home, size);
}

static void *stay_put(span *home, void *block, size_t size) {
    const malloc_observer *observer = strata_malloc_observer();
    if (observer != NULL) {
        observer->resized_in_place(first_class_owner(home), block, size);
    }
    if (checker_is_present()) {
        strata_checker_forbid(block, block_usable_size(home));
        strata_checker_reveal(block, size);
    }
    return home->kind == SPAN_PAGE ? block : home->start;
}

size_t strata_block_reveal(const span *home, const void *block) {
    if (checker_is_present()) {
        strata_checker_reveal(block, block_usable_size(home));
    }
    return block_usable_size(home);
}

/* Copies to zeroed memory, and leaves it untouched where the source is zero too. */
static void move_sparsely(char *to, char *from, size_t size) {
    for (size_t done = 0; done < size; done += SMALLEST_SYSTEM_PAGE) {
        size_t part = smaller(size - done, SMALLEST_SYSTEM_PAGE);
        if (!is_all_zero(from + done, part)) {
            memcpy(to + done, from + done, part);
        }
    }
    /* Pages that have only been read take no memory, but would pass for touched from now on. */
    address_range pages = range_of_whole((address_range){from, from + size}, strata_os_page_size());
    strata_os_discard(pages.start, range_size(pages));
}

/* A block that is filled from its start and then grown may end in slack that it never needed. */
static bool is_sparse(char *block, size_t size) {
    return size >= INSPECTED_BYTES && !checker_is_present() &&
           !strata_os_is_dense((address_range){block, block + size / 2});
}

void *strata_block_resize(span *home, void *block, size_t size) {
    if (resize_without_copy(home, size)) {
        return stay_put(home, block, size);
    }
    int saved = errno;
    strata_pages *owner = first_class_owner(home);
    size_t usable = block_usable_size(home);
    size_t copied = smaller(usable, size);
    bool sparse = owner == NULL && is_sparse(block, copied);
    block_request request = {.size = size,
                             .alignment = BLOCK_ALIGNMENT,
                             .slack = block_slack(usable, size),
                             .filled = sparse ? 0 : copied,
                             .zeroed = sparse,
                             .growing = size > usable};
    void *moved = strata_block_allocate(owner, &request);
    if (moved != NULL) {
        strata_block_reveal(home, block);
        if (sparse) {
            move_sparsely(moved, block, copied);
        } else {
            memcpy(moved, block, copied);
        }
        strata_block_release(owner, home, block);
        return moved;
    }
    /* Shrinking never fails, and the failed allocation may have freed what follows the block. */
    if (size > usable && !resize_without_copy(home, size)) {
        return NULL;
    }
    errno = saved;
    return stay_put(home, block, size);
}

#include "lib/malloc/block.h"

#include "lib/malloc/observer.h"
#include "lib/malloc/small.h"
#include "lib/malloc/thread_heap.h"
#include "lib/malloc/trim.h"

#include <errno.h>
#include <string.h>

/* Pages start on a slice, so every block of a class is aligned to whatever divides its size. */
static unsigned aligned_class(block_request request) {
    unsigned size_class = class_of_size(round_up(larger(request.size, 1), request.alignment));
    while ((size_of_class(size_class) & (request.alignment - 1)) != 0) {
        size_class++;
    }
    return size_class;
}

static void *try_allocate(strata_pages *heap, block_request request) {
    if (request.size > MAX_SMALL_SIZE || request.alignment > SLICE_BYTES) {
        return strata_large_allocate(heap, request);
    }
    void *block = strata_small_allocate(heap, aligned_class(request));
    return block != NULL && request.zeroed ? memset(block, 0, request.size) : block;
}

static strata_pages *if_first_class(strata_pages *heap) {
    return heap != NULL && heap->first_class ? heap : NULL;
}

static void *allocate_from(strata_pages *heap, block_request request) {
    void *block = try_allocate(heap, request);
    if (block == NULL) {
        strata_trim_heap(heap);
        block = try_allocate(heap, request);
    }
    if (block == NULL && heap_can_grow(heap, request.size + MAX_SMALL_SIZE)) {
        strata_trim_address_space();
        block = try_allocate(heap, request);
    }
    if (block != NULL && heap->observed) {
        strata_malloc_observer()->allocated(if_first_class(heap), block, request.size,
                                            request.alignment);
    }
    return block;
}

static void *allocate_from_thread(block_request request) {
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

void *strata_block_allocate(strata_pages *heap, block_request request) {
    void *block = NULL;
    if (request.size <= MAX_REQUEST && request.alignment <= MAX_REQUEST) {
        block = heap != NULL ? allocate_from(heap, request) : allocate_from_thread(request);
    }
    if (block == NULL) {
        errno = ENOMEM;
    }
    return block;
}

static strata_pages *first_class_owner(const span *home) {
    return if_first_class(atomic_load_explicit(&home->owner, memory_order_acquire));
}

void strata_block_release(strata_pages *heap, span *home, void *block) {
    strata_pages *owner = first_class_owner(home);
    const malloc_observer *observer = strata_malloc_observer();
    if (observer != NULL) {
        observer->releasing(owner, block);
    }
    /* No thread's parcel or bin may hold a block of a heap that can be destroyed. */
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
}

static void report_resize(strata_pages *owner, void *block, void *resized, size_t size) {
    const malloc_observer *observer = strata_malloc_observer();
    if (observer != NULL && resized == block) {
        observer->resized_in_place(owner, block, size);
    }
}

static bool resize_without_copy(span *home, size_t size) {
    size_t usable = block_usable_size(home);
    if (home->kind == SPAN_PAGE) {
        return block_suits(usable, size);
    }
    /* The room that a move gave a growing block is not taken away at its next step. */
    if (size <= usable && size >= usable - usable / 3 - SLICE_BYTES) {
        return true;
    }
    /* A move by the system would free the old address before an observer heard of it. */
    bool hidden_move = home->kind == SPAN_MAPPING && strata_malloc_observer() != NULL;
    return size > MAX_SMALL_SIZE && size <= MAX_REQUEST && !hidden_move &&
           strata_large_resize(home, size);
}

static void *allocate_replacement(strata_pages *owner, size_t usable, size_t size) {
    int saved = errno;
    block_request request = {.size = size, .alignment = BLOCK_ALIGNMENT, .growing = size > usable};
    block_request generous = request;
    if (usable < FRAME_BYTES && strata_malloc_observer() == NULL) {
        generous.size = block_size_after_move(usable, size);
    }
    void *block = strata_block_allocate(owner, generous);
    if (block == NULL && generous.size > size) {
        block = strata_block_allocate(owner, request);
    }
    if (block != NULL || size <= usable) {
        errno = saved;
    }
    return block;
}

void *strata_block_resize(span *home, void *block, size_t size) {
    strata_pages *owner = first_class_owner(home);
    size_t usable = block_usable_size(home);
    if (resize_without_copy(home, size)) {
        void *resized = home->kind == SPAN_PAGE ? block : home->start;
        report_resize(owner, block, resized, size);
        return resized;
    }
    void *moved = allocate_replacement(owner, usable, size);
    if (moved != NULL) {
        memcpy(moved, block, smaller(usable, size));
        strata_block_release(owner, home, block);
        return moved;
    }
    /* Shrinking never fails, and the failed allocation may have made room to grow. */
    if (size <= usable || resize_without_copy(home, size)) {
        void *resized = home->kind == SPAN_PAGE ? block : home->start;
        report_resize(owner, block, resized, size);
        return resized;
    }
    return NULL;
}

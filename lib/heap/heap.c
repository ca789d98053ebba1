/* The calls that change a heap: what is the same for every policy. */
#include "lib/heap/host.h"
#include "lib/heap/policy.h"

strata_heap *strata_heap_create(const strata_heap_policy *policy, void *buffer, size_t size,
                                const strata_heap_hooks *hooks) {
    if (policy == NULL) {
        return NULL;
    }
    strata_heap *heap = strata_space_create(policy->control_size, buffer, size, hooks);
    if (heap != NULL) {
        heap->policy = strata_host_watch_heap(heap, policy);
        heap->is_guarded = !HEAP_TAKES_SHORTCUTS || heap->space.hooks.lock != NULL ||
                           strata_host_is_traced() || checker_is_present();
    }
    return heap;
}

bool strata_heap_add_region(strata_heap *heap, void *memory, size_t size) {
    space_lock(&heap->space);
    bool is_added = strata_space_add(&heap->space, memory, size);
    space_unlock(&heap->space);
    return is_added;
}

/* HEAP_SIZE_LIMIT, which no region can hold, if the request is larger still. */
HEAP_BULKY heap_bytes heap_block_size_for(size_t size) {
    if (HEAP_RARELY(size >= HEAP_SIZE_LIMIT)) {
        return HEAP_SIZE_LIMIT;
    }
    heap_bytes whole = heap_round_up((heap_bytes)size + HEAP_WORD, HEAP_ALIGNMENT);
    return whole < BLOCK_SMALLEST_HOLE ? BLOCK_SMALLEST_HOLE : whole;
}

HEAP_FAST void heap_count_used(strata_heap *heap, heap_bytes used) {
    heap->used = used;
    heap->peak_used = used > heap->peak_used ? used : heap->peak_used;
}

/* Gives up what lies before the first aligned address of `block`, and after `size` bytes more. */
static heap_address heap_align(strata_heap *heap, heap_address block, heap_bytes size,
                               heap_bytes alignment) {
    heap_region *region = space_region_of(&heap->space, block);
    heap_address payload = block + HEAP_WORD;
    if ((payload & (alignment - 1)) != 0) {
        heap_address front = block;
        heap_bytes padding = heap_round_up(payload + BLOCK_SMALLEST_HOLE, alignment) - payload;
        block = block_split(front, padding);
        if (heap->policy->remove != NULL) {
            heap->policy->release(heap, front, region);
        } else {
            block_tag_hole(front, padding);
            block_set_flag(block, BLOCK_FOLLOWS_HOLE);
        }
    }
    heap->policy->resize(heap, block, region, size);
    return block;
}

HEAP_FAST void *heap_allocate(strata_heap *heap, size_t size, heap_bytes alignment) {
    heap_bytes spare =
        alignment > HEAP_ALIGNMENT ? alignment + BLOCK_SMALLEST_HOLE - HEAP_ALIGNMENT : 0;
    heap_bytes whole = heap_block_size_for(size);
    if (HEAP_RARELY(whole + spare >= HEAP_SIZE_LIMIT)) {
        return NULL;
    }
    heap_address block = heap->policy->allocate(heap, whole + spare);
    if (HEAP_RARELY(block == 0)) {
        return NULL;
    }
    if (spare != 0) {
        block = heap_align(heap, block, whole, alignment);
    }
    heap_bytes granted = block_size(block);
    heap->allocations++;
    heap->requested += size;
    heap->granted += granted;
    heap_count_used(heap, heap->used + granted);
    return block_payload(block);
}

/* The region of `block` if it is in use and its header agrees with the next. Otherwise returns
 * NULL, and stores whether there is the header of a released block. */
HEAP_INLINE heap_region *heap_region_of_used(const strata_heap *heap, heap_address block,
                                             bool *was_block) {
    heap_region *region = space_region_of(&heap->space, block);
    if (HEAP_RARELY(region == NULL || (block + HEAP_WORD) % HEAP_ALIGNMENT != 0 ||
                    block_size(block) > region->peak - block)) {
        return NULL;
    }
    heap_address next = block + block_size(block);
    *was_block = block_has(block, BLOCK_FREE);
    if (HEAP_RARELY(*was_block || next == block || block_has(next, BLOCK_FOLLOWS_HOLE) ||
                    block_size(next) > region->peak - next)) {
        return NULL;
    }
    return region;
}

/* Takes the lock and returns the region of a block in use. Reports any other address, and then
 * returns NULL without the lock. */
static heap_region *heap_enter(const strata_heap *heap, const void *payload) {
    bool was_block = false;
    space_lock(&heap->space);
    heap_region *region = heap_region_of_used(heap, block_of_payload(payload), &was_block);
    if (region == NULL) {
        space_unlock(&heap->space);
        strata_space_report(&heap->space,
                            was_block ? STRATA_HEAP_DOUBLE_RELEASE : STRATA_HEAP_WILD_RELEASE,
                            payload);
    }
    return region;
}

HEAP_FAST void heap_release(strata_heap *heap, heap_address block, heap_region *region) {
    heap->used -= block_size(block);
    heap->policy->release(heap, block, region);
}

/* Hides a block from a memory checker, with its header and the next. */
HEAP_INLINE void heap_forbid(heap_address block, heap_bytes size) {
    host_mark(forbid_lent, block, size + HEAP_WORD);
}

/* Resizes in place, or else, if `may_move`, by copying. */
static void *heap_reallocate(strata_heap *heap, void *payload, size_t size, bool may_move) {
    heap_region *region = heap_enter(heap, payload);
    if (region == NULL) {
        return NULL;
    }
    heap_address block = block_of_payload(payload);
    heap_bytes old_size = block_size(block);
    void *result = NULL;
    if (heap->policy->resize(heap, block, region, heap_block_size_for(size))) {
        heap_count_used(heap, heap->used - old_size + block_size(block));
        result = payload;
    } else if (may_move) {
        result = heap_allocate(heap, size, HEAP_ALIGNMENT);
        if (result != NULL) {
            host_mark(reveal, heap_address_of(payload), old_size - HEAP_WORD);
            host_mark(allow, heap_address_of(result), old_size - HEAP_WORD);
            host_copy(heap_address_of(result), heap_address_of(payload), old_size - HEAP_WORD);
            heap_release(heap, block, region);
        }
    }
    if (heap->is_guarded && result != NULL) {
        strata_host_trace(payload, result, size, 0);
        heap_forbid(block, old_size);
        heap_forbid(block_of_payload(result), block_size(block_of_payload(result)));
        host_mark(reveal, heap_address_of(result), size);
    }
    space_unlock(&heap->space);
    return result;
}

void *strata_heap_allocate_aligned(strata_heap *heap, size_t size, size_t alignment) {
    if (!heap_is_alignment(alignment)) {
        return NULL;
    }
    space_lock(&heap->space);
    void *payload = heap_allocate(heap, size, (heap_bytes)alignment);
    if (heap->is_guarded) {
        strata_host_trace(NULL, payload, size, alignment);
    }
    if (checker_is_present() && payload != NULL) {
        heap_forbid(block_of_payload(payload), block_size(block_of_payload(payload)));
        host_mark(allow, heap_address_of(payload), size);
    }
    space_unlock(&heap->space);
    return payload;
}

/* A heap with lock hooks is left out, since its client would see the lock taken twice. */
static inline void heap_audit(const strata_heap *heap) {
    STRATA_REQUIRE(heap->space.hooks.lock != NULL || strata_heap_verify(heap));
}

void *strata_heap_allocate(strata_heap *heap, size_t size) {
    STRATA_AUDIT(heap_audit(heap));
    if (!HEAP_TAKES_SHORTCUTS || HEAP_RARELY(heap->is_guarded)) {
        return strata_heap_allocate_aligned(heap, size, HEAP_ALIGNMENT);
    }
    return heap_allocate(heap, size, HEAP_ALIGNMENT);
}

bool strata_heap_resize(strata_heap *heap, void *block, size_t size) {
    return heap_reallocate(heap, block, size, false) != NULL;
}

void *strata_heap_reallocate(strata_heap *heap, void *block, size_t size) {
    return block == NULL ? strata_heap_allocate(heap, size)
                         : heap_reallocate(heap, block, size, true);
}

HEAP_SLOW void heap_release_guarded(strata_heap *heap, void *payload) {
    heap_region *region = payload == NULL ? NULL : heap_enter(heap, payload);
    if (region != NULL) {
        strata_host_trace(payload, NULL, 0, 0);
        heap_forbid(block_of_payload(payload), block_size(block_of_payload(payload)));
        heap_release(heap, block_of_payload(payload), region);
        space_unlock(&heap->space);
    }
}

void strata_heap_release(strata_heap *heap, void *block) {
    bool was_block = false;
    heap_region *region = !HEAP_TAKES_SHORTCUTS || HEAP_RARELY(heap->is_guarded)
                              ? NULL
                              : heap_region_of_used(heap, block_of_payload(block), &was_block);
    if (HEAP_RARELY(region == NULL)) {
        heap_release_guarded(heap, block);
    } else {
        heap_release(heap, block_of_payload(block), region);
    }
}

size_t strata_heap_usable_size(const strata_heap *heap, const void *block) {
    heap_address header = block_of_payload(block);
    bool was_block = false;
    space_lock(&heap->space);
    bool is_used = heap_region_of_used(heap, header, &was_block) != NULL;
    size_t size = is_used ? block_size(header) - HEAP_WORD : 0;
    host_mark(reveal, heap_address_of(block), size);
    space_unlock(&heap->space);
    return size;
}

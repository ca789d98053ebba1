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
        heap->policy = policy;
        heap->is_guarded = heap->space.hooks.lock != NULL || strata_host_is_traced();
    }
    return heap;
}

bool strata_heap_add_region(strata_heap *heap, void *memory, size_t size) {
    space_lock(&heap->space);
    bool is_added = strata_space_add(&heap->space, memory, size);
    space_unlock(&heap->space);
    return is_added;
}

/* Whether a block for `size` bytes, with its header, stays below HEAP_SIZE_LIMIT. */
HEAP_FAST bool heap_could_hold(size_t size) {
    return size < HEAP_SIZE_LIMIT - BLOCK_SMALLEST_HOLE;
}

HEAP_FAST heap_bytes heap_block_size_for(size_t size) {
    heap_bytes whole = heap_round_up((heap_bytes)size + HEAP_WORD, HEAP_ALIGNMENT);
    return whole < BLOCK_SMALLEST_HOLE ? BLOCK_SMALLEST_HOLE : whole;
}

HEAP_FAST void heap_count_used(strata_heap *heap, heap_bytes used) {
    heap->used = used;
    heap->peak_used = used > heap->peak_used ? used : heap->peak_used;
}

HEAP_FAST void *heap_hand_out(strata_heap *heap, heap_address block, size_t requested) {
    if (HEAP_RARELY(block == 0)) {
        return NULL;
    }
    heap_bytes size = block_size(block);
    heap->allocations++;
    heap->requested += requested;
    heap->granted += size;
    heap_count_used(heap, heap->used + size);
    return block_payload(block);
}

HEAP_FAST void *heap_allocate(strata_heap *heap, size_t size) {
    if (HEAP_RARELY(!heap_could_hold(size))) {
        return NULL;
    }
    return heap_hand_out(heap, heap->policy->allocate(heap, heap_block_size_for(size)), size);
}

/* Takes a block with room to spare, and gives up what lies before the aligned address and after
 * the request. */
static void *heap_allocate_aligned(strata_heap *heap, size_t size, heap_bytes alignment) {
    heap_bytes spare = alignment + BLOCK_SMALLEST_HOLE;
    if (!heap_could_hold(size) || !heap_could_hold(heap_block_size_for(size) + spare)) {
        return NULL;
    }
    heap_bytes whole = heap_block_size_for(size);
    heap_address block = heap->policy->allocate(heap, whole + spare - HEAP_ALIGNMENT);
    if (block == 0) {
        return NULL;
    }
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
    heap->policy->resize(heap, block, region, whole);
    return heap_hand_out(heap, block, size);
}

/* The region of `block` if the header there is a possible one, whether free or not; else NULL. */
HEAP_FAST heap_region *heap_region_of_header(const strata_heap *heap, heap_address block) {
    heap_region *region = space_region_of(&heap->space, block);
    if (HEAP_RARELY(region == NULL || (block + HEAP_WORD) % HEAP_ALIGNMENT != 0 ||
                    block_size(block) > region->peak - block)) {
        return NULL;
    }
    return region;
}

/* The region of `block` if it is in use, and its header agrees with the next; else NULL. */
HEAP_FAST heap_region *heap_region_of_used(const strata_heap *heap, heap_address block) {
    heap_region *region = heap_region_of_header(heap, block);
    if (HEAP_RARELY(region == NULL || block_has(block, BLOCK_FREE))) {
        return NULL;
    }
    heap_address next = block + block_size(block);
    if (HEAP_RARELY(next == block || next > region->top || block_has(next, BLOCK_FOLLOWS_HOLE) ||
                    block_size(next) > region->top - next)) {
        return NULL;
    }
    return region;
}

/* Ends a call that was given something other than a block in use. Drops the lock. */
HEAP_SLOW void heap_refuse(const strata_heap *heap, const void *payload) {
    heap_address block = block_of_payload(payload);
    bool was_block = heap_region_of_header(heap, block) != NULL && block_has(block, BLOCK_FREE);
    space_unlock(&heap->space);
    strata_space_report(&heap->space,
                        was_block ? STRATA_HEAP_DOUBLE_RELEASE : STRATA_HEAP_WILD_RELEASE, payload);
}

HEAP_FAST void heap_release(strata_heap *heap, heap_address block, heap_region *region) {
    heap->used -= block_size(block);
    heap->policy->release(heap, block, region);
}

/* Resizes in place, or else, if `may_move`, by copying. */
static void *heap_reallocate(strata_heap *heap, void *payload, size_t size, bool may_move) {
    heap_address block = block_of_payload(payload);
    space_lock(&heap->space);
    heap_region *region = heap_region_of_used(heap, block);
    if (region == NULL) {
        heap_refuse(heap, payload);
        return NULL;
    }
    heap_bytes old_size = block_size(block);
    void *result = NULL;
    if (heap_could_hold(size) &&
        heap->policy->resize(heap, block, region, heap_block_size_for(size))) {
        heap_count_used(heap, heap->used - old_size + block_size(block));
        result = payload;
    } else if (may_move) {
        result = heap_allocate(heap, size);
        if (result != NULL) {
            host_copy(heap_address_of(result), heap_address_of(payload), old_size - HEAP_WORD);
            heap_release(heap, block, region);
        }
    }
    if (heap->is_guarded && result != NULL) {
        strata_host_trace(payload, result, size, 0);
    }
    space_unlock(&heap->space);
    return result;
}

void *strata_heap_allocate_aligned(strata_heap *heap, size_t size, size_t alignment) {
    if (!heap_is_alignment(alignment)) {
        return NULL;
    }
    space_lock(&heap->space);
    void *payload = alignment <= HEAP_ALIGNMENT
                        ? heap_allocate(heap, size)
                        : heap_allocate_aligned(heap, size, (heap_bytes)alignment);
    if (heap->is_guarded) {
        strata_host_trace(NULL, payload, size, alignment);
    }
    space_unlock(&heap->space);
    return payload;
}

void *strata_heap_allocate(strata_heap *heap, size_t size) {
    if (HEAP_RARELY(heap->is_guarded)) {
        return strata_heap_allocate_aligned(heap, size, HEAP_ALIGNMENT);
    }
    return heap_allocate(heap, size);
}

bool strata_heap_resize(strata_heap *heap, void *block, size_t size) {
    return heap_reallocate(heap, block, size, false) != NULL;
}

void *strata_heap_reallocate(strata_heap *heap, void *block, size_t size) {
    return block == NULL ? strata_heap_allocate(heap, size)
                         : heap_reallocate(heap, block, size, true);
}

HEAP_SLOW void heap_release_guarded(strata_heap *heap, void *payload) {
    if (payload == NULL) {
        return;
    }
    space_lock(&heap->space);
    heap_region *region = heap_region_of_used(heap, block_of_payload(payload));
    if (region == NULL) {
        heap_refuse(heap, payload);
        return;
    }
    strata_host_trace(payload, NULL, 0, 0);
    heap_release(heap, block_of_payload(payload), region);
    space_unlock(&heap->space);
}

void strata_heap_release(strata_heap *heap, void *block) {
    heap_region *region =
        heap->is_guarded ? NULL : heap_region_of_used(heap, block_of_payload(block));
    if (HEAP_RARELY(region == NULL)) {
        heap_release_guarded(heap, block);
    } else {
        heap_release(heap, block_of_payload(block), region);
    }
}

size_t strata_heap_usable_size(const strata_heap *heap, const void *block) {
    heap_address header = block_of_payload(block);
    space_lock(&heap->space);
    size_t size = heap_region_of_used(heap, header) == NULL ? 0 : block_size(header) - HEAP_WORD;
    space_unlock(&heap->space);
    return size;
}

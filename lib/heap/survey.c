/* Walking a heap, and its statistics. */
#include "lib/heap/policy.h"

static bool survey_region(const heap_region *region, strata_heap_walker *each, void *context) {
    for (heap_address block = region->start; block != region->top; block += block_size(block)) {
        heap_bytes size = block_size(block);
        if (size == 0 || size > region->top - block ||
            !each(block_payload(block), size - HEAP_WORD, !block_has(block, BLOCK_FREE), context)) {
            return false;
        }
    }
    heap_bytes rest = header_size(region_free_bytes(region) - HEAP_WORD); /* CAPPED takes a word */
    return rest < BLOCK_SMALLEST_HOLE ||
           each(block_payload(region->top), rest - HEAP_WORD, false, context);
}

static bool survey_blocks(const strata_heap *heap, strata_heap_walker *each, void *context) {
    const heap_region *region = &heap->space.first;
    while (region != NULL && survey_region(region, each, context)) {
        region = region_next(region);
    }
    return region == NULL;
}

bool strata_heap_walk(const strata_heap *heap, strata_heap_walker *each, void *context) {
    space_lock(&heap->space);
    bool is_complete = survey_blocks(heap, each, context);
    space_unlock(&heap->space);
    return is_complete;
}

typedef struct survey_tally {
    strata_heap_measure measure;
    size_t value;
} survey_tally;

static bool survey_tally_block(void *block, size_t size, bool is_used, void *context) {
    survey_tally *tally = context;
    (void)block;
    if (is_used) {
        tally->value += tally->measure == STRATA_HEAP_USED_BLOCKS;
    } else if (tally->measure == STRATA_HEAP_FREE_BLOCKS) {
        tally->value++;
    } else if (tally->measure == STRATA_HEAP_FREE_BYTES) {
        tally->value += size + HEAP_WORD;
    } else if (tally->measure == STRATA_HEAP_LARGEST_FREE && size > tally->value) {
        tally->value = size;
    }
    return true;
}

static size_t survey_sum_regions(const strata_heap *heap, strata_heap_measure measure) {
    size_t sum = 0;
    for (const heap_region *region = &heap->space.first; region != NULL;
         region = region_next(region)) {
        heap_address end = region->limit;
        if (measure != STRATA_HEAP_CAPACITY) {
            end = (measure == STRATA_HEAP_CONTROL_BYTES ? region->start : region->peak) + HEAP_WORD;
        }
        sum += end - region->base;
    }
    return sum;
}

static uint64_t survey_measure(const strata_heap *heap, strata_heap_measure measure) {
    survey_tally tally = {measure, 0};
    switch (measure) {
    case STRATA_HEAP_CAPACITY:
    case STRATA_HEAP_CONTROL_BYTES:
    case STRATA_HEAP_PEAK_FOOTPRINT:
        return survey_sum_regions(heap, measure);
    case STRATA_HEAP_USED:
        return heap->used;
    case STRATA_HEAP_PEAK_USED:
        return heap->peak_used;
    case STRATA_HEAP_ALLOCATIONS:
        return heap->allocations;
    case STRATA_HEAP_REQUESTED_BYTES:
        return heap->requested;
    case STRATA_HEAP_GRANTED_BYTES:
        return heap->granted;
    case STRATA_HEAP_SEARCH_STEPS:
        return heap->passed_over + heap->allocations;
    case STRATA_HEAP_LONGEST_SEARCH:
        return heap->most_passed_over + (heap->allocations != 0);
    case STRATA_HEAP_USED_BLOCKS:
    case STRATA_HEAP_FREE_BLOCKS:
    case STRATA_HEAP_FREE_BYTES:
    case STRATA_HEAP_LARGEST_FREE:
        survey_blocks(heap, survey_tally_block, &tally);
        break;
    }
    return tally.value;
}

uint64_t strata_heap_statistic(const strata_heap *heap, strata_heap_measure measure) {
    space_lock(&heap->space);
    uint64_t value = survey_measure(heap, measure);
    space_unlock(&heap->space);
    return value;
}

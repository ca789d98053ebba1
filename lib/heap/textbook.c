#include "lib/internal/textbook.h"

#include "lib/heap/fit.h"

static void resume_search_at(strata_heap *heap, heap_address address) {
    if (heap->policy->kind == HEAP_NEXT_FIT) {
        ((fit_heap *)heap)->rover = address;
    }
}

void strata_heap_take_whole_hole(strata_heap *heap, void *block) {
    heap_address start = block_of_payload(block);
    checker_pause();
    heap_address rest = start + block_size(start);
    heap_address end = rest + block_size(rest);
    checker_resume();
    strata_heap_resize(heap, block, end - start - HEAP_WORD);
    resume_search_at(heap, end);
}

void *strata_heap_take_high_end(strata_heap *heap, void *block) {
    heap_address start = block_of_payload(block);
    checker_pause();
    heap_bytes size = block_size(start);
    strata_heap_take_whole_hole(heap, block);
    heap_address high_end = block_split(start, block_size(start) - size);
    checker_resume();
    strata_heap_release(heap, block);
    resume_search_at(heap, start);
    return block_payload(high_end);
}

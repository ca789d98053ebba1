/* Next fit: search the holes in address order, starting at the one last split and wrapping round,
 * and split the first that is large enough. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

static heap_address next_fit_allocate(strata_heap *heap, heap_bytes size) {
    fit_heap *fit = (fit_heap *)heap;
    heap_word steps = 0;
    heap_address hole = strata_fit_find(heap, size, fit->rover, &steps);
    if (hole == 0) {
        hole = strata_fit_find(heap, size, 0, &steps);
    }
    /* A search that wraps round ends where it began. */
    steps = steps < fit->hole_count ? steps : fit->hole_count;
    heap_address block = strata_fit_take(heap, hole, size, steps);
    if (hole != 0) {
        fit->rover = block + block_size(block);
    }
    return block;
}

const strata_heap_policy *strata_heap_next_fit(void) {
    static const strata_heap_policy policy = {
        .allocate = next_fit_allocate,
        .release = strata_fit_release,
        .resize = strata_tags_resize,
        .remove = strata_fit_remove,
        .name = "next-fit",
        .control_size = sizeof(fit_heap),
        .kind = HEAP_NEXT_FIT,
    };
    return &policy;
}
